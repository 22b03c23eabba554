"""Whether a front is gaining or losing ground inside its window."""

import numpy as np
import polars as pl
from scipy import sparse

from frontwatch.analytics.clumps import REMAINDER
from frontwatch.kernels.arrays import Floats, Integers, Mask
from frontwatch.kernels.matrices import column_counts, membership, reciprocal

RISING = ("new", "growing")
STATES = (*RISING, "steady", "fading")
# A front is growing or fading if its share changes by this much a year, and by this many standard errors.
LEAST_TREND, LEAST_ERRORS = 0.03, 2.1
OUTPACED = "its papers rise, but the corpus grows faster"
BY_VENUES = "its trend is not clear among the venues present throughout"
BY_CLUMPS = "its trend is not clear once teams and issues are allowed for"
# A front whose papers a year rise by more than this factor is not fading, whatever its share does.
_MOST_RISE = 1.1
# A venue is away in a year with under this part of its usual share; by chance it may so miss a few papers.
_AWAY, _MISSED_PAPERS = 0.1, 3
# Where lasting venues have fewer of the papers, venues are events, such as "ACL 2019", and all count.
_LEAST_LASTING = 0.2


def trends(
    labels: Integers, years: Integers, venues: Integers, authors: sparse.csr_array, fronts: int
) -> pl.DataFrame:
    """Each front's `trend`, papers a year, `direction` and `remark`, from a window's complete years.

    The trend is the least-squares slope of its yearly share of the clustered papers, over its mean share.

    >>> labels, years = np.repeat([0, 1, 0, 1], [10, 30, 30, 10]), np.repeat([2020, 2021], 40)
    >>> trends(labels, years, 0 * years, sparse.csr_array((80, 0)), 2).rows()
    [(1.0, 10.0, 30.0, 'growing', None), (-1.0, 30.0, 10.0, 'fading', None)]
    """
    early, late = _papers_a_year(labels, years, fronts)
    placed = labels >= 0
    labels, years, venues, teams = labels[placed], years[placed], venues[placed], _teams(authors[placed])
    trend, error = _slopes(labels, years, fronts)
    kept = lasting_venues(venues, years)
    lasting, by_chance = _slopes(labels[kept], years[kept], fronts)
    by_clumps, rest = _clumps(labels[kept], years[kept], venues[kept], teams[kept], lasting)

    def is_clear(slope: Floats, error: Floats) -> Mask:
        return np.asarray(slope * np.sign(trend) >= np.maximum(LEAST_TREND, LEAST_ERRORS * error))

    seems, holds = is_clear(trend, error), is_clear(lasting, by_chance)
    moves = is_clear(trend, 0 * error) & is_clear(lasting, np.sqrt(by_chance**2 + by_clumps))
    moves &= rest >= REMAINDER * np.abs(lasting)
    is_outpaced = moves & (trend < 0) & (late > _MOST_RISE * early)
    remarks = {OUTPACED: is_outpaced, BY_VENUES: seems & ~holds, BY_CLUMPS: seems & holds & ~moves}
    return pl.DataFrame(
        {
            "trend": trend,
            "early_per_year": early,
            "late_per_year": late,
            "direction": np.where(moves & ~is_outpaced, np.where(trend > 0, "growing", "fading"), "steady"),
            "remark": pl.Series(np.select(list(remarks.values()), list(remarks), "")).replace("", None),
        }
    )


def lasting_venues(venues: Integers, years: Integers) -> Mask:
    """The papers of venues that are present throughout, or too small to be missed.

    >>> lasting_venues(np.repeat([0, 1, 2], [20, 9, 1]), np.repeat([2020, 2021], [12, 18])).sum().item()
    21
    """
    papers = _counts(venues, np.unique(years, return_inverse=True)[1])
    usual = np.outer(papers.sum(axis=1), papers.sum(axis=0)) / max(len(years), 1)
    kept = ((usual * (papers < _AWAY * usual)).sum(axis=1) < _MISSED_PAPERS)[venues]
    return np.asarray(kept | (kept.sum() < _LEAST_LASTING * len(kept)))


