// The fittest PLOPs.
// Ids rise as fitness falls, whether the run maximises or minimises.
// :param {run: 'variants', limit: 20}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(p:Plop)
RETURN p.rank AS rank, p.id AS id, p.point AS point, p.fitness AS fitness, p.basin_size AS basin_size,
  p.barrier AS barrier, p.confidence AS confidence, p.funnel AS funnel
ORDER BY id LIMIT $limit
