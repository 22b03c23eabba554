"""An open LadybugDB database, and its tables as the schema declares them."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import ladybug
import psutil

from frontwatch.store.manifest import Manifest, require_known_format
from frontwatch.store.schema import LINKS, NODES, SHAPES
from frontwatch.store.schema.shape import Link
from frontwatch.store.tables import plain_link, plain_node

if TYPE_CHECKING:
    import polars as pl

_TYPES = {str: "STRING", int: "INT64", float: "DOUBLE", bool: "BOOL"}
_KINDS = {name: kind for kind, name in _TYPES.items()}
# Small answers skip Arrow, whose import would be a third of a quick command's time.
_FEW_ROWS = 500
# The engine would otherwise cache up to 80% of the machine's memory, and reserve 8 TB of addresses.
_MOST_MEMORY, _IDLE_MEMORY = 5 << 30, 1 << 29
_MOST_FILE_BYTES = 1 << 38
# Up to three files are open at once, each reserving its share for pages and again for working memory.
_ADDRESS_SHARES = 12


def _address_share() -> int:
    """The addresses that one open file may reserve: a power of two, and a small part of any `ulimit -v`."""
    if sys.platform == "win32":
        return _MOST_FILE_BYTES
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if limit == resource.RLIM_INFINITY:
        return _MOST_FILE_BYTES
    return min(_MOST_FILE_BYTES, 1 << (limit // _ADDRESS_SHARES).bit_length() - 1)


class Engine:
    """A database file, or with no path an empty graph in memory. Failures are RuntimeErrors."""

    def __init__(self, path: Path | None, *, read_only: bool = False) -> None:
        share = _address_share()
        self._database = ladybug.Database(
            path,
            read_only=read_only,
            buffer_pool_size=min(_MOST_MEMORY, psutil.virtual_memory().total // 2, share),
            max_db_size=share,
        )

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _answer(self, cypher: str, parameters: dict[str, Any] | None) -> Iterator[ladybug.QueryResult]:
        # A connection caches plans by their text, and keeps them after their tables are dropped.
        with ladybug.Connection(self._database) as connection:
            yield cast(ladybug.QueryResult, connection.execute(cypher, parameters))

    def run(self, cypher: str, parameters: dict[str, Any] | None = None) -> None:
        with self._answer(cypher, parameters):
            pass

    def rows(self, cypher: str, parameters: dict[str, Any] | None = None) -> list[list[Any]]:
        """Run a query, and give its rows as Python values."""
        with self._answer(cypher, parameters) as answer:
            return cast(list[list[Any]], answer.get_all())

    def table(self, cypher: str, parameters: dict[str, Any] | None = None) -> pl.DataFrame:
        """Run a query, and give its rows with the number types that Neo4j would."""
        import polars as pl

        with self._answer(cypher, parameters) as answer:
            schema = answer.get_schema()
            if answer.get_num_tuples() <= _FEW_ROWS and _KINDS.keys() >= set(schema.values()):
                return pl.DataFrame(
                    answer.get_all(), {name: _KINDS[kind] for name, kind in schema.items()}, orient="row"
                )
            table = answer.get_as_pl()
        return table.cast({name: _widened(kind) for name, kind in table.schema.items()})

    def plain(self, cypher: str, parameters: dict[str, Any]) -> tuple[list[str], list[list[Any]]]:
        """Run a query, and give its column names and rows as values that JSON can hold."""
        with self._answer(cypher, parameters) as answer:
            return answer.get_column_names(), _plain(answer.get_all())

    def is_swollen(self) -> bool:
        """Whether it holds much memory, which it gives back only when it is closed."""
        ((used,),) = self.rows("CALL bm_info() RETURN mem_usage")
        return bool(used > _IDLE_MEMORY)

    def manifest(self, location: str) -> tuple[Manifest, int]:
        """The store's manifest and its format."""
        ((version, text),) = self.rows("MATCH (s:FrontwatchStore) RETURN s.format, s.manifest")
        require_known_format(version, location)
        return Manifest.parse(text), version

    def save_manifest(self, manifest: Manifest, version: int) -> None:
        self.run("MATCH (s:FrontwatchStore) DELETE s")
        self.run(
            "CREATE (:FrontwatchStore {id: 'manifest', format: $format, manifest: $manifest})",
            {"format": version, "manifest": manifest.text()},
        )

    def declare(self, manifest: Manifest) -> list[str]:
        """Set up what the schema has gained since `manifest`, and name all that is now declared."""
        known = set(manifest.declared)
        if missing := [statement for name, statement in declarations().items() if name not in known]:
            self.run("; ".join(["BEGIN TRANSACTION", *missing, "COMMIT"]))
        return sorted(known | declarations().keys())

    def empty_links(self, link: Link) -> None:
        """Drop every link of a shape, which is hundreds of times as fast as deleting them."""
        self.run(f"ALTER TABLE `{link.name}` DROP {_ends(link)}")
        self.run(f"ALTER TABLE `{link.name}` ADD {_ends(link)}")


def declarations() -> dict[str, str]:
    """The statement that sets up each part of the schema, by that part's name."""
    own_columns = "id STRING PRIMARY KEY, format INT64, manifest STRING"
    statements = {"FrontwatchStore": f"CREATE NODE TABLE FrontwatchStore({own_columns})"}
    for node in NODES:
        statements[node.name] = f"CREATE NODE TABLE `{node.name}`(id STRING PRIMARY KEY)"
    for link in LINKS:
        statements.setdefault(link.name, f"CREATE REL TABLE `{link.name}`({_ends(link)})")
        statements[f"{link.name} {_ends(link)}"] = (
            f"ALTER TABLE `{link.name}` ADD IF NOT EXISTS {_ends(link)}"
        )
    for shape in SHAPES.values():
        for name, kind in shape.properties.items():
            statements[f"{shape.name}.{name}"] = f"ALTER TABLE `{shape.name}` ADD `{name}` {_TYPES[kind]}"
    return statements


def pack_table(pack: str) -> str:
    return f"FrontwatchPack_{pack}"


def _ends(link: Link) -> str:
    return f"FROM `{link.source.name}` TO `{link.target.name}`"


def _widened(kind: Any) -> Any:
    import polars as pl

    if isinstance(kind, pl.List):
        return pl.List(_widened(kind.inner))
    if isinstance(kind, pl.Struct):
        return pl.Struct({field.name: _widened(field.dtype) for field in kind.fields})
    return pl.Int64 if kind.is_integer() or kind.is_decimal() else kind


def _plain(value: Any) -> Any:
    match value:
        case None | bool() | int() | float() | str():
            return value
        case list():
            return [_plain(item) for item in value]
        case {"_NODES": nodes, "_RELS": links}:
            return {"nodes": _plain(nodes), "relationships": _plain(links)}
        case {"_LABEL": label, "_ID": _, **rest}:
            # A pattern with no label gives every table's columns, as nulls.
            own = {
                name: item
                for name, item in rest.items()
                if item is not None and not str(name).startswith("_")
            }
            return (plain_link if "_SRC" in rest else plain_node)(label, _plain(own))
        case dict():
            return {str(name): _plain(item) for name, item in value.items()}
        case Decimal():
            return int(value) if value == value.to_integral_value() else float(value)
        case bytes():
            return f"<{len(value)} bytes>"
        case date():
            return value.isoformat()
        case timedelta():
            return f"PT{value.total_seconds():g}S"
        case _:
            return str(value)
