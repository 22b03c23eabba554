"""CSV in which users' text stays text when a spreadsheet opens it."""

from pathlib import Path
from typing import IO

import polars as pl

# A lone signed number is harmless, and must stay a number.
_FORMULA = r"^(?:[\t\r]|\s*[=+\-@])"
_NUMBER = r"^[+-]?\d+(?:\.\d+)?$"


def defused(text: pl.Expr) -> pl.Expr:
    """`text`, with an apostrophe before each value that would run as a formula."""
    is_formula = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    return pl.when(is_formula).then("'" + text).otherwise(text).name.keep()


def write_csv(table: pl.DataFrame, target: Path | IO[str] | IO[bytes], *, for_excel: bool = False) -> None:
    """Write `table` with its text defused. `for_excel` adds the mark without which Excel misreads accents."""
    table.with_columns(defused(pl.col(pl.String))).write_csv(target, include_bom=for_excel)
