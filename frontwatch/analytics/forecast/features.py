"""What the model is told of a risen phrase: its counts, its company and who writes on it."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise

import numpy as np

from frontwatch.analytics.forecast.clumps import Clumps
from frontwatch.analytics.forecast.window import PERIOD, Window, surprise
from frontwatch.kernels.arrays import Floats, Integers, Mask, rows_of
from frontwatch.kernels.matrices import row_of_entries
from frontwatch.text import mentions as use
from frontwatch.text.mentions import count, having

Features = dict[str, Floats]
Counts = Floats | Integers
# A phrase's company is read from this many papers at most, taken evenly.
_MOST_PAPERS = 100_000
_BITS = 20


class Evidence:
    """Some phrases of a window, with what is known of each. The candidates among them come first."""

    def __init__(self, window: Window, phrases: Integers) -> None:
        self.window, self.phrases = window, phrases
        self.terms = window.mentions.terms.gather(phrases)
        self.uses = window.uses(phrases)
        self.papers = having(self.uses, window.source).T.tocsr()
        self.recent, self.expected = window.recent[phrases], window.expected[phrases]
        self.clumps = Clumps(window, self.papers)

    def recently(self, bits: int) -> Integers:
        return count(rows_of(self.uses, self.window.recent_rows), bits)

    @cached_property
    def features(self) -> Features:
        """A column for each feature. Its name is what the model's file knows it by."""
        return self._counts() | self._wording() | self._company() | self.clumps.features() | self._field()

    def _counts(self) -> Features:
        window, recent, expected = self.window, self.recent, self.expected
        papers, volumes = window.yearly[:, self.phrases], np.maximum(window.volumes, 1)
        # Each year's papers, had it the text of all three recent years.
        rates = papers * window.volume / volumes[:, None]
        last, level = rates[-1], np.array([0.1, 0.3, 0.6]) @ rates[PERIOD:]
        bar = np.maximum(2 * (expected + 1), recent)
        return {
            "papers": np.log1p(recent),
            "share": np.log((recent + 1) / max(window.recent_papers, 1)),
            "earlier papers": np.log1p(expected),
            "rise": _ratio(recent, expected, 2),
            "surprise": np.arcsinh(window.rise[self.phrases]),
            "last year's surprise": np.arcsinh(_last_surprise(papers, volumes)),
            "last step": _ratio(last, rates[-2], 3),
            "step before": _ratio(rates[-2], rates[-3], 3),
            "earlier steps": _ratio(rates[PERIOD - 1], rates[0], 3),
            "years above": (rates[PERIOD:] > expected).sum(axis=0),
            "worst year": _ratio(rates[PERIOD:].min(axis=0), expected, 2),
            "last year to best": _ratio(last, rates.max(axis=0), 2),
            "last year to bar": _ratio(last, bar, 1),
            "level to bar": _ratio(level, bar, 1),
            "level to bar, in deviations": np.arcsinh((level - bar) / np.sqrt(level + bar)),
            "level to earlier": _ratio(level, expected, 1),
        }

    def _wording(self) -> Features:
        window, has_abstracts = self.window, bool(self.window.source & use.ABSTRACT)
        years = (rows_of(self.uses, slice(*bounds)) for bounds in pairwise(window.bounds))
        titles = np.array([count(uses, use.TITLE) for uses in years], float)
        sizes = np.maximum(np.diff(window.bounds), 1)
        now, before = titles[PERIOD:].sum(axis=0), titles[:PERIOD].sum(axis=0)
        shares = {"in titles": use.TITLE, "repeated": use.REPEATED, "in openings": use.IN_OPENING}
        return {
            "surprise in titles": np.arcsinh(
                surprise(now, before, sizes[PERIOD:].sum() / sizes[:PERIOD].sum())
            ),
            "last year's surprise in titles": np.arcsinh(_last_surprise(titles, sizes)),
            "has abstracts": np.full(len(now), float(has_abstracts)),
            **{
                name: has_abstracts * self.recently(bits) / (self.recent + 1) for name, bits in shares.items()
            },
        }

    def _company(self) -> Features:
        """How the other phrases of its papers fare outside them. Its companions are those it favours."""
        window, known = self.window, np.flatnonzero(self.window.known)
        step = len(window.sizes) // _MOST_PAPERS + 1
        others = having(window.uses(known, slice(None, None, step)), window.source)
        # One product counts the earlier, the recent and the last year's papers, each in its own bits.
        weights = np.array([1 << _BITS] * PERIOD + [1] * (PERIOD - 1) + [1 + (1 << 2 * _BITS)])
        weights = np.repeat(weights, np.diff(window.bounds))[::step]
        pairs = self.papers[:, ::step].multiply(weights).tocsr() @ others
        row, other = row_of_entries(pairs).astype(np.intp), known[pairs.indices]
        shared, before, last = _unpacked(pairs.data)
        total, total_before, total_last = _unpacked((weights @ others)[pairs.indices])
        # A phrase that is mostly on its papers is a part or a longer form of it.
        company = shared * (shared < 0.8 * total)
        lift = np.maximum(shared, 1) * window.recent_papers / (self.recent[row] * np.maximum(total, 1))
        companions = np.maximum(company - 1, 0) * np.maximum(np.log(lift), 0)
        rise = _ratio(total - shared, (total_before - before) * window.scale, 3)
        lately = _ratio((total_last - last) * window.volume / max(window.volumes[-1], 1), total - shared, 4)

        def mean(values: Floats | Mask, weights: Counts) -> Floats:
            sums = (np.bincount(row, each, len(self.phrases)) for each in (values * weights, weights))
            return np.asarray(next(sums) / (next(sums) + 1))

        each_paper = window.recent[known].sum() / max(window.recent_papers, 1)
        found = {
            "companions' rise": mean(rise, companions),
            "companions' last year": mean(lately, companions),
            "company's rise": mean(rise, company),
            "company's last year": mean(lately, company),
            "surging company": mean(window.rise[other] > 3, company),
            "fading company": mean(window.rise[other] < -2, company),
        }
        return {
            **found,
            **{f"{name}, among candidates": self._standard(values) for name, values in found.items()},
            "cohesion": step
            * np.bincount(row, companions, len(self.phrases))
            / (self.recent * each_paper + 1),
        }

    def _standard(self, values: Floats) -> Floats:
        peers = values[: len(self.window.candidates)]
        return np.asarray((values - np.median(peers)) / (peers.std() + 0.01) if len(peers) else 0 * values)

    def _field(self) -> Features:
        """How fast the whole field moves, and whether what rose in it went on rising."""
        window = self.window
        papers, volumes = window.yearly[:, window.known], np.maximum(window.volumes, 1)
        middle = surprise(
            papers[PERIOD:-1].sum(0),
            papers[:PERIOD].sum(0),
            volumes[PERIOD:-1].sum() / volumes[:PERIOD].sum(),
        )
        last = surprise(papers[-1], papers[:-1].sum(0), volumes[-1] / volumes[:-1].sum())
        found = {
            "field's risers": np.log(
                (window.rise[window.tried] > 3).sum() / (window.tried.sum() + 10) + 0.005
            ),
            "field's momentum": middle @ last / np.sqrt((middle @ middle + 10) * (last @ last + 10)),
            "field's size": np.log1p(window.recent_papers),
            "field's growth": np.log(window.scale),
        }
        return {name: np.full(len(self.phrases), value) for name, value in found.items()}


def _ratio(top: Counts, bottom: Counts, prior: float) -> Floats:
    return np.asarray(np.log((top + prior) / (bottom + prior)))


def _last_surprise(papers: Floats, volumes: Integers) -> Floats:
    """The last year against the other recent ones."""
    return surprise(papers[-1], papers[PERIOD:-1].sum(axis=0), volumes[-1] / volumes[PERIOD:-1].sum())


def _unpacked(counts: Integers) -> list[Integers]:
    return [(counts >> place * _BITS) & ((1 << _BITS) - 1) for place in range(3)]
