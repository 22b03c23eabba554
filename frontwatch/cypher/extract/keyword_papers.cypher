// Each keyword, with its papers.
MATCH (p:Paper)-[:HAS_KEYWORD]->(k:Keyword)
RETURN k.id AS id, k.name AS name, collect(p.id) AS paper
