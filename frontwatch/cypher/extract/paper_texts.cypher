// The titles and abstracts of the papers of some years. An undated paper counts as of the year $undated.
// :param {first: 2015, last: 2020, undated: 999999}
MATCH (p:Paper)
WHERE coalesce(p.year, $undated) >= $first AND coalesce(p.year, $undated) <= $last
RETURN p.id AS id, p.title AS title, p.abstract AS abstract
