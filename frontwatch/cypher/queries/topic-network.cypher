// Which topics shared the most papers in a year?
// Leave year at 0 for the newest one.
// :param {year: 0}
MATCH (p:Paper)
WHERE NOT p.context AND (p.year = $year OR $year = 0)
WITH max(p.year) AS chosen
MATCH (one:Topic)<-[:HAS_TOPIC]-(p:Paper)-[:HAS_TOPIC]->(other:Topic)
WHERE p.year = chosen AND NOT p.context AND one.id < other.id
RETURN p.year AS year, one.id AS topic, other.id AS other_topic, count(*) AS papers
ORDER BY papers DESC, topic, other_topic LIMIT 100
