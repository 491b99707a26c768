// How many edges of the temperature network have each barrier.
// It reads every edge of that network, so its time grows with them. `barriers` reads only the PLOPs.
// :param {run: 'variants'}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->()-[edge:LEADS_TO]->()
RETURN edge.barrier AS barrier, count(*) AS edges
ORDER BY barrier
