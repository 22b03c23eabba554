// Which single topics are the likeliest to rise?
MATCH (t:Topic)
WHERE t.rise_score IS NOT NULL
RETURN t.id AS topic, t.name AS name, t.rise_score AS rise_score, t.burst_start AS burst_start,
       t.burst_end AS burst_end
ORDER BY rise_score DESC, topic LIMIT 25
