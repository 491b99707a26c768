// The PLOPs with the most neighbours in a network.
// :param {run: 'variants', graph: 'overlap', limit: 20}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(p:Plop)
WITH p, replace($graph, '-', '_') AS graph
RETURN p.id AS id, p.point AS point, p.fitness AS fitness, p.basin_size AS basin_size,
  p[graph + '_degree'] AS degree, p[graph + '_clustering'] AS clustering
ORDER BY degree DESC, id LIMIT $limit
