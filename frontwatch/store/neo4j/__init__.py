"""The Neo4j store."""

from frontwatch.store.neo4j.store import Neo4jStore as Neo4jStore
