"""Progress of long work. Silent unless a caller, such as the CLI, asks to see it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_displays: list[Progress] = []


@contextmanager
def shown() -> Iterator[None]:
    """Draw the steps that run inside this block on stderr, if that is a terminal."""
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:3], TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as display:
        _displays.append(display)
        try:
            yield
        finally:
            _displays.pop()


@contextmanager
def step(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Mark a stretch of work. Call the yielded function with each amount done, out of `total`."""
    if not _displays:
        yield lambda done: None
        return
    from rich.markup import escape

    display = _displays[-1]
    task = display.add_task(escape(description), total=total)
    try:
        yield lambda done: display.advance(task, done)
    finally:
        display.remove_task(task)
