"""A Neo4j server without Docker: fetched on first use, run on loopback."""

from frontwatch.store.server.process import Running as Running
from frontwatch.store.server.process import Server as Server
