// Which topics have not shared a paper yet, but probably will?
MATCH (one:Topic)-[meeting:LIKELY_TO_MEET]->(other:Topic)
RETURN meeting.year AS year, one.name AS topic, other.name AS other_topic, meeting.score AS score
ORDER BY year DESC, score DESC, topic, other_topic LIMIT 25
