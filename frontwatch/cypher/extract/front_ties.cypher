// How often a paper of one front has a paper of another among its nearest, for the window from `first` on.
// :param {first: 2018}
MATCH (a:Paper)-[:SIMILAR_TO]->(b:Paper)
WHERE a.year >= $first AND a.front_id <> b.front_id
RETURN a.front_id AS source, b.front_id AS target, count(*) AS neighbours
