// The PLOPs whose basins overlap that of a given one.
// Those that share the most points come first.
// :param {run: 'variants', start: 'ACDE'}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(start:Plop {point: $start})
MATCH (start)-[overlap:OVERLAPS]-(p:Plop)
RETURN p.id AS id, p.point AS point, p.fitness AS fitness, overlap.shared AS shared, overlap.on_walk AS on_walk
ORDER BY shared DESC, id
