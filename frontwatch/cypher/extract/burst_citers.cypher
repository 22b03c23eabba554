// How many papers of each year, up to a year, cite anything.
// :param {year: 2020}
MATCH (p:Paper)
WHERE p.year <= $year AND EXISTS { MATCH (p)-[:CITES]->() }
RETURN p.year AS year, count(p) AS papers
