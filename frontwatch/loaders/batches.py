"""Work on a large table, a few slices at a time."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import polars as pl

Outcome = TypeVar("Outcome")

_THREADS = 2


def in_batches(work: Callable[[pl.DataFrame], Outcome], rows: pl.DataFrame, size: int) -> list[Outcome]:
    """Working columns are many times the size of the result, so only a few batches' exist at a time."""
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(work, list(rows.iter_slices(size)) or [rows]))
