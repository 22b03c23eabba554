"""What the store keeps of each paper for the sake of its topics, so that a load rereads only what it must.

The rows lie in segments, and a load rewrites only those that it changes.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import polars as pl

from frontwatch.store.base import Store
from frontwatch.store.changes import Keep
from frontwatch.text.words import WORD_LIST, WORDS

NAMING_COLUMNS: dict[str, pl.DataType] = {
    "year": pl.Int64(),
    "context": pl.Boolean(),
    "keywords": pl.List(pl.String),
    "index_keywords": pl.List(pl.String),
    "title": pl.String(),
}
# The words are kept for forecasts, and since a later load may bring terms that must be sought in them.
LEDGER = pl.Schema({"id": pl.String(), **NAMING_COLUMNS, **dict.fromkeys(WORDS, WORD_LIST)})
SEGMENT_ROWS = 100_000
_PREFIX = "topics/papers/"
_SMALL_SEGMENT = 5_000


class TopicLedger:
    """The ledger as it was before a load, less the papers that the load changes or removes."""

    def __init__(self, store: Store, leaving: pl.Series) -> None:
        self._store = store
        self._stays = ~pl.col("id").is_in(leaving.implode())
        self._names = store.kept_names(_PREFIX)
        self._index = {name: self._read(name, ["id", "year", "context"]) for name in self._names}
        self._changed = [name for name, rows in self._index.items() if rows.filter(~self._stays).height]

    def leaving(self) -> pl.Series:
        """The ids of the papers that are changed or removed."""
        ids = (self._index[name].filter(~self._stays)["id"] for name in self._changed)
        return pl.concat([pl.Series("id", dtype=pl.String), *ids])

    def left(self) -> Iterator[pl.DataFrame]:
        """The old rows of the papers that are changed or removed."""
        return (self._read(name).filter(~self._stays) for name in self._changed)

    def index(self) -> pl.DataFrame:
        """The id, year and context of the papers that stay."""
        empty = pl.DataFrame(schema=LEDGER).select("id", "year", "context")
        return pl.concat([empty, *self._index.values()]).filter(self._stays)

    def rows(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        """Segment by segment, the papers that stay. `columns` must include the id."""
        return (self._read(name, columns).filter(self._stays) for name in self._names)

    def rewritten(self) -> Iterator[Keep]:
        """The changes that drop the papers that leave."""
        for name in self._changed:
            rows = self._read(name).filter(self._stays)
            yield Keep(name, rows if rows.height else None)

    def appended(self, rows: pl.DataFrame, number: int) -> Keep:
        """The change that adds a load's batch of this `number`, counted from 0."""
        last = self._names[-1] if self._names else None
        rows = rows.select(LEDGER.names())
        if last and not number and self._index[last].height < _SMALL_SEGMENT:
            return Keep(last, pl.concat([self._read(last).filter(self._stays), rows]))
        number += int(last.removeprefix(_PREFIX)) + 1 if last else 0
        return Keep(f"{_PREFIX}{number:08}", rows)

    def _read(self, name: str, columns: Sequence[str] | None = None) -> pl.DataFrame:
        rows = self._store.kept(name, columns)
        assert rows is not None
        return rows


def paper_words(store: Store, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
    """Segment by segment, each paper's `id` and these of its `WORDS`."""
    segments = (store.kept(name, ["id", *columns]) for name in store.kept_names(_PREFIX))
    return (rows for rows in segments if rows is not None)
