// The PLOPs that reach a global optimum by steps no larger than a given size.
// :param {run: 'variants', step: 2}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(p:Plop) WHERE p.barrier <= $step
RETURN p.id AS id, p.point AS point, p.fitness AS fitness, p.barrier AS barrier
ORDER BY id
