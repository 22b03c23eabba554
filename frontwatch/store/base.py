"""What both stores offer."""

from __future__ import annotations

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from threading import RLock
from typing import TYPE_CHECKING, Any, Self

from frontwatch import progress
from frontwatch.errors import FrontwatchError
from frontwatch.store import guard, packs, tables
from frontwatch.store.changes import Change
from frontwatch.store.manifest import Manifest
from frontwatch.store.schema import FORMAT_VERSION
from frontwatch.store.schema.shape import Link, Node

if TYPE_CHECKING:
    import polars as pl

# How long a second writer, or a reader of a commit under way, waits before giving up with a message.
PATIENCE_SECONDS = 10.0


def busy(location: str) -> FrontwatchError:
    return FrontwatchError(
        f"Another Frontwatch command is writing to {location}. Try again when it has finished."
    )


class Store(ABC):
    """A Frontwatch graph. One that does not exist yet reads as empty, and the first commit creates it."""

    # Whether users can add their own nodes, properties and relationships.
    shows_additions = False

    def __init__(self) -> None:
        self._one_writer = RLock()
        self._is_writing = self._is_up_to_date = False

    @property
    @abstractmethod
    def location(self) -> str:
        """The path or address, fit to print: it holds no password."""

    @abstractmethod
    def format_version(self) -> int:
        """The format that the store has now. Any other use first upgrades an earlier one."""

    def read(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
        """Run one of the product's own queries. Columns of an empty answer may lack their types."""
        self._require_current_format()
        return self._read(cypher, guard.used_parameters(cypher, parameters))

    def read_untrusted(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
        """Run a user's query, unless it could do more than read the graph.

        Nodes, relationships and paths come back as plain dicts, in columns of Python objects.
        """
        guard.require_read_only(cypher)
        self._require_current_format()
        return tables.from_plain_rows(*self._read_plain(cypher, guard.used_parameters(cypher, parameters)))

    @abstractmethod
    def scan(self, shape: Node | Link) -> Iterator[pl.DataFrame]:
        """All of Frontwatch's own nodes or links of a shape, in pieces that have every declared column."""

    @abstractmethod
    def additions(self) -> pl.DataFrame | None:
        """The nodes, labels, properties and relationships that users added in Neo4j, if any."""

    def kept(self, name: str, columns: Sequence[str] | None = None) -> pl.DataFrame | None:
        """The table that a `Keep` stored under this name, if any."""
        with self.reading():
            spans = self._manifest().tables.get(name)
            return None if spans is None else packs.unpack(spans, columns, self._read_chunks)

    def kept_names(self, prefix: str = "") -> list[str]:
        """The names of the kept tables, sorted."""
        self._require_current_format()
        return sorted(name for name in self._manifest().tables if name.startswith(prefix))

    def reading(self) -> AbstractContextManager[None]:
        """Make the reads in this block see one state of the graph, or fail saying that it changed."""
        self._require_current_format()
        return self._reading()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only writer, from a job's first read to its commit. Blocks may nest."""
        with self._one_writer:
            if self._is_writing:
                yield
                return
            with self._writer_lock():
                self._is_writing = True
                try:
                    if self.format_version() < FORMAT_VERSION:
                        self._upgrade()
                    yield
                finally:
                    self._is_writing = False

    def together(self) -> AbstractContextManager[None]:
        """Like `writing`, for several commits that others need not see before the last.

        The embedded store then copies its file once. A kill or a failed write may lose them all.
        """
        return self.writing()

    def commit(self, changes: Iterable[Change]) -> None:
        """Apply the changes in order, all or none. A generator may read the store as it was before."""
        with self.writing():
            self._commit(map(tables.conformed, changes))

    @abstractmethod
    def close(self) -> None:
        """Release files and connections."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _require_current_format(self) -> None:
        self._is_up_to_date = self._is_up_to_date or self.format_version() == FORMAT_VERSION
        if not self._is_up_to_date:
            try:
                with self.writing():
                    pass
            except FrontwatchError as error:
                raise FrontwatchError(
                    f"An earlier release wrote {self.location}, so it must be upgraded to be read. {error}"
                ) from error

    def _upgrade(self) -> None:
        # What the data means is known only further up.
        from frontwatch.steps.upgrade import upgrade

        upgraded = (
            f"{self.location} was upgraded to format {FORMAT_VERSION}, which earlier releases cannot open."
        )
        notes = upgrade(self)
        progress.hide()
        logging.getLogger("frontwatch").warning("\n".join([upgraded, *notes]))

    @abstractmethod
    def _reading(self) -> AbstractContextManager[None]: ...

    @abstractmethod
    def _manifest(self) -> Manifest: ...

    @abstractmethod
    def _read(self, cypher: str, parameters: dict[str, Any]) -> pl.DataFrame: ...

    @abstractmethod
    def _read_plain(self, cypher: str, parameters: dict[str, Any]) -> tuple[list[str], list[list[Any]]]:
        """Column names, and rows of values that JSON can hold."""

    @abstractmethod
    def _read_chunks(self, pack: str, numbers: range) -> list[bytes]: ...

    @abstractmethod
    def _writer_lock(self) -> AbstractContextManager[None]:
        """A lock across processes that dies with its holder."""

    @abstractmethod
    def _commit(self, changes: Iterator[Change]) -> None: ...
