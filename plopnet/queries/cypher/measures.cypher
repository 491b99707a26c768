// The standard landscape measures.
// It needs `load --measures`.
// :param {run: 'variants'}
MATCH (:Run {name: $run, plopnet: 1})-[:HAS_MEASURE]->(m:Measure)
RETURN m.measure AS measure, m.value AS value
ORDER BY m.id
