"""Asking Neo4j about loaded runs: the Cypher catalogue, and the object that `plopnet.connect` returns."""
