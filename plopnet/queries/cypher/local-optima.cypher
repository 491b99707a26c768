// The local optima with the largest steepest-ascent basins.
// `stay` is the chance that a random move ends in the same basin. It needs `load --measures`.
// :param {run: 'variants', limit: 20}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_LOCAL_OPTIMUM]->(o:LocalOptimum)
WITH o ORDER BY o.basin_size DESC, o.id LIMIT $limit
OPTIONAL MATCH (o)-[loop:MOVES_TO]->(o)
RETURN o.id AS id, o.point AS point, o.fitness AS fitness, o.basin_size AS basin_size,
  coalesce(loop.weight, 0.0) AS stay
ORDER BY basin_size DESC, id