def _papers_a_year(labels: Integers, years: Integers, fronts: int) -> tuple[Floats, Floats]:
    """The means of the first two years and of the last two; of one year each in a short window."""
    known = np.unique(years)
    count = 2 if len(known) >= 4 else 1
    early, late = (
        np.bincount(labels[(labels >= 0) & np.isin(years, end)], minlength=fronts) / count
        for end in (known[:count], known[-count:])
    )
    return early, late


def _slopes(labels: Integers, years: Integers, fronts: int) -> tuple[Floats, Floats]:
    """The trends, and their standard errors if papers took their years one by one, by chance."""
    if len(np.unique(years)) < 2:
        return np.zeros(fronts), np.zeros(fronts)
    sizes = np.bincount(labels, minlength=fronts)
    per_paper = reciprocal(sizes) / years.var()
    lateness = np.bincount(labels, years - years.mean(), fronts)
    return lateness * per_paper, np.sqrt(per_paper * (1 - sizes / len(years)))


def _clumps(
    labels: Integers, years: Integers, venues: Integers, teams: Integers, slopes: Floats
) -> tuple[Floats, Floats]:
    """What issues and teams add to each trend's variance, and what is left of it without its best issue."""
    fronts = len(slopes)
    if not slopes.any():
        return np.zeros(fronts), np.zeros(fronts)
    times, per_paper = years - years.mean(), reciprocal(np.bincount(labels, minlength=fronts)) / years.var()
    of_issues, best_issue = _issues(labels, times, venues, slopes)
    # Two papers of one team add the product of their times, which by chance is as often negative.
    pair = np.unique(teams * fronts + labels, return_inverse=True)[1]
    of_teams = np.bincount(labels, times * (np.bincount(pair, times)[pair] - times), fronts)
    variance = (np.maximum(of_issues, 0) + np.maximum(of_teams, 0)) * per_paper**2
    return variance, np.maximum(np.abs(slopes) - best_issue * per_paper, 0)


def _issues(labels: Integers, times: Floats, venues: Integers, slopes: Floats) -> tuple[Floats, Floats]:
    """Of the sum of each front's times: the variance from lumps in issues, and the most that one gives.

    A venue's papers of a front should spread over its years as its size and the front's trend say.
    """
    known, year = np.unique(times, return_inverse=True)
    pairs, pair = np.unique(venues * len(slopes) + labels, return_inverse=True)
    venue, front = np.divmod(pairs, len(slopes))
    papers, room = _counts(pair, year), _counts(venues, year)[venue]
    totals, all_room = papers.sum(axis=1, keepdims=True), room.sum(axis=1, keepdims=True)
    weights = room * np.maximum(1 + np.outer(slopes[front], known), 0.05)
    parts = weights / weights.sum(axis=1, keepdims=True)
    lumps = (papers - totals * parts) ** 2 - totals * parts * (1 - parts) * (1 - totals / all_room)
    beyond_other_years = papers - room * (totals - papers) / np.maximum(all_room - room, 1)
    # In a corpus of one venue, an issue cannot be told from a year.
    is_issue = (2 * room <= np.bincount(year)) & (room < all_room)
    given, best = np.maximum(beyond_other_years, 0) * is_issue * known, np.zeros(len(slopes))
    np.maximum.at(best, front, (given * np.sign(slopes[front, None])).max(axis=1))
    return np.bincount(front, lumps @ known**2, len(slopes)).astype(float), best


def _teams(authors: sparse.csr_array) -> Integers:
    """A team for each paper: that of its author with most papers. A paper without authors is its own."""
    papers, people = authors.shape
    teams, has_authors = -1 - np.arange(papers), np.diff(authors.indptr) > 0
    standing = (column_counts(authors) * people + np.arange(people))[authors.indices]
    teams[has_authors] = np.maximum.reduceat(standing, authors.indptr[:-1][has_authors]) % max(people, 1)
    return teams


def _counts(rows: Integers, columns: Integers) -> Floats:
    return np.asarray((membership(rows).T @ membership(columns)).toarray())
