// The hardest traps: PLOPs with a large basin and a high barrier.
// `hardness` is the product of the two.
// :param {run: 'variants', limit: 20}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(p:Plop) WHERE NOT p:GlobalOptimum
RETURN p.id AS id, p.point AS point, p.fitness AS fitness, p.basin_size AS basin_size, p.barrier AS barrier,
  p.basin_size * p.barrier AS hardness
ORDER BY hardness DESC, id LIMIT $limit
