// The nearest neighbours of each paper of a window.
// :param {first: 2018, last: 2024}
MATCH (a:Paper)-[s:SIMILAR_TO]->(b:Paper)
WHERE a.year >= $first AND a.year <= $last
RETURN a.id AS source, collect({target: b.id, weight: s.weight}) AS neighbours
