"""Applying a journal's steps, each in a transaction of its own that also moves the mark of progress.

A commit takes the server longer than the statement does, so the next step runs meanwhile where it may.
Commits still come one at a time and in order, since each step ends by locking the mark.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import count
from threading import Event
from typing import Any

from frontwatch.store.neo4j.connection import Connection, Transaction
from frontwatch.store.neo4j.runner import Runner
from frontwatch.store.neo4j.state import STATE
from frontwatch.store.neo4j.steps import Step


class LostPlaceError(Exception):
    """The driver had to retry, so only the mark can tell which steps were committed."""


@dataclass(frozen=True)
class Pipeline:
    """`fence` locks the store's state and gives it, or fails if another writer has taken over."""

    connection: Connection
    fence: Callable[[Transaction], dict[str, Any]]
    runner: Runner
    batch: int

    def apply(self, steps: Sequence[Step], done: int, advance: Callable[[int], None]) -> None:
        """Apply all but the first `done` steps."""
        with ThreadPoolExecutor(2) as threads:
            committing: list[Future[None]] = []
            for place in range(done, len(steps)):
                if committing and not steps[place].independent:
                    committing.pop().result()
                has_run = Event()
                running = threads.submit(self._finish, steps[place], place, has_run)
                if committing:
                    committing.pop().result()
                has_run.wait()
                committing.append(running)
                advance(1)
            if committing:
                committing.pop().result()

    def _finish(self, step: Step, place: int, has_run: Event) -> None:
        try:
            while not self.connection.write(partial(self._attempt, step, place, has_run, count())):
                pass
        finally:
            has_run.set()

    def _attempt(
        self, step: Step, place: int, has_run: Event, attempts: Iterator[int], transaction: Transaction
    ) -> bool:
        """Whether this transaction finishes the step; a sweep may need several."""
        if next(attempts):
            raise LostPlaceError
        has_more = self.runner.run(transaction, step) >= self.batch and step.sweep
        if self.fence(transaction)["done"] != place:
            raise LostPlaceError
        if not has_more:
            transaction.run(f"MATCH {STATE} SET s.done = $done", done=place + 1).consume()
            has_run.set()
        return not has_more
