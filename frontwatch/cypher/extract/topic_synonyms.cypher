// The ontology's synonyms of each topic.
MATCH (a:Topic)-[:RELATED_EQUIVALENT]->(b:Topic)
RETURN a.id AS topic, collect(b.id) AS synonym
