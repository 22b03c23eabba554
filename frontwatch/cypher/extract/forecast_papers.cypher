// The titles and DOIs of the papers from which a forecast takes its phrases and its reading lists.
// :param {first_year: 2015, last_year: 2020}
MATCH (p:Paper)
WHERE p.year >= $first_year AND p.year <= $last_year AND NOT p.context
RETURN p.id AS id, p.title AS title, p.doi AS doi
