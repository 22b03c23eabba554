// How many references are of each age, in years, when they are cited.
MATCH (p:Paper)-[:CITES]->(work)
WHERE NOT p.context AND work.year <= p.year
RETURN p.year - work.year AS lag, count(*) AS citations
ORDER BY lag
