"""A whole graph as tables, in an order that depends only on what it holds."""

from collections.abc import Iterator

import polars as pl

from frontwatch.store.base import Store
from frontwatch.store.schema import LINKS, NODES
from frontwatch.store.schema.shape import Link, Node
from frontwatch.store.tables import column_types


def table_name(shape: Node | Link) -> str:
    """Such as `Paper`, or `Paper-CITES-Reference`."""
    return shape.name if isinstance(shape, Node) else f"{shape.source.name}-{shape.name}-{shape.target.name}"


def declared_table(store: Store, shape: Node | Link) -> pl.DataFrame:
    """Every node or link of a shape, with all its declared properties, sorted."""
    rows = pl.concat([pl.DataFrame(schema=column_types(shape)), *store.scan(shape)])
    return rows.sort(rows.columns if isinstance(shape, Link) else "id")


def graph_tables(store: Store) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each declared table by its name, then each kept table as `kept/<name>`."""
    for shape in (*NODES, *LINKS):
        yield table_name(shape), declared_table(store, shape)
    for name in store.kept_names():
        if (table := store.kept(name)) is not None:
            yield f"kept/{name}", table


def graph_contents(store: Store) -> dict[str, list[tuple[object, ...]]]:
    """The rows of `graph_tables`, so that two small graphs can be compared with `==`."""
    with store.reading():
        return {name: table.rows() for name, table in graph_tables(store)}
