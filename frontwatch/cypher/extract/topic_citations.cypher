// The loaded papers that each paper of a year cites.
// :param {year: 2020}
MATCH (p:Paper)-[:CITES]->(q:Paper)
WHERE p.year = $year
RETURN p.id AS citing, collect(q.id) AS cited
