"""The default forecast of any year, with chances that the corpus's own past has corrected."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import expit

from frontwatch.analytics.corpus import Corpus
from frontwatch.analytics.forecast.choice import Choice
from frontwatch.analytics.forecast.model import Model, shipped_model
from frontwatch.analytics.forecast.phrases import Phrases
from frontwatch.analytics.forecast.window import PERIOD, Window, steady_source
from frontwatch.analytics.rolling import FEWEST_PAPERS, AreaList, Forecast, outcomes, periods
from frontwatch.analytics.skill import FIRST
from frontwatch.errors import NotEnoughDataError
from frontwatch.executor import run_each
from frontwatch.kernels.arrays import Floats
from frontwatch.text import mentions as use

METHOD = "auto"
# Chances are corrected by the lists of this many years, the latest whose outcome is known.
MEMORY = 6
# The spread of corrections between fields, in log odds; and what an entry counts for, since lists overlap.
_SPREAD, _WEIGHT = 0.5, 0.5
# At the top of its lists, on fields that it has not seen, the model is too shy by this slope and shift.
_SLOPE, _SHIFT = 1.2, 0.15


@dataclass(frozen=True, eq=False, kw_only=True)
class PhraseAreas(AreaList):
    """A paper is an area's if it has one of the `variants` of its phrase in `source`."""

    phrases: Phrases
    variants: Sequence[Sequence[int]]
    source: int

    def papers(self, first: int, last: int) -> sparse.csr_array:
        return self._papers[:, self.phrases.corpus.span(first, last)].T.tocsr()

    @cached_property
    def _papers(self) -> sparse.csr_array:
        return self.phrases.mentions.papers_of(self.variants, self.source)

    def volume(self, first: int, last: int) -> float:
        return float(self.phrases.mentions.volumes(self.source, self.phrases.corpus.span(first, last)).sum())


@dataclass(frozen=True, eq=False)
class Lists:
    """What is kept of a year's choice. Each entry is the variants of a phrase."""

    areas: list[list[int]]
    log_odds: Floats
    is_strong: list[bool]
    nulls: dict[str, list[list[int]]]


