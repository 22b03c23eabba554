"""The driver's values as tables, and as what JSON can hold."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from neo4j import graph, spatial, time

from frontwatch.errors import FrontwatchError
from frontwatch.store.neo4j.ownership import MARK
from frontwatch.store.schema import SHAPES
from frontwatch.store.schema.shape import Link, Node
from frontwatch.store.tables import column_types, plain_link, plain_node

if TYPE_CHECKING:
    import polars as pl


def as_table(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> pl.DataFrame:
    import polars as pl

    return pl.DataFrame([_column(name, [row[place] for row in rows]) for place, name in enumerate(names)])


def _column(name: str, values: list[Any]) -> pl.Series:
    import polars as pl
    import pyarrow as pa

    if any(isinstance(value, list) for value in values[:1]) or values[:1] == [None]:
        # Unlike polars, Arrow looks at every value to tell the type of nested lists, and is quick about it.
        return pl.Series(name, pa.array(values))
    return pl.Series(name, values, strict=False)


def as_declared(shape: Node | Link, rows: Sequence[Sequence[Any]]) -> pl.DataFrame:
    """Rows of every declared column, as a table of the declared types."""
    import polars as pl

    columns = []
    for place, (name, kind) in enumerate(column_types(shape).items()):
        try:
            columns.append(pl.Series(name, [row[place] for row in rows], pl.DataType.from_python(kind)))
        except TypeError:
            raise FrontwatchError(
                f"Some {shape.name}.{name} in Neo4j is not of the type {kind.__name__}. Correct it there, "
                "or move your value to a property of your own."
            ) from None
    return pl.DataFrame(columns)


def plain(value: Any) -> Any:
    """A value in the answer to a user's query."""
    match value:
        case None | bool() | int() | float() | str():
            return value
        case graph.Node():
            labels = sorted(value.labels, key=lambda label: (label not in SHAPES, label))
            return plain_node(
                ":".join(labels), {name: plain(item) for name, item in value.items() if name != MARK}
            )
        case graph.Relationship():
            return plain_link(value.type, plain(dict(value)))
        case graph.Path():
            return {"nodes": plain(list(value.nodes)), "relationships": plain(list(value.relationships))}
        case list() | spatial.Point():
            return [plain(item) for item in value]
        case dict():
            return {name: plain(item) for name, item in value.items()}
        case bytes() | bytearray():
            return f"<{len(value)} bytes>"
        case _:
            return str(value)


def to_json(value: Any) -> Any:
    """A property's value for `from_json` to give back. Properties are never maps, so a map is a tag."""
    match value:
        case None | bool() | int() | float() | str():
            return value
        case list():
            return [to_json(item) for item in value]
        case bytes() | bytearray():
            return {"bytes": value.hex()}
        case spatial.Point():
            return {"point": list(value), "srid": value.srid}
        case time.Duration():
            return {"duration": list(value)}
        case time.Date() | time.Time() | time.DateTime():
            zone = getattr(getattr(value, "tzinfo", None), "zone", None)
            return {"kind": type(value).__name__, "iso": value.iso_format(), "zone": zone}
    raise FrontwatchError(
        f"A property of the type {type(value).__name__} cannot be dumped. Store it as a list."
    )


def from_json(value: Any) -> Any:
    match value:
        case list():
            return [from_json(item) for item in value]
        case {"bytes": text}:
            return bytes.fromhex(text)
        case {"point": coordinates, "srid": srid}:
            return (spatial.WGS84Point if srid in (4326, 4979) else spatial.CartesianPoint)(coordinates)
        case {"duration": [months, days, seconds, nanoseconds]}:
            return time.Duration(months=months, days=days, seconds=seconds, nanoseconds=nanoseconds)
        case {"kind": kind, "iso": text, "zone": zone}:
            import pytz

            moment = getattr(time, kind).from_iso_format(text)
            return moment.as_timezone(pytz.timezone(zone)) if zone else moment
    return value
