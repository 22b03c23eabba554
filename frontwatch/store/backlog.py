"""Keeping the database and Python busy at the same time."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

# The rows that may wait in memory for the database.
_BACKLOG_BYTES = 1 << 29


# Takes a task, and the bytes that it holds until it is done.
HandOver = Callable[[Callable[[], None], float], None]


@contextmanager
def behind() -> Iterator[HandOver]:
    """Run tasks in order on another thread, so the database writes while the next changes are worked out."""
    waiting: deque[tuple[Future[None], float]] = deque()

    def hand_over(task: Callable[[], None], size: float) -> None:
        while waiting and (waiting[0][0].done() or size + sum(held for _, held in waiting) > _BACKLOG_BYTES):
            waiting.popleft()[0].result()
        waiting.append((thread.submit(task), size))

    thread = ThreadPoolExecutor(1)
    try:
        yield hand_over
        for future, _ in waiting:
            future.result()
    finally:
        thread.shutdown(cancel_futures=True)
