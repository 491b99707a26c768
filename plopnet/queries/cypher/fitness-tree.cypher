// The barrier tree by fitness.
// A peak's saddle is the lowest point that one must pass to reach its parent. It needs `load --measures`.
// :param {run: 'variants'}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PEAK]->(p:Peak)
RETURN p.id AS peak, p.point AS point, p.fitness AS fitness, p.parent AS parent, p.saddle_point AS saddle_point,
  p.saddle_fitness AS saddle_fitness, p.depth AS depth
ORDER BY peak
