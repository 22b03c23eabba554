"""A whole graph as tables, in an order that depends only on what it holds."""

from collections.abc import Iterator

import polars as pl

from frontwatch.store.base import Store
from frontwatch.store.manifest import ADDITIONS
from frontwatch.store.schema import SHAPES
from frontwatch.store.schema.shape import Link, Node
from frontwatch.store.tables import column_types


def declared_table(store: Store, shape: Node | Link) -> pl.DataFrame:
    """Every node or link of a shape, with all its declared properties, sorted."""
    rows = pl.concat([pl.DataFrame(schema=column_types(shape)), *store.scan(shape)])
    return rows.sort(rows.columns if isinstance(shape, Link) else "id")


def graph_tables(store: Store) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each declared table by its name, then each kept table as `kept/<name>`."""
    for name, shape in SHAPES.items():
        yield name, declared_table(store, shape)
    for name in store.kept_names():
        if name != ADDITIONS and (table := store.kept(name)) is not None:
            yield f"kept/{name}", table
