// The degree distribution of a network.
// A degree counts edges in both directions, and is stored on each PLOP as it is loaded.
// :param {run: 'variants', graph: 'overlap'}
MATCH (run:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(p:Plop)
WITH run, p[replace($graph, '-', '_') + '_degree'] AS degree ORDER BY degree DESC
WITH run, collect(degree) AS sorted
UNWIND range(0, size(sorted) - 1) AS position
RETURN sorted[position] AS degree, count(*) AS nodes, max((position + 1.0) / run.plops) AS share_at_least
ORDER BY degree
