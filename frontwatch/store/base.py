"""What both stores offer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Self

from frontwatch.store.changes import Change

if TYPE_CHECKING:
    import polars as pl


class Store(ABC):
    """A Frontwatch graph. One that does not exist yet reads as empty, and the first commit creates it."""

    @property
    @abstractmethod
    def location(self) -> str:
        """The path or address, fit to print: it holds no password."""

    @abstractmethod
    def read(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
        """Run one of the product's own queries. Columns of an empty answer may lack their types."""

    @abstractmethod
    def kept(self, name: str, columns: Sequence[str] | None = None) -> pl.DataFrame | None:
        """The table that a `Keep` stored under this name, if any."""

    @abstractmethod
    def kept_names(self, prefix: str = "") -> list[str]:
        """The names of the kept tables, sorted."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[None]:
        """Be the only writer, from a job's first read to its commit. Blocks may nest."""

    @abstractmethod
    def commit(self, changes: Iterable[Change]) -> None:
        """Apply the changes in order, all or none. A generator may read the store as it was before."""

    @abstractmethod
    def close(self) -> None:
        """Release files and connections."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
