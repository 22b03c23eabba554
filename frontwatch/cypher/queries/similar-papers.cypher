// Which papers are nearest to this one?
// Give its id or DOI, or leave paper empty for the most central paper of any front.
// :param {paper: ''}
MATCH (p:Paper)
WHERE p.pagerank IS NOT NULL AND (p.id = $paper OR p.doi = toLower($paper) OR $paper = '')
WITH p ORDER BY p.pagerank DESC, p.id LIMIT 1
MATCH (p)-[link:SIMILAR_TO]->(near:Paper)
RETURN near.id AS paper, near.title AS title, near.year AS year, link.weight AS similarity
ORDER BY similarity DESC, paper
