// The papers that are clustered, up to a year.
// :param {end_year: 2022}
MATCH (p:Paper)
WHERE p.year <= $end_year AND NOT p.context
RETURN p.id AS id, p.year AS year, p.title AS title, p.doi AS doi
