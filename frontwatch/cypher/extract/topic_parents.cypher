// The ontology's direct parents of each topic.
MATCH (parent:Topic)-[:SUPER_TOPIC_OF]->(child:Topic)
RETURN child.id AS child, collect(parent.id) AS parent
