// How many dated works each paper cites, and the sum of their years. Works later than the paper do not count.
MATCH (p:Paper)-[:CITES]->(r)
WHERE r.year <= p.year
RETURN p.id AS id, count(*) AS works, sum(r.year) AS years
