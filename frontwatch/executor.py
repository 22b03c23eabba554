"""Where independent jobs, such as windows and backtest years, run: on local threads or a Dask cluster."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from operator import length_hint
from typing import TYPE_CHECKING, TypeVar

import psutil

from frontwatch import progress
from frontwatch.errors import FrontwatchError

if TYPE_CHECKING:
    import polars as pl

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Each running job holds a window or a year's network in memory.
_MOST_THREADS = 4
_BATCHES_AT_ONCE = 2
# Below this, fetching freed memory again costs more than holding it does.
_LARGE_PROCESS_BYTES = 2_000_000_000


@contextmanager
def open_executor(scheduler: str | None = None) -> Iterator[Executor]:
    """Local threads, or the Dask cluster whose scheduler has the given address."""
    if scheduler is None:
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)
        return
    try:
        from distributed import Client
    except ImportError:
        raise FrontwatchError(
            "--scheduler needs Dask. Install Frontwatch with its extra: pip install '.[cluster]'"
        ) from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FrontwatchError(
            f"No Dask scheduler answers at {scheduler}. Check the address, or leave --scheduler out."
        ) from error
    with client:
        yield client.get_executor(pure=False)


def run_each(
    executor: Executor | None,
    job: Callable[[Item], Outcome],
    items: Iterable[Item],
    description: str,
    total: int | None = None,
) -> list[Outcome]:
    """`job` applied to each item, in order. Both must pickle; with no executor they run right here.

    Jobs start while a lazy `items` is still being read; `total` then says how many will come.
    """
    outcomes = []
    with progress.step(description, total or length_hint(items)) as advance:
        if executor is None:
            finished = map(job, items)
        else:
            # Dask's own map refuses a lazy iterable.
            finished = map(Future.result, [executor.submit(job, item) for item in items])
        for outcome in finished:
            outcomes.append(outcome)
            advance(1)
    release_memory()
    return outcomes


def in_batches(work: Callable[[pl.DataFrame], Outcome], rows: pl.DataFrame, size: int) -> list[Outcome]:
    """`work` on even slices of at most `size` rows, a few at a time, since each takes much memory."""
    slices = -(-rows.height // size) or 1
    with ThreadPoolExecutor(_BATCHES_AT_ONCE) as pool:
        return list(pool.map(work, list(rows.iter_slices(-(-rows.height // slices) or 1)) or [rows]))


def release_memory() -> None:
    """Give back what finished threads have freed. The allocators would keep it for them."""
    if psutil.Process().memory_info().rss > _LARGE_PROCESS_BYTES:
        import pyarrow as pa

        pa.default_memory_pool().release_unused()
        pa.system_memory_pool().release_unused()
