// Which much-cited works are not in my exports?
MATCH (p:Paper)-[:CITES]->(r:Reference)
RETURN r.id AS work, r.text AS reference, r.doi AS doi, count(p) AS citations
ORDER BY citations DESC, work LIMIT 25
