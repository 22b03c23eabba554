"""Dividing the years into windows."""

from collections.abc import Mapping
from typing import NamedTuple


class Window(NamedTuple):
    """A run of years, both ends included, and how many papers it holds."""

    start_year: int
    end_year: int
    papers: int

    def __str__(self) -> str:
        return f"{self.start_year}-{self.end_year}"


def time_windows(
    papers_per_year: Mapping[int, int],
    last_year: int,
    length: int = 5,
    from_year: int | None = None,
    fewest_papers: int = 30,
) -> list[Window]:
    """Windows counted back from `last_year`, or forward from `from_year`; oldest first.

    Papers after `last_year` join the newest window. A window with too few papers joins the next one, and
    the newest joins the one before.

    >>> [str(window) for window in time_windows(dict.fromkeys(range(2011, 2024), 12), last_year=2022)]
    ['2011-2017', '2018-2023']
    """
    origin = last_year + 1 if from_year is None else from_year
    counts: dict[int, int] = {}
    years = [year for year in papers_per_year if from_year is None or year >= from_year]
    for year in years:
        start = origin + (min(year, last_year) - origin) // length * length
        counts[start] = counts.get(start, 0) + papers_per_year[year]
    windows: list[Window] = []
    for start, papers in sorted(counts.items()):
        end = max(years) if start == max(counts) else start + length - 1
        windows.append(Window(max(start, min(years)) if from_year is None else start, end, papers))
        if len(windows) > 1 and windows[-2].papers < fewest_papers:
            _join_last_two(windows)
    if len(windows) > 1 and windows[-1].papers < fewest_papers:
        _join_last_two(windows)
    return windows


def _join_last_two(windows: list[Window]) -> None:
    earlier, later = windows[-2:]
    windows[-2:] = [Window(earlier.start_year, later.end_year, earlier.papers + later.papers)]
