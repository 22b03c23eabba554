"""Kept tables as bytes: Parquet laid into packs, which the stores hold as chunk nodes.

A large table has one Parquet file for each column, so that reading a few columns fetches only those.
"""

from __future__ import annotations

import io
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING
from uuid import uuid4

from frontwatch.store.backlog import HandOver
from frontwatch.store.changes import Keep
from frontwatch.store.manifest import Span, Spans

if TYPE_CHECKING:
    import polars as pl

_CHUNK_BYTES = 1 << 17
# A pack is written in one step, which takes the embedded engine several times its size in memory.
_PACK_BYTES = 1 << 24
# Tables below this size share a pack, since each pack has a fixed cost. Larger ones are freed on their own.
_SHARED_BYTES = 1 << 20

WritePack = Callable[[str, list[bytes]], None]
ReadChunks = Callable[[str, range], list[bytes]]


class Packer:
    """Lays tables into new packs, and has `write` called with each one's chunks, behind the work in hand."""

    def __init__(self, write: WritePack, hand_over: HandOver) -> None:
        self.written: set[str] = set()

        def write_behind(pack: str, chunks: list[bytes]) -> None:
            self.written.add(pack)
            hand_over(partial(write, pack, chunks), sum(map(len, chunks)))

        self._write = write_behind
        self._shared = _OpenPack(write_behind)

    def add(self, table: pl.DataFrame) -> Spans:
        """Where the table will lie once `finish` has been called."""
        if table.estimated_size() < _SHARED_BYTES:
            return dict.fromkeys(table.columns, self._shared.add(table)) if table.width else {}
        own = _OpenPack(self._write)
        spans = {column.name: own.add(column.to_frame()) for column in table}
        own.flush()
        return spans

    def keep(self, change: Keep, tables: dict[str, Spans]) -> None:
        """Carry out the change on `tables`, the next manifest's."""
        if change.rows is None:
            tables.pop(change.name, None)
        else:
            tables[change.name] = self.add(change.rows)

    def finish(self) -> None:
        self._shared.flush()


class _OpenPack:
    def __init__(self, write: WritePack) -> None:
        self._write = write
        self._name = uuid4().hex
        self._bytes = io.BytesIO()

    def add(self, table: pl.DataFrame) -> list[Span]:
        encoded = io.BytesIO()
        table.write_parquet(encoded, compression_level=1, statistics=False)
        encoded.seek(0)
        spans = []
        while piece := encoded.read(_PACK_BYTES - self._bytes.tell()):
            start = self._bytes.tell()
            spans.append((self._name, start, start + self._bytes.write(piece)))
            if self._bytes.tell() == _PACK_BYTES:
                self.flush()
        return spans

    def flush(self) -> None:
        self._bytes.seek(0)
        if chunks := list(iter(lambda: self._bytes.read(_CHUNK_BYTES), b"")):
            self._write(self._name, chunks)
        self._name, self._bytes = uuid4().hex, io.BytesIO()


def unpack(spans: Spans, columns: Sequence[str] | None, read: ReadChunks) -> pl.DataFrame:
    """The table that lies at `spans`, reading only the chunks of the wanted columns."""
    import polars as pl

    def piece(pack: str, start: int, stop: int) -> bytes:
        numbers = range(start // _CHUNK_BYTES, (stop - 1) // _CHUNK_BYTES + 1)
        skipped = numbers.start * _CHUNK_BYTES
        return b"".join(read(pack, numbers))[start - skipped : stop - skipped]

    @cache
    def file(*parts: Span) -> pl.DataFrame:
        return pl.read_parquet(b"".join(piece(*span) for span in parts))

    # Spans that come from JSON are lists.
    return pl.DataFrame(
        [file(*map(tuple, spans[name]))[name] for name in (spans if columns is None else columns)]
    )
