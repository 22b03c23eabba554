"""Papers a year for every topic and pair of topics, and what could be seen of them at the end of a year."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from frontwatch.analytics.area_measures import papers_in_areas
from frontwatch.analytics.forecast.settings import ForecastSettings
from frontwatch.analytics.topic_corpus import Floats, Integers, TopicCorpus

# A topic or link with fewer papers than this is an accident, and is not forecast.
FLOOR = 3
SPAN = 5
# Older years are pooled with the oldest of these, so that one stray date costs nothing.
_MOST_YEARS = 60


@dataclass(frozen=True, eq=False)
class History:
    """Counts by year for the topics that reach `FLOOR` papers. They are renumbered by their place in `topics`.

    `tags` and `pairs` count what all of a year's papers carry. Rates are measured against them, so that
    a change in how many keywords papers have does not pass for a trend.
    """

    corpus: TopicCorpus
    years: Integers
    papers: Floats
    tags: Floats
    pairs: Floats
    topics: Integers
    topic_years: Floats
    source: Integers
    target: Integers
    link_years: sparse.csr_array

    @classmethod
    def of(cls, corpus: TopicCorpus, last_year: int) -> History:
        """The history up to `last_year`, on which later papers and their topics have no effect."""
        corpus = corpus.until(last_year)
        years = np.arange(max(corpus.first_year, last_year - _MOST_YEARS + 1), last_year + 1)
        column = np.maximum(corpus.years - years[0], 0)
        sizes = np.diff(corpus.tags.indptr).astype(float)
        topics = np.flatnonzero(np.bincount(corpus.tags.indices, minlength=corpus.topic_count) >= FLOOR)
        tags = corpus.tags[:, topics]
        bounds = np.searchsorted(column, np.arange(len(years) + 1))
        keys, counts, topic_years = [], [], np.zeros((len(topics), len(years)))
        for place in range(len(years)):
            rows = tags[bounds[place] : bounds[place + 1]]
            network = (rows.T.tocsr() @ rows).tocoo()
            above = network.row < network.col
            keys.append(network.row[above].astype(np.int64) * len(topics) + network.col[above])
            counts.append(network.data[above])
            topic_years[:, place] = np.bincount(rows.indices, minlength=len(topics))
        distinct, link = np.unique(np.concatenate(keys), return_inverse=True)
        link_years = sparse.csc_array(
            (np.concatenate(counts).astype(float), link, np.cumsum([0, *map(len, keys)])),
            (len(distinct), len(years)),
        ).tocsr()
        papers, tag_totals, pair_totals = (
            np.bincount(column, weights, len(years))
            for weights in (np.ones(len(sizes)), sizes, sizes * (sizes - 1) / 2)
        )
        source, target = np.divmod(distinct, max(len(topics), 1))
        return cls(
            corpus, years, papers, tag_totals, pair_totals, topics, topic_years, source, target, link_years
        )

    @cached_property
    def _keys(self) -> Integers:
        return np.append(self.source * len(self.topics) + self.target, np.iinfo(np.int64).max)

    def shared_papers(self, one: Integers, other: Integers, weights: Floats) -> Floats:
        """The papers with both topics of each pair, summed over the years by each column of `weights`."""
        keys = np.minimum(one, other).astype(np.int64) * len(self.topics) + np.maximum(one, other)
        places = np.searchsorted(self._keys, keys)
        linked = self._keys[places] == keys
        shared = np.zeros((*keys.shape, *weights.shape[1:]))
        shared[linked] = self.link_years[places[linked]] @ weights
        return shared

    @cached_property
    def columns(self) -> Integers:
        """The place of each paper's year in `years`."""
        return np.maximum(self.corpus.years - self.years[0], 0)

    @cached_property
    def papers_of_topics(self) -> sparse.csr_array:
        return self.corpus.papers_of_topics[self.topics]

    def area_years(self, areas: Sequence[Integers]) -> Floats:
        """Areas x years: the papers with two or more of an area's topics."""
        counts = [np.zeros((0, len(self.years)))]
        for papers in papers_in_areas(areas, self.papers_of_topics):
            shape = (papers.shape[0], len(self.years))
            counts.append(sparse.csr_array((papers.data, self.columns[papers.indices], papers.indptr), shape).toarray())
        return np.vstack(counts)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The end of one year. Each weighting of the history's years that it offers gives later years nothing."""

    history: History
    year: int
    settings: ForecastSettings

    @cached_property
    def age(self) -> Integers:
        return self.year - self.history.years

    def window(self, length: int, skip: int = 0) -> Floats:
        """Ones on `length` years, the latest of which is `skip` years ago."""
        return ((self.age >= skip) & (self.age < skip + length)).astype(float)

    def fading(self, half_life: float) -> Floats:
        """Weights that halve with every `half_life` years of age."""
        return np.where(self.age >= 0, 0.5 ** (np.abs(self.age) / half_life), 0.0)

    @cached_property
    def so_far(self) -> Floats:
        return self.fading(np.inf)

    @cached_property
    def recent(self) -> Floats:
        return self.window(self.settings.horizon)

    @cached_property
    def earlier(self) -> Floats:
        return self.window(self.settings.horizon, skip=self.settings.horizon)

    @cached_property
    def future(self) -> slice:
        """The years of the outcome that the history has, for scoring and training only."""
        start = self.year + 1 - int(self.history.years[0])
        return slice(start, start + self.settings.horizon)

    @cached_property
    def recent_papers(self) -> float:
        return float(self.recent @ self.history.papers)

    @cached_property
    def earlier_papers(self) -> float:
        return float(self.earlier @ self.history.papers)

    @cached_property
    def expected_papers(self) -> float:
        """The size of the corpus in the years ahead, if its growth goes on but slows."""
        if self.age[0] + 1 < 2 * self.settings.horizon or not self.earlier_papers:
            return self.recent_papers
        return self.recent_papers * min(max(self.recent_papers / self.earlier_papers, 0.7), 2) ** 0.7

    @cached_property
    def topic_exposure(self) -> Floats:
        """Each year's tags, in units of the tags on a recent paper."""
        return self._per_recent_paper(self.history.tags)

    @cached_property
    def pair_exposure(self) -> Floats:
        """Each year's pairs of tags, in units of the pairs on a recent paper."""
        return self._per_recent_paper(self.history.pairs)

    @cached_property
    def topic_papers(self) -> Floats:
        return self.history.topic_years @ self.so_far

    @cached_property
    def topic_rates(self) -> Floats:
        """Each topic's share of papers over the whole history."""
        return self.topic_papers / (self.so_far @ self.topic_exposure)

    @cached_property
    def topic_shares(self) -> Floats:
        """Topics x years: each topic's share of each year's papers."""
        return self.history.topic_years / np.maximum(self.topic_exposure, 1e-9)

    @cached_property
    def recent_span(self) -> slice:
        return self.history.corpus.span(self.year - self.settings.horizon + 1, self.year)

    def growth(self, counts: Floats | Integers) -> Floats:
        """From papers in each year: the recent share over the one before, with a paper added to each side."""
        scale = self.recent_papers / max(self.earlier_papers, 1)
        return np.asarray((counts @ self.recent + 1) / (counts @ self.earlier * scale + 1))

    def generator(self, purpose: int) -> np.random.Generator:
        """Random numbers that depend on nothing but the seed, the year and what they are for."""
        return np.random.default_rng([self.settings.seed, abs(self.year), purpose])

    def _per_recent_paper(self, totals: Floats) -> Floats:
        return totals * (self.recent_papers / max(float(self.recent @ totals), 1.0))


def log_ratio(observed: Floats, expected: Floats, shrinkage: float) -> Floats:
    """The log of observed over expected, drawn toward zero as if `shrinkage` more papers had been as expected."""
    return np.asarray(np.log((observed + shrinkage) / (expected + shrinkage)))


def trend(counts: Floats, exposure: Floats, weights: Floats, so_far: Floats, shrinkage: float) -> Floats:
    """How far the weighted years' papers exceed what the rate over `so_far` gives their `exposure`."""
    expected = counts @ so_far * (exposure @ weights) / np.maximum(exposure @ so_far, 1e-12)
    return log_ratio(counts @ weights, expected, shrinkage)
