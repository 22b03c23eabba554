// The papers of each author.
MATCH (a:Author)-[:AUTHORED]->(p:Paper)
RETURN collect(p.id) AS paper, a.id AS author
