// Picture: a PLOP, and the 40 whose basins share the most with its own.
// :param {run: 'variants', start: 'ACDE'}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_PLOP]->(start:Plop {point: $start})
OPTIONAL MATCH (start)-[overlap:OVERLAPS]-(p:Plop)
RETURN start, overlap, p
ORDER BY overlap.shared DESC, p.id LIMIT 40
