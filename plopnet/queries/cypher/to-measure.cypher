// The unmeasured points that would settle the most about the peaks.
// Only an incomplete table has any.
// :param {run: 'variants', limit: 20}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_SUGGESTION]->(s:Suggestion)
RETURN s.point AS point, s.predicted_fitness AS predicted_fitness, s.value AS value,
  s.doubtful_peaks AS doubtful_peaks, s.best_peak AS best_peak
ORDER BY s.id LIMIT $limit
