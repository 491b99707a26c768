# Neo4j and the plopnet command, which works on the files of the folder that you are in.
#   export NEO4J_PASSWORD=...   (8 characters or more)
#   docker compose -f docker/compose.yaml run --rm --user "$(id -u):$(id -g)" plopnet load examples/variants.csv
# Neo4j Browser is then at http://localhost:7474.
name: plopnet

services:
  neo4j:
    image: neo4j:5.26-community
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to 8 characters or more}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_server_memory_heap_max__size: 1g
      NEO4J_server_memory_pagecache_size: 1g
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://localhost:7474"]
      interval: 2s
      retries: 90

  plopnet:
    profiles: [cli] # `up` starts Neo4j alone
    build:
      context: ..
      dockerfile: docker/Dockerfile
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
    volumes:
      - ${PWD:-..}:/data
      - kernels:/cache

volumes:
  graph:
  kernels:
