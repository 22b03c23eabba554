// For each year, how many papers have keywords, an abstract, and either. Context papers are left out.
MATCH (p:Paper)
WHERE p.year IS NOT NULL AND NOT p.context
OPTIONAL MATCH (p)-[k:HAS_KEYWORD]->(:Keyword)
WITH p.id AS id, p.year AS year, p.abstract IS NOT NULL AS has_abstract, count(k) > 0 AS has_keywords
RETURN year, count(*) AS papers,
       count(CASE WHEN has_keywords THEN 1 END) AS keywords,
       count(CASE WHEN has_abstract THEN 1 END) AS abstract,
       count(CASE WHEN has_keywords OR has_abstract THEN 1 END) AS either
ORDER BY year
