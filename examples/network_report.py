"""Load three NK landscapes into Neo4j, question them in Cypher, and compare them from the database alone.

It uses the server that NEO4J_URI names, or else starts plopnet's private one.
"""

import plopnet

WAYS_UP = """
MATCH (:Run {name: $run})-[:HAS_PLOP]->(p:Plop)-[way:LEADS_TO]->(:Plop) WHERE way.direct > 0
WITH p, count(way) AS ways
RETURN avg(ways) AS ways
"""

with plopnet.connect() as db:
    runs = []
    for k in (2, 5, 8):
        run = plopnet.analyze(f"nk:n=11,k={k}")
        db.load(run)
        runs.append(db.read(run.name))

    for run in runs:
        network = run.network("overlap")
        trap = db.query("traps", run.name, limit=1).to_pylist()[0]
        ways = db.cypher(WAYS_UP, run.name).to_pylist()[0]["ways"]
        print(
            f"{run.name}: {network['nodes']} PLOPs, clustering {network['clustering']:.2f}, "
            f"{ways:.1f} ways up from a PLOP, hardest trap {trap['point']}"
        )

    print("Wrote", plopnet.write_report(runs, "networks.html"))
