// Picture: the easiest route from a PLOP to a global optimum.
// Of a longer route, the first 300 PLOPs.
// :param {run: 'variants', start: 'ACDE'}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(start:Plop {point: $start})
MATCH route = SHORTEST 1
  (start)-[step:LEADS_TO WHERE step.direct > 0 AND step.barrier <= start.barrier]->*(best:GlobalOptimum)
WITH route ORDER BY length(route), best.id LIMIT 1
RETURN nodes(route)[..300] AS plops, relationships(route)[..299] AS steps
