// Totals that move when papers or their links are edited by hand.
MATCH (p:Paper)
RETURN 'papers' AS what, count(*) + sum(coalesce(p.year, 0) + coalesce(p.times_cited, 0)) AS total
UNION ALL
MATCH (p:Paper) WHERE p.retracted OR p.context
RETURN 'set apart' AS what, count(*) AS total
UNION ALL
MATCH (p:Paper)
RETURN 'text' AS what, sum(size(coalesce(p.title, '')) + size(coalesce(p.venue, '')) + size(coalesce(p.type, ''))) AS total
UNION ALL
MATCH ()-[:CITES]->() RETURN 'citations' AS what, count(*) AS total
UNION ALL
MATCH ()-[:AUTHORED]->() RETURN 'authors' AS what, count(*) AS total
UNION ALL
MATCH ()-[:HAS_KEYWORD]->() RETURN 'keywords' AS what, count(*) AS total
UNION ALL
MATCH ()-[:HAS_TOPIC]->() RETURN 'topics' AS what, count(*) AS total
UNION ALL
MATCH ()-[:AFFILIATED_WITH]->() RETURN 'institutions' AS what, count(*) AS total
