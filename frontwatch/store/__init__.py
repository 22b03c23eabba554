"""The graph, in Neo4j or in an embedded file."""

import os

from frontwatch.store.base import Store

DEFAULT_PATH = "frontwatch.lbdb"


def open_store(db: str | os.PathLike[str] | None = None) -> Store:
    """The store at a path or a Neo4j address; by default `FRONTWATCH_DB`, or a file in this folder."""
    raise NotImplementedError
