// How many papers each year has, leaving out context papers.
MATCH (p:Paper)
WHERE p.year IS NOT NULL AND NOT p.context
RETURN p.year AS year, count(*) AS papers
ORDER BY year
