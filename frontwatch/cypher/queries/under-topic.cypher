// What lies under an ontology topic, and with how many papers?
// :param {topic: 'machine learning'}
MATCH (top:Topic)
WHERE top.id = toLower($topic) OR toLower(top.name) = toLower($topic)
MATCH (top)-[:SUPER_TOPIC_OF*0..20]->(below:Topic)
WITH DISTINCT below
OPTIONAL MATCH (below)<-[:HAS_TOPIC]-(p:Paper)
RETURN below.id AS topic, below.name AS name, count(p) AS papers
ORDER BY papers DESC, topic
