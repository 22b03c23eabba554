"""What is known of each topic at the end of a year."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from frontwatch.analytics.forecast.growth import Cases
from frontwatch.analytics.forecast.history import FLOOR, SPAN, Snapshot, log_ratio, trend
from frontwatch.analytics.topic_corpus import Floats, Integers, rows_of

DOUBLING = 2.0
HALF_LIVES = (0.7, 2.0, 5.0)


def topic_cases(snapshot: Snapshot) -> Cases:
    """The topics with `FLOOR` papers in the last `SPAN` years."""
    history, exposure = snapshot.history, snapshot.topic_exposure
    units = np.flatnonzero(history.topic_years @ snapshot.window(SPAN) >= FLOOR)
    counts, rates = history.topic_years[units], snapshot.topic_rates[units]
    trends = {
        f"trend {half_life} {shrinkage}": trend(counts, exposure, snapshot.fading(half_life), snapshot.so_far, shrinkage)
        for half_life in HALF_LIVES
        for shrinkage in (2, 10)
    }
    trends["acceleration"] = trend(counts, exposure, snapshot.fading(0.7), snapshot.fading(2), 6)
    expected, decade = np.outer(rates, exposure), snapshot.window(10)
    trends["volatility"] = log_ratio((counts - expected) ** 2 / (expected + 1e-9) @ decade, decade.sum(), 10)
    trends |= _company(snapshot, history.topics[units], trends["trend 2.0 2"])
    total = snapshot.topic_papers[units]
    return Cases.of(
        snapshot,
        units,
        counts,
        factor=DOUBLING,
        exposure=exposure,
        stationary_rate=rates,
        trend_rate=rates * np.exp(trends["trend 2.0 2"]),
        steady={"papers": np.log(total), "rarity": 1 / total},
        trends=trends,
    )


def _company(snapshot: Snapshot, topics: Integers, rise: Floats) -> dict[str, Floats]:
    """Who writes a topic's recent papers, where, and with which other topics."""
    corpus = snapshot.history.corpus
    span = corpus.span(snapshot.year - snapshot.settings.horizon + 1, snapshot.year)
    tags = rows_of(corpus.tags, span)[:, topics].astype(float)
    papers_of_topics, authors = tags.T.tocsr(), rows_of(corpus.authors, span).astype(float)
    papers = np.diff(papers_of_topics.indptr)
    known = rows_of(corpus.authors, slice(0, span.stop))
    output = np.bincount(known.indices, minlength=known.shape[1])
    before = np.bincount(rows_of(corpus.authors, slice(0, span.start)).indices, minlength=known.shape[1])
    years = corpus.years[span]

    def mean(M, x):
        d = np.diff(M.indptr)
        return np.where(d > 0, M @ x / np.maximum(d, 1), np.nan)

    nb = mean(tags, rise)
    ap = np.nan_to_num(nb - np.nanmean(nb)) if len(topics) and tags.nnz else np.zeros(len(nb))
    team = np.diff(authors.indptr)
    sig = {
        "refage": np.log1p(np.maximum(years - corpus.reference_years[span], 0)),
        "newcomers": mean(authors, before == 0),
        "prominence": mean(authors, np.log1p(output)),
        "team": np.log1p(team),
        "cited": np.log1p(np.bincount(rows_of(corpus.citations, span).indices, minlength=span.stop)[span]),
        "neighbours": nb,
        "authtr": (authors @ (authors.T @ ap) - ap * team) / (authors @ authors.sum(0) - team + 2),
        "tagsper": np.log1p(np.diff(tags.indptr)),
    }
    out = {}
    for k, v in sig.items():
        v = v * 1.0
        for y in np.unique(years):
            ok = (years == y) & ~np.isnan(v)
            if ok.any():
                v[ok] = (v[ok] - v[ok].mean()) / (v[ok].std() + 1e-9)
        out[k] = papers_of_topics @ np.nan_to_num(v) / (papers + 5)
    TA = papers_of_topics @ authors
    out["aspread"] = log_ratio(np.diff(TA.indptr), TA.sum(1), 3)
    V = sparse.csr_array((np.ones(len(years)), (np.arange(len(years)), corpus.venues[span] + 1)))
    TV = papers_of_topics @ V
    out["vspread"] = log_ratio(np.diff(TV.indptr), (1 - np.exp(-np.outer(papers, V.mean(0)))).sum(1), 1)
    return out
