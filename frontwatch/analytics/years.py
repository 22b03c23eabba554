"""Which year a corpus is complete up to."""

from collections.abc import Mapping

COMPLETE_SHARE = 0.6


def last_complete_year(papers_per_year: Mapping[int, int], this_year: int) -> int | None:
    """The newest year before `this_year` with at least 60% of the mean papers of the two years before it.

    >>> last_complete_year({2019: 90, 2020: 100, 2021: 110, 2022: 40}, this_year=2023)
    2021
    """
    complete = (
        year
        for year, papers in papers_per_year.items()
        if year < this_year
        and papers
        >= COMPLETE_SHARE * (papers_per_year.get(year - 1, 0) + papers_per_year.get(year - 2, 0)) / 2
    )
    return max(complete, default=None)
