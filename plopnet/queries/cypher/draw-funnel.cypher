// Picture: a funnel's 150 best PLOPs, each with its easiest next step.
// :param {run: 'variants', funnel: 1}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(p:Plop {funnel: $funnel})
WITH p ORDER BY p.id LIMIT 150
OPTIONAL MATCH (p)-[step:LEADS_TO]->(next:Plop) WHERE next.id = p.next
RETURN p, step, next
