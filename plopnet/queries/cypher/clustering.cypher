// A network's density and clustering, beside that of a random graph.
// Each PLOP's coefficient (Watts and Strogatz's) is exact, and is stored as it is loaded.
// :param {run: 'variants', graph: 'overlap'}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(p:Plop)
WITH p, replace($graph, '-', '_') AS graph ORDER BY p.id
WITH count(p) AS nodes, sum(p[graph + '_degree']) AS ends, avg(p[graph + '_clustering']) AS clustering
WHERE nodes > 0
RETURN nodes, ends / 2 AS edges, CASE nodes WHEN 1 THEN 0.0 ELSE 1.0 * ends / nodes / (nodes - 1) END AS density,
  clustering, 1.0 * ends / nodes / nodes AS random_clustering
