// How many papers a year does a topic have?
// Leave topic empty for the one with the most papers.
// :param {topic: ''}
MATCH (t:Topic)<-[:HAS_TOPIC]-(p:Paper)
WHERE $topic = '' OR t.id = toLower($topic) OR toLower(t.name) = toLower($topic)
WITH t, count(p) AS total ORDER BY total DESC, t.id LIMIT 1
MATCH (t)<-[:HAS_TOPIC]-(p:Paper)
WHERE NOT p.context AND p.year IS NOT NULL
RETURN t.name AS topic, p.year AS year, count(p) AS papers
ORDER BY year
