"""Progress of long work. Silent unless a caller, such as the CLI, asks to see it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_displays: list[Progress] = []


@contextmanager
def shown() -> Iterator[None]:
    """Draw the steps that run inside this block on stderr, if that is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    columns = (*Progress.get_default_columns()[:3], TimeElapsedColumn())
    _displays.append(Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False))
    try:
        yield
    finally:
        hide()
        _displays.pop()


def hide() -> None:
    """Clear the bars until the next step, so that other output can be printed."""
    if _displays and _displays[-1].live.is_started:
        _displays[-1].stop()


@contextmanager
def step(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Mark a stretch of work. Call the yielded function with each amount done, out of `total`."""
    if not _displays:
        yield lambda done: None
        return
    from rich.markup import escape

    display = _displays[-1]
    task = display.add_task(escape(description), total=total)
    display.start()
    try:
        yield lambda done: display.advance(task, done)
    finally:
        display.remove_task(task)
        if not display.tasks:
            hide()
