// The PLOPs that are likely to be peaks of the whole space.
// :param {run: 'variants', confidence: 0.5}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(p:Plop) WHERE p.confidence > $confidence
RETURN p.rank AS rank, p.id AS id, p.point AS point, p.fitness AS fitness, p.confidence AS confidence,
  p.basin_size AS basin_size
ORDER BY id
