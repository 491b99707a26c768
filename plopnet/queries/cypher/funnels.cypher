// The funnels, each with its best point and its share of the walks.
// `step` is the one that leaves the funnel for a better one.
// :param {run: 'variants'}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_FUNNEL]->(f:Funnel)
RETURN f.funnel AS funnel, f.best_point AS best_point, f.best_fitness AS best_fitness, f.plops AS plops,
  f.share AS share, f.step AS step
ORDER BY funnel
