// How many PLOPs have each barrier to a global optimum.
// `share_within` is the share of PLOPs that reach one by steps of that size or less.
// :param {run: 'variants'}
MATCH (run:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(p:Plop)
WITH run, p.barrier AS barrier ORDER BY barrier
WITH run, collect(barrier) AS sorted
UNWIND range(0, size(sorted) - 1) AS position
RETURN sorted[position] AS barrier, count(*) AS plops, max((position + 1.0) / run.plops) AS share_within
ORDER BY barrier
