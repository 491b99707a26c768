// The barrier tree by step size.
// A PLOP's `depth` is the smallest step that takes it to a better one, and its `parent` the best within reach.
// :param {run: 'variants'}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(p:Plop)
OPTIONAL MATCH (p)-[branch:JOINS]->(parent:Plop)
RETURN p.id AS peak, p.point AS point, p.fitness AS fitness, parent.id AS parent, branch.depth AS depth
ORDER BY peak
