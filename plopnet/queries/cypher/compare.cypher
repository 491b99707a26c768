// Two runs side by side.
// `mean_barrier` is over the PLOPs, and `clustering` is that of the overlap network.
// :param {run: 'variants', other: 'other-run'}
UNWIND [0, 1] AS side
MATCH (run:Run {name: [$run, $other][side], plopnet: 1})-[:HAS_PLOP]->(p:Plop)
WITH side, run, p ORDER BY p.id
WITH side, run, avg(p.barrier) AS mean_barrier, avg(p.overlap_clustering) AS clustering
RETURN run.name AS name, run.points AS points, run.plops AS plops, run.expected_peaks AS expected_peaks,
  run.funnels AS funnels, run.best_point AS best_point, run.best_fitness AS best_fitness, mean_barrier,
  run.largest_barrier AS largest_barrier, run.temperature_edges AS temperature_edges,
  run.overlap_edges AS overlap_edges, clustering
ORDER BY side