class PhraseForecaster:
    """What it says of a year rests on the papers up to that year alone."""

    def __init__(self, phrases: Phrases, areas: int, model: Model | None = None) -> None:
        self.phrases, self._count, self.model = phrases, max(areas, FIRST), model or shipped_model()
        self.lists: dict[int, Lists] = {}
        self._names: dict[int, list[str]] = {}
        # What became of each year's first ten. Only a year that has seen the outcome may look.
        self._emerged: dict[int, pl.Series] = {}

    def can_forecast(self, year: int) -> bool:
        corpus = self.phrases.corpus
        return year - corpus.first_year + 1 >= 2 * PERIOD and all(
            corpus.paper_count(*period) >= FEWEST_PAPERS for period in periods(year)[:2]
        )

    def window(self, year: int) -> Window:
        if not self.can_forecast(year):
            raise NotEnoughDataError(_too_little(self.phrases.corpus, year))
        return Window(self.phrases.corpus, self.phrases.mentions, year)

    def choice(self, year: int) -> Choice:
        return Choice(self.window(year), self.model)

    def memory(self, *years: int) -> list[int]:
        """The years whose lists correct the chances of these."""
        pasts = {year - PERIOD - back for year in years for back in range(MEMORY)}
        return sorted(filter(self.can_forecast, pasts))

    def prepare(
        self, years: Sequence[int], executor: Executor | None = None, also: Iterable[int] = ()
    ) -> None:
        """Make and name the lists of these years, and make those that the chances of `also` rest on.

        Names need the store's abstracts, which a job on a cluster cannot reach.
        """
        missing = sorted({*years, *self.memory(*years, *also)} - set(self.lists))
        lists = run_each(executor, self._lists, missing, "Forecasting past years")
        for year, made in zip(missing, lists, strict=True):
            self.lists[year], firsts = made, self._areas(year, made.areas[:FIRST])
            self._emerged[year] = outcomes(firsts, year, self.phrases.corpus.last_year)["emerged"]
        areas = [(area, year) for year in years for area in self.lists[year].areas]
        names = iter(self.phrases.names([area for area, _ in areas], [year for _, year in areas]))
        self._names |= {year: list(islice(names, len(self.lists[year].areas))) for year in years}

    def _lists(self, year: int) -> Lists:
        choice = self.choice(year)
        rows = choice.areas(self._count)
        return Lists(
            choice.variants(rows),
            choice.log_odds[rows],
            choice.is_beyond_chance[rows].tolist(),
            {name: choice.variants(each) for name, each in choice.nulls(self._count).items()},
        )

    def correction(self, year: int) -> float:
        """By how much, in log odds, the model's past lists here were too shy or too bold."""
        stated, came_true = [np.zeros(0)], [np.zeros(0)]
        for past in self.memory(year):
            emerged = self._emerged[past]
            stated.append(self.lists[past].log_odds[:FIRST][emerged.is_not_null().to_numpy()])
            came_true.append(emerged.drop_nulls().to_numpy())
        return likeliest_shift(_SLOPE * np.concatenate(stated) + _SHIFT, np.concatenate(came_true))

    def __call__(self, year: int) -> Iterator[Forecast | str]:
        if not self.can_forecast(year):
            yield f"{METHOD} is left out of {year}. {_too_little(self.phrases.corpus, year)}"
            return
        if year not in self._names:
            self.prepare([year])
        lists = self.lists[year]
        table = pl.DataFrame(
            {
                "name": self._names[year],
                "tier": list(map(tier, lists.is_strong)),
                "probability": chances_of(lists.log_odds, self.correction(year)),
            },
            {"name": str, "tier": str, "probability": float},
        )
        nulls = {name: self._areas(year, entries) for name, entries in lists.nulls.items()}
        yield Forecast(METHOD, self._areas(year, lists.areas, table), nulls)

    def _areas(self, year: int, variants: list[list[int]], table: pl.DataFrame | None = None) -> PhraseAreas:
        """They are scored on the parts of the records that stayed comparable in the years ahead too."""
        corpus = self.phrases.corpus
        known = periods(year)[: 3 if year + PERIOD <= corpus.last_year else 2]
        source = steady_source(corpus, self.phrases.mentions, known)
        places = pl.lit(", ".join(use.place_names(source))).alias("counted_in")
        table = pl.DataFrame() if table is None else table.with_columns(places)
        # A chance rise falls back, so a list that avoids those would win on growth with no foresight at all.
        scores = {"growth": np.nan}
        return PhraseAreas(table=table, scores=scores, phrases=self.phrases, variants=variants, source=source)


def tier(is_beyond_chance: bool) -> str:
    return "strong" if is_beyond_chance else "possible"


def chances_of(log_odds: Floats, correction: float) -> Floats:
    """The chances that are stated, from the model's log odds and a corpus's correction."""
    return np.asarray(expit(_SLOPE * log_odds + (_SHIFT + correction)).round(4))


def likeliest_shift(log_odds: Floats, came_true: Floats) -> float:
    """The likeliest shift of all log odds, under a normal prior around none.

    >>> likeliest_shift(np.zeros(60), np.arange(60) < 15), likeliest_shift(np.zeros(0), np.zeros(0))
    (-0.67, 0.0)
    """
    shifts = np.arange(-300, 301) / 100
    odds = log_odds + shifts[:, None]
    fit = (odds * came_true - np.logaddexp(0, odds)).sum(axis=1)
    return float(shifts[np.argmax(_WEIGHT * fit - (shifts / _SPREAD) ** 2 / 2)])


def _too_little(corpus: Corpus, year: int) -> str:
    (first, middle), (next_year, _) = earlier, recent = periods(year)[:2]
    return (
        f"A forecast needs six years of papers, {first} to {year}, with {FEWEST_PAPERS} in each half. "
        f"This corpus begins in {corpus.first_year}, with {corpus.paper_count(*earlier):,} papers in "
        f"{first}-{middle} and {corpus.paper_count(*recent):,} in {next_year}-{year}. "
        "Load more years, or choose a later --year."
    )
