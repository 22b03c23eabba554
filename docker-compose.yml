# Neo4j for Frontwatch, reachable from this machine only. Choose a password of eight characters or more:
#   export NEO4J_PASSWORD=...
#   docker compose up --detach --wait
services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    stop_grace_period: 2m
    ports:
      - "127.0.0.1:7474:7474" # Browser
      - "127.0.0.1:7687:7687" # Bolt
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to a password of eight characters or more}"
      NEO4J_server_memory_heap_max__size: "${FRONTWATCH_NEO4J_HEAP:-2g}"
      NEO4J_server_memory_pagecache_size: "${FRONTWATCH_NEO4J_CACHE:-1g}"
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    volumes:
      - neo4j-data:/data
    healthcheck:
      # HTTP answers once the database has started, and needs no password.
      test: ["CMD", "wget", "--quiet", "--output-document=/dev/null", "http://localhost:7474"]
      interval: 5s
      timeout: 5s
      retries: 12
      start_period: 60s

volumes:
  neo4j-data:
