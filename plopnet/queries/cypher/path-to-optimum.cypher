// The easiest route from a PLOP to a global optimum.
// It has the lowest barrier, then the fewest hops. A PLOP stores that barrier, so one search is enough.
// `barrier` is the largest step since the row before.
// :param {run: 'variants', start: 'ACDE'}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(start:Plop {point: $start})
MATCH route = SHORTEST 1
  (start)-[step:LEADS_TO WHERE step.direct > 0 AND step.barrier <= start.barrier]->*(best:GlobalOptimum)
WITH route, step ORDER BY length(route), best.id LIMIT 1
UNWIND range(0, length(route)) AS hop
WITH hop, nodes(route)[hop] AS p, CASE hop WHEN 0 THEN 0.0 ELSE step[hop - 1].barrier END AS barrier
RETURN hop, p.id AS id, p.point AS point, p.fitness AS fitness, barrier
ORDER BY hop
