// The names of some authors.
// :param {ids: ["smith j"]}
MATCH (a:Author)
WHERE a.id IN $ids
RETURN a.id AS author_id, a.name AS name
