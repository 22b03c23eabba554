// The topic co-occurrence network of a year: `papers` papers have both `source` and each of `target`.
// Where source and target are one topic, the count is that topic's own papers.
// :param {year: 2020, origins: ["keyword", "title", "abstract"], ontology_only: false, most_topics: 200}
MATCH (p:Paper)-[h:HAS_TOPIC]->(t:Topic)
WHERE p.year = $year AND NOT p.context AND h.origin IN $origins AND (t.in_ontology OR NOT $ontology_only)
WITH p.id AS paper, collect(t.id) AS topics
WHERE size(topics) <= $most_topics
UNWIND topics AS source
UNWIND topics AS target
WITH source, target
WHERE source <= target
WITH source, target, count(*) AS papers
RETURN source, papers, collect(target) AS target
