// The abstracts of these papers.
// :param {ids: ['P1', 'P2']}
UNWIND $ids AS wanted
MATCH (p:Paper {id: wanted})
RETURN p.id AS id, p.abstract AS abstract
