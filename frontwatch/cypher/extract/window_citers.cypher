// The other half of a window's citation subgraph: the papers of any year, context papers included, that
// cite each of its papers. With `all_years` false, only those up to `as_of` count.
// :param {start_year: 2018, end_year: 2022, all_years: true, as_of: 2022}
MATCH (citer:Paper)-[:CITES]->(p:Paper)
WHERE p.year >= $start_year AND p.year <= $end_year AND NOT p.context AND ($all_years OR citer.year <= $as_of)
RETURN p.id AS paper, collect(citer.id) AS work
