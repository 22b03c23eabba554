"""Emerging areas: the search for candidates, what is known of each, and the choice of a distinct few.

A search for growth alone finds topics that have by chance shared few papers of late, and does best on a
corpus with its years shuffled. So a candidate must not be below its earlier share, nor below the share that
its topics would have with no trend: what is left to expect of it is then emergence, not rebound.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from frontwatch.analytics.area_measures import papers_in_areas
from frontwatch.analytics.augur.areas import rows_as_sets
from frontwatch.analytics.forecast.context import Context
from frontwatch.analytics.forecast.growth import Cases
from frontwatch.analytics.forecast.history import Snapshot, log_ratio, trend
from frontwatch.analytics.forecast.regression import settled
from frontwatch.analytics.forecast.topics import HALF_LIVES
from frontwatch.analytics.topic_corpus import Floats, Integers, Mask

A = dict(seeds=300, pool=20, lo=3, hi=10, gam=3.0, a0=2.0, hl=5.0, cap=0.1, alpha=0.5, stat=1.0, slack=1.0, simh=5.0, ov=0.5, jac=0.5, coh=0.0, uses=99, g=1, cos=1, rel=0.25, kap=1)
# Pads the rows of topics in an array of areas.
NO_TOPIC = -1


@dataclass(frozen=True, eq=False)
class _Pools:
    """Seeds x pool x pool: for each pair of topics near a seed, the papers it has or should have in a horizon."""

    topics: Integers
    related: Floats
    recent: Floats
    earlier: Floats
    stationary: Floats
    expected: Floats


def area_cases(context: Context, topics: Cases, topic_rates: Floats, time_blind=False) -> Cases:
    """The candidate areas of a year, given the share of papers ahead that each of `topics` is expected to have."""
    snapshot = context.snapshot
    rates = snapshot.topic_rates.copy()
    rates[topics.units] = topic_rates
    members, (recent, stationary, expected) = _grow(_pools(context, topics, rates, time_blind), snapshot.settings.fewest_papers)
    members, first = np.unique(np.sort(members, axis=1), axis=0, return_index=True)
    counts = snapshot.history.area_years(topic_sets(members))
    papers = counts @ snapshot.recent
    # A paper with three of the topics is on three pairs, but counts once.
    once = papers / recent[first]
    stationary, expected = stationary[first] * once, expected[first] * once
    kept = emerging(snapshot, counts) & (papers >= A["stat"] * stationary)
    return _cases(snapshot, members[kept], counts[kept], stationary[kept], expected[kept], rates)


def emerging(snapshot: Snapshot, counts: Floats) -> Mask:
    """Which areas have enough recent papers, and no smaller a share of the corpus than before."""
    recent, earlier = counts @ snapshot.recent, counts @ snapshot.earlier
    return np.asarray(
        (recent >= snapshot.settings.fewest_papers)
        & (recent * snapshot.earlier_papers >= earlier * snapshot.recent_papers)
    )


def topic_sets(members: Integers) -> list[Integers]:
    """The rows of an array of areas, without their padding."""
    return [row[row != NO_TOPIC] for row in members]


def _pools(context: Context, topics: Cases, rates: Floats, time_blind) -> _Pools:
    snapshot, history = context.snapshot, context.snapshot.history
    pool = _neighbours(context, topics, rates)
    rows, columns = np.triu_indices(pool.shape[1], 1)
    pairs, pair_of = np.unique(pool[:, rows] * len(rates) + pool[:, columns], return_inverse=True)
    one, other = np.divmod(pairs, len(rates))
    fading = snapshot.fading(np.inf if time_blind else A["hl"])
    weights = np.column_stack([snapshot.recent, snapshot.earlier, snapshot.so_far, fading])
    recent, earlier, ever, lately = history.shared_papers(one, other, weights).T
    exposures = weights[:, 2:] * snapshot.pair_exposure[:, None]
    by_chance = ((snapshot.topic_shares[one] * snapshot.topic_shares[other]) @ exposures).T
    suggested, cosine = context.closeness(one, other)
    if A["kap"]:
        suggested = suggested * (ever[one != other].sum() + 1) / ((by_chance[0] * suggested)[one != other].sum() + 1)
    lifts = (np.array([ever, lately]) + A["a0"]) / (by_chance + A["a0"] / suggested) * snapshot.recent_papers

    def square(values: Floats) -> Floats:
        tensor = np.zeros((*pool.shape, pool.shape[1]))
        tensor[:, rows, columns] = tensor[:, columns, rows] = (values * (one != other))[pair_of]
        return tensor

    return _Pools(
        pool,
        square(1.0 * ((ever > 0) & (lifts[0] / snapshot.recent_papers > A["coh"]))),
        square(recent),
        square(earlier * snapshot.recent_papers / max(snapshot.earlier_papers, 1)),
        square(snapshot.topic_rates[one] * snapshot.topic_rates[other] * lifts[0]),
        square(rates[one] * rates[other] * lifts[1]),
    )


def _neighbours(context: Context, topics: Cases, rates: Floats) -> Integers:
    """The topics expected to rise most, each followed by its closest rising neighbours, or else by itself."""
    snapshot = context.snapshot
    usable = (topics.recent > 0) & (topics.recent <= A["cap"] * snapshot.recent_papers)
    units = topics.units[usable]
    rise = np.zeros(len(rates))
    rise[units] = rates[units] * snapshot.recent_papers / (np.maximum(topics.recent, topics.stationary_rate * snapshot.recent_papers)[usable] + 1)
    if A["g"]:
        rise[units] = rates[units] / snapshot.topic_rates[units]
    seeds = units[np.argsort(-settled(rise[units]), kind="stable")[: A["seeds"]]]
    weights = snapshot.fading(A["simh"])
    shared, papers = context.network(weights)[seeds].tocoo(), snapshot.history.topic_years @ weights
    if A["cos"]:
        merit = context.closeness(seeds[shared.row], shared.col)[1]
    else:
        merit = shared.data**2 / (shared.data + 1) / papers[shared.col] ** A["alpha"]
    merit = settled(merit * rise[shared.col] ** A["gam"])
    order = np.lexsort((shared.col, -merit, shared.row))
    seed, neighbour = shared.row[order], shared.col[order]
    place = np.arange(len(seed)) - np.searchsorted(seed, seed) + 1
    taken = (place < A["pool"]) & (merit[order] > 0)
    pool = np.repeat(seeds[:, None], A["pool"], axis=1).astype(np.int64)
    pool[seed[taken], place[taken]] = neighbour[taken]
    return pool


def _grow(pools: _Pools, fewest_papers: int) -> tuple[Integers, Floats]:
    """Add to each seed, one at a time, the related topic that gives the best prospect. Every stage is a candidate.

    Returns their topics, and their recent, stationary and expected papers as sums over pairs.
    """
    measures = np.stack([pools.related, pools.recent, pools.earlier, pools.stationary, pools.expected])
    seeds = np.arange(len(pools.topics))
    free, alive = pools.topics != pools.topics[:, :1], np.ones(len(seeds), bool)
    members = np.full((len(seeds), A["hi"]), NO_TOPIC)
    members[:, 0] = pools.topics[:, 0]
    gains, sums = measures[:, :, 0].copy(), np.zeros((len(measures), len(seeds)))
    found, totals = [], []
    for size in range(2, A["hi"] + 1):
        _, recent, earlier, stationary, expected = sums[:, :, None] + gains
        needed = np.maximum(np.maximum(earlier, stationary * A["stat"]), fewest_papers * min(1, size / A["hi"] * A["slack"]))
        prospect = (expected + 1) / (np.maximum(recent, needed) + 1) * np.minimum((recent + 1) / (needed + 1), 1) ** A.get("pen", 1)
        allowed = free & (gains[0] >= A.get("rel", 0.5) * (size - 1))
        best = np.where(allowed, settled(prospect), -1).argmax(axis=1)
        alive &= allowed[seeds, best]
        members[:, size - 1], free[seeds, best] = pools.topics[seeds, best], False
        sums += gains[:, seeds, best]
        gains += measures[:, seeds, best]
        if size >= A["lo"]:
            viable = alive & (sums[1] >= fewest_papers)
            found.append(members[viable])
            totals.append(sums[[1, 3, 4]][:, viable])
    return np.vstack(found), np.hstack(totals)


def _cases(
    snapshot: Snapshot, members: Integers, counts: Floats, stationary: Floats, expected: Floats, rates: Floats
) -> Cases:
    exposure, present = snapshot.pair_exposure, members != NO_TOPIC
    total, recent = counts @ snapshot.so_far, counts @ snapshot.recent

    def over_pairs(shares: Floats) -> Floats:
        own = shares[members].T * present.T
        return np.asarray((own.sum(axis=-2) ** 2 - (own**2).sum(axis=-2)).T / 2)

    by_chance = over_pairs(snapshot.topic_shares) * exposure
    trends = {
        "topics' rise": np.log(over_pairs(rates) / over_pairs(snapshot.topic_rates)),
        "surprise": log_ratio(recent, expected, 1),
    }
    for half_life in HALF_LIVES:
        weights = snapshot.fading(half_life)
        trends[f"trend {half_life}"] = trend(counts, exposure, weights, snapshot.so_far, 3)
        trends[f"trend beyond its topics' {half_life}"] = trend(counts, by_chance, weights, snapshot.so_far, 10)
    steady = {
        "papers": np.log(total),
        "size": np.log(present.sum(axis=1)),
        "lift": log_ratio(total, by_chance @ snapshot.so_far, 1),
    }
    return Cases.of(
        snapshot,
        members,
        counts,
        factor=1.0,
        exposure=exposure,
        stationary_rate=stationary / snapshot.recent_papers,
        trend_rate=expected / snapshot.recent_papers,
        steady=steady,
        trends=trends,
    )


def growth_at(cases: Cases, rates: Floats) -> Floats:
    """The growth that each area will show if it takes this share of the papers ahead."""
    snapshot = cases.snapshot
    unchanged = cases.recent * snapshot.expected_papers / snapshot.recent_papers
    return settled((rates * snapshot.expected_papers + 1) / (unchanged + 1))


def choose_distinct(snapshot: Snapshot, areas: list[Integers], scores: Floats) -> Integers:
    """The places of the best areas, passing over any that shares too many topics or recent papers with a better."""
    history, settings = snapshot.history, snapshot.settings
    recent = history.corpus.tags_in(snapshot.year - settings.horizon + 1, snapshot.year)[:, history.topics]
    papers = [own for batch in papers_in_areas(areas, recent.T.tocsr()) for own in rows_as_sets(batch)]
    chosen: dict[int, tuple[set[int], set[int]]] = {}
    for place in np.argsort(-scores, kind="stable").tolist():
        topics, own = set(areas[place].tolist()), set(papers[place].tolist())
        if all(
            len(topics & others) <= A["jac"] * len(topics | others)
            and len(own & theirs) <= A["ov"] * min(len(own), len(theirs))
            for others, theirs in chosen.values()
        ):
            chosen[place] = topics, own
            if len(chosen) == settings.areas:
                break
    return np.fromiter(chosen, np.intp)
