// The analysed papers, by year and venue.
MATCH (p:Paper)
WHERE p.year IS NOT NULL AND NOT p.context
RETURN p.year AS year, p.venue AS venue, collect(p.id) AS id
