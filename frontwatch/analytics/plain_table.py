"""A user's table of papers, as the analyses take it when there is no store."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from frontwatch.errors import FrontwatchError

if TYPE_CHECKING:
    import pandas as pd

_OPTIONAL = ("title", "doi", "venue", "authors", "keywords", "references", "context")


def with_every_column(table: pl.DataFrame | pd.DataFrame, *required: str) -> pl.DataFrame:
    """The table in polars, with ids as text. Columns left out are empty, and ids left out are row numbers."""
    frame = table if isinstance(table, pl.DataFrame) else pl.from_pandas(table)
    if missing := [name for name in required if name not in frame]:
        raise FrontwatchError(f"The table needs a column named {' and one named '.join(missing)}.")
    defaults = {"id": pl.int_range(pl.len()), **dict.fromkeys(_OPTIONAL)}
    frame = frame.with_columns(**{name: value for name, value in defaults.items() if name not in frame})
    return frame.with_columns(pl.col("id").cast(str))


def listed_items(frame: pl.DataFrame, column: str) -> pl.DataFrame:
    """A row of `id` and `column` for each distinct item of a column of lists, or of text split on ";"."""
    items = pl.col(column) if frame[column].dtype == pl.List else pl.col(column).cast(str).str.split(";")
    rows = frame.select("id", items).explode(column).with_columns(pl.col(column).cast(str).str.strip_chars())
    return rows.filter(pl.col(column) != "").unique()
