// Each work, loaded or not, that had enough citations by a year, with the year of each citation.
// :param {year: 2020, fewest: 10}
MATCH (p:Paper)-[:CITES]->(w:Paper)
WHERE p.year <= $year
WITH w, collect(p.year) AS cited_in
WHERE size(cited_in) >= $fewest
RETURN w.id AS id, w.title AS name, w.year AS year, true AS loaded, cited_in
UNION ALL
MATCH (p:Paper)-[:CITES]->(w:Reference)
WHERE p.year <= $year
WITH w, collect(p.year) AS cited_in
WHERE size(cited_in) >= $fewest
RETURN w.id AS id, w.text AS name, w.year AS year, false AS loaded, cited_in
