"""Getting runs into Neo4j and out again: the connection, the graph model and the private server."""
