// Picture: the shortest slow walk from a point, and the other links on its way.
// At most 100 points of the walk, and 200 other links. It needs `load --points`.
// :param {run: 'variants', point: 'ACDE'}
MATCH (run:Run {name: $run, plopnet: 1})-[:HAS_POINT]->(start:Point {point: $point})
// With both ends known, the search meets in the middle instead of visiting every point.
WITH run, start LIMIT 1
MATCH (run)-[:HAS_PLOP]->(first:Plop {id: start.first_plop})
WITH start, first LIMIT 1
MATCH (first)-[:LEADS_TO*0..1]->(best:GlobalOptimum)
WITH start, best ORDER BY best.id LIMIT 1
MATCH walk = shortestPath((start)-[:LINKS_TO*0..]->(best))
WITH nodes(walk)[..100] AS points, relationships(walk)[..99] AS links
RETURN points, links, COLLECT {
  UNWIND points AS p
  MATCH other = (p)-[link:LINKS_TO]->() WHERE NOT link IN links
  RETURN other LIMIT 200
} AS others
