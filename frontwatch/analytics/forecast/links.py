"""What is known of each link at the end of a year."""

from __future__ import annotations

import numpy as np

from frontwatch.analytics.forecast.context import Context
from frontwatch.analytics.forecast.growth import Cases, sample_of
from frontwatch.analytics.forecast.history import FLOOR, SPAN, log_ratio, trend
from frontwatch.analytics.forecast.topics import DOUBLING, HALF_LIVES


def link_cases(context: Context, topics: Cases, most: int) -> Cases:
    """The links with `FLOOR` papers in the last `SPAN` years, or a sample of `most` of them."""
    snapshot = context.snapshot
    history, exposure = snapshot.history, snapshot.pair_exposure
    units = np.flatnonzero(history.link_years @ snapshot.window(SPAN) >= FLOOR)
    units = units[sample_of(len(units), snapshot, most)]
    one, other, counts = history.source[units], history.target[units], history.link_years[units].toarray()
    total, whole = counts @ snapshot.so_far, exposure @ snapshot.so_far
    independent = snapshot.topic_rates[one] * snapshot.topic_rates[other]
    lift, (suggested, cosine) = np.log(total / whole / independent), context.closeness(one, other)
    steady = {
        "papers": np.log(total),
        "rarity": 1 / total,
        "lift": lift,
        "doubtful lift": lift / total**0.5,
        "very doubtful lift": lift / total,
        "smaller topic": np.log(np.minimum(snapshot.topic_papers[one], snapshot.topic_papers[other])),
        "cosine": cosine,
        "doubtful cosine": cosine / total**0.5,
        "doubt": 1 / total**0.5,
        "suggested lift": log_ratio(independent * whole * suggested, total, 1) / total**0.5,
    }
    by_chance = snapshot.topic_shares[one] * snapshot.topic_shares[other] * exposure
    trends = {}
    for half_life in HALF_LIVES:
        weights = snapshot.fading(half_life)
        trends[f"trend {half_life}"] = trend(counts, exposure, weights, snapshot.so_far, 3)
        trends[f"trend beyond its topics' {half_life}"] = trend(counts, by_chance, weights, snapshot.so_far, 10)
    ends = np.searchsorted(topics.units, one), np.searchsorted(topics.units, other)
    for place, column in enumerate(topics.trends.T):
        trends[f"topics {place}"] = column[ends[0]] + column[ends[1]]
    rise = np.log(topics.trend_rate / topics.stationary_rate)
    trends["faster topic"] = np.maximum(rise[ends[0]], rise[ends[1]])
    stationary_rate = (total + 1) / (whole + 1 / independent)
    return Cases.of(
        snapshot,
        units,
        counts,
        factor=DOUBLING,
        exposure=exposure,
        stationary_rate=stationary_rate,
        trend_rate=stationary_rate * np.exp((rise[ends[0]] + rise[ends[1]] + trends["trend 2.0"]) / 2),
        steady=steady,
        trends=trends,
    )
