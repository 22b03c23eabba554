"""Tables that are kept beside the graph, and that a load adds to without rewriting them."""

from collections.abc import Collection, Iterator
from functools import lru_cache, partial

import numpy as np
import polars as pl

from frontwatch.store.base import Store
from frontwatch.store.changes import Keep

_MOST_PARTS = 24
_CACHED_PARTS = 16
_NO_ROWS = pl.DataFrame(schema={"row": pl.UInt32, "key": pl.UInt64})


def _part_name(prefix: str, number: int) -> str:
    return f"{prefix}{number:010}"


def _kept(store: Store, name: str) -> pl.DataFrame:
    table = store.kept(name)
    assert table is not None, f"{name} was listed a moment ago"
    return table


def _overwrite(rows: pl.DataFrame, newer: pl.DataFrame) -> pl.DataFrame:
    """`rows`, with the columns of `newer` taken from it wherever it has the `row`."""
    origin = np.arange(rows.height)
    origin[newer["row"].to_numpy()] = rows.height + np.arange(newer.height)
    return rows.with_columns(pl.concat([rows.select(newer.columns), newer])[origin])


class Ledger:
    """Things with a unique `key`, numbered by `row` as they arrive, and what each has resolved to.

    `before` is the table as stored, and `after` is the table that this load makes of it. A load keeps
    only its new and altered rows, as one more part.
    """

    def __init__(self, store: Store, name: str) -> None:
        self._prefix = f"corpus/{name}/"
        self._parts = store.kept_names(self._prefix)
        parts = [_kept(store, name) for name in self._parts] or [_NO_ROWS]
        self.before = pl.concat(parts)
        if len(parts) > 1:
            latest = np.zeros(int(self.before["row"].to_numpy().max()) + 1, np.int64)
            np.maximum.at(latest, self.before["row"].to_numpy(), np.arange(self.before.height))
            self.before = self.before[latest]
        self.after = self.before
        self._altered = np.zeros(self.before.height, bool)

    @property
    def altered(self) -> pl.DataFrame:
        """The rows of `after` that are new or differ from `before`."""
        return self.after.filter(self._altered)

    def unknown(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Those of these rows whose `key` is not in the ledger."""
        return rows.filter(~pl.col("key").is_in(self.before["key"].implode()))

    def rows_of(self, keys: pl.Series) -> pl.Series:
        """The `row` of each key."""
        found = keys.to_frame("key").join(
            self.after.select("key", "row"), on="key", how="left", maintain_order="left"
        )
        return found["row"]

    def admit(self, rows: pl.DataFrame, outcomes: pl.Schema) -> None:
        """Append unknown rows, whose `outcomes` are yet to be settled."""
        unsettled = (pl.lit(None, kind).alias(name) for name, kind in outcomes.items())
        new = rows.with_row_index("row", self.before.height).with_columns(unsettled)
        if self.before.is_empty():
            self.before = new.clear()
        self.after = pl.concat([self.before, new])
        self._altered = np.arange(self.after.height) >= self.before.height

    def settle(self, outcomes: pl.DataFrame) -> None:
        """Set these columns on each `row`."""
        old = self.after.select(outcomes.columns)[outcomes["row"]]
        differs = outcomes.filter(pl.any_horizontal(pl.col(column.name).ne_missing(column) for column in old))
        if differs.height:
            self._altered[differs["row"].to_numpy()] = True
            self.after = _overwrite(self.after, differs)

    def narrow(self, columns: Collection[str]) -> None:
        """Let go of all but these columns."""
        self.before, self.after = (rows.select("row", "key", *columns) for rows in (self.before, self.after))

    def save(self) -> Iterator[Keep]:
        if len(self._parts) >= _MOST_PARTS:
            yield from (Keep(name, None) for name in self._parts[1:])
            yield Keep(self._parts[0], self.after)
        elif self._altered.any() or not self._parts:
            yield Keep(_part_name(self._prefix, len(self._parts)), self.altered)


class Shelf:
    """Bulky columns that never change, for the rows of a ledger. They are read only in the parts needed."""

    def __init__(self, store: Store, name: str, part_rows: int) -> None:
        self._prefix, self._part_rows = f"corpus/{name}/", part_rows
        self._part = lru_cache(_CACHED_PARTS)(partial(_kept, store))
        self._new: list[pl.DataFrame] = []
        self._names = store.kept_names(self._prefix)

    def add(self, rows: pl.DataFrame, start: int) -> None:
        """Shelve the columns of a ledger's new rows, of which the first is row `start`."""
        self._new = [rows.with_row_index("row", start)]

    def stored(self) -> list[pl.DataFrame]:
        """Every part that earlier loads kept."""
        return [self._part(name) for name in self._names]

    def fetch(self, rows: pl.Series) -> pl.DataFrame:
        """These rows, old or new, in rising order."""
        starts = [int(name.removeprefix(self._prefix)) for name in self._names]
        starts += [part["row"][0] for part in self._new if part.height]
        places = np.unique(np.searchsorted(starts, rows.to_numpy(), side="right") - 1)
        names = [self._names[place] for place in places if place < len(self._names)]
        # Even an answer with no rows needs its columns.
        parts = [*map(self._part, names), *self._new] or [self._part(self._names[-1])]
        wanted = pl.col("row").is_in(rows.implode())
        return pl.concat(part.filter(wanted) for part in parts)

    def save(self) -> Iterator[Keep]:
        """The writes of the new rows, which the shelf then lets go of."""
        while self._new:
            new = self._new.pop()
            for part in new.iter_slices(self._part_rows) if new.height or self._names else [new]:
                yield Keep(_part_name(self._prefix, part["row"][0] if part.height else 0), part)
