// Which older topics gave rise to the newest debutants? Needs a backtest.
MATCH (ancestor:Topic)-[link:ANCESTOR_OF]->(debutant:Topic)
WHERE link.rank <= 5
RETURN debutant.soft_debut AS debut, debutant.id AS debutant_topic, link.rank AS rank,
       ancestor.name AS ancestor_topic
ORDER BY debut DESC, debutant_topic, rank LIMIT 100
