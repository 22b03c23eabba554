// The authors of each paper.
MATCH (a:Author)-[:AUTHORED]->(p:Paper)
RETURN p.id AS paper, collect(a.id) AS author
