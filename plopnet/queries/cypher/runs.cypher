// The runs in the database.
MATCH (run:Run {plopnet: 1}) WHERE run.name IS NOT NULL
RETURN run.name AS name, run.source AS source, run.points AS points, run.plops AS plops,
  run.best_fitness AS best_fitness, run.loaded AS loaded
ORDER BY name
