// Picture: the barrier tree by step size, for the 300 best PLOPs.
// A parent is always a better PLOP, so it is among them.
// :param {run: 'variants'}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(p:Plop)
WITH p ORDER BY p.id LIMIT 300
OPTIONAL MATCH (p)-[branch:JOINS]->(parent:Plop)
RETURN p, branch, parent
