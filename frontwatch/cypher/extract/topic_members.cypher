// Each topic that is in use, with its papers.
MATCH (p:Paper)-[:HAS_TOPIC]->(t:Topic)
RETURN t.id AS id, t.name AS name, collect(p.id) AS paper
