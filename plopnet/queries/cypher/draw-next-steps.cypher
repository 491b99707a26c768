// Picture: the tree of easiest next steps among the 300 best PLOPs.
// A next step always leads to a better PLOP, so it stays among them.
// :param {run: 'variants'}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(p:Plop)
WITH p ORDER BY p.id LIMIT 300
OPTIONAL MATCH (p)-[step:LEADS_TO]->(next:Plop) WHERE next.id = p.next
RETURN p, step, next
