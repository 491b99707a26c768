// Picture: the shortest slow walk from a point, and the other links on its way.
// At most 100 points of the walk, and 200 other links. It needs `load --points`.
// :param {run: 'variants', point: 'ACDE'}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_POINT]->(start:Point {point: $point})
MATCH walk = SHORTEST 1 (start)-[:LINKS_TO]->*(best:GlobalOptimum)
WITH walk ORDER BY length(walk), best.id LIMIT 1
WITH nodes(walk)[..100] AS points, relationships(walk)[..99] AS links
RETURN points, links, COLLECT {
  UNWIND points AS p
  MATCH other = (p)-[link:LINKS_TO]->() WHERE NOT link IN links
  RETURN other LIMIT 200
} AS others
