// One half of a window's citation subgraph: everything that each of its papers cites, loaded or not.
// :param {start_year: 2018, end_year: 2022}
MATCH (p:Paper)-[:CITES]->(work)
WHERE p.year >= $start_year AND p.year <= $end_year AND NOT p.context
RETURN p.id AS paper, collect(work.id) AS work
