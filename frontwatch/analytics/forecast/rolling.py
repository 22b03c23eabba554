"""Forecasts made year after year, each with only what was known then, and scored on what followed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from frontwatch.analytics.area_measures import geometric_mean, growth
from frontwatch.analytics.area_nulls import null_areas
from frontwatch.analytics.augur.methods import find_areas
from frontwatch.analytics.augur.settings import AugurSettings
from frontwatch.analytics.forecast import track_record as tasks
from frontwatch.analytics.forecast.areas import area_cases, choose_distinct, growth_at, topic_sets
from frontwatch.analytics.forecast.context import Context
from frontwatch.analytics.forecast.growth import MOST_CASES, Cases, GrowthModel, stationary_null
from frontwatch.analytics.forecast.history import SPAN, History, Snapshot
from frontwatch.analytics.forecast.links import link_cases
from frontwatch.analytics.forecast.meetings import Strangers, likely_strangers, meeting_odds, sampled_strangers
from frontwatch.analytics.forecast.settings import ForecastSettings
from frontwatch.analytics.forecast.topics import topic_cases
from frontwatch.analytics.forecast.track_record import Trial, area_under_curve
from frontwatch.analytics.topic_corpus import Floats, Integers
from frontwatch.executor import run_each


@dataclass(frozen=True, eq=False)
class Year:
    """What there is to forecast at the end of a year. `chosen` are the places of the areas that are shown."""

    topics: Cases
    links: Cases
    areas: Cases
    chosen: Integers
    strangers: Strangers | None


@dataclass(frozen=True, eq=False)
class Years:
    """The cases of each year, from which the model of any of them can be had."""

    by_year: Mapping[int, Year]

    @classmethod
    def of(
        cls, history: History, years: Sequence[int], settings: ForecastSettings, executor: Executor | None
    ) -> Years:
        """The cases of these years, and of those that their forecasts learn from."""
        snapshots = usable_snapshots(history, range(min(years) - settings.memory, max(years) + 1), settings)
        found = run_each(executor, topic_cases, snapshots, "Following topics")
        topics = {cases.snapshot.year: cases for cases in found}
        models = [(cases, GrowthModel.at(year, topics)) for year, cases in topics.items()]
        searched = run_each(executor, partial(_year, min_papers=0), models, "Searching for areas")
        return cls(dict(zip(topics, searched, strict=True)))

    def model(self, task: str, year: int, *, time_blind: bool = False) -> GrowthModel:
        """The model of "topics", "links" or "areas" at the end of `year`."""
        return GrowthModel.at(year, {each: getattr(cases, task) for each, cases in self.by_year.items()}, time_blind)

    def meeting_odds(self, pairs: Strangers, year: int, *, time_blind: bool = False) -> Floats:
        samples = {each: cases.strangers for each, cases in self.by_year.items() if cases.strangers}
        return meeting_odds(pairs, self.by_year[year].topics.snapshot, samples, time_blind=time_blind)

    def likely_meetings(self, year: int) -> tuple[Strangers, Floats]:
        """The pairs most likely to meet after `year`, among others, with their log-odds."""
        topics = self.by_year[year].topics
        pairs = likely_strangers(Context(topics.snapshot), topics, self.model("topics", year).rates(topics))
        return pairs, self.meeting_odds(pairs, year)

    def trials(self, year: int) -> list[Trial]:
        """The year's forecasts of all four tasks, scored."""
        cases = self.by_year[year]
        shown = cases.areas[cases.chosen]
        areas = _area_trial(shown.snapshot, topic_sets(shown.units))
        return [
            Trial(*areas, self.model("areas", year).chances(shown), shown.grew()),
            self._growth_trial(tasks.TOPICS, "topics", year),
            self._growth_trial(tasks.LINKS, "links", year),
            self._meeting_trial(year),
        ]

    def _growth_trial(self, task: str, units: str, year: int) -> Trial:
        cases: Cases = getattr(self.by_year[year], units)
        grew, stated = cases.grew(), self.model(units, year).chances(cases)
        nulls = {
            "stationary": stationary_null(cases),
            "time-blind": self.model(units, year, time_blind=True).chances(cases),
            "recent-growth": cases.recent_growth,
            "preferential-attachment": cases.total,
        }
        scores = {name: area_under_curve(grew, scores) for name, scores in nulls.items()}
        return Trial(task, tasks.AUC, year, area_under_curve(grew, stated), scores, stated, grew)

    def _meeting_trial(self, year: int) -> Trial:
        pairs = self.by_year[year].strangers
        assert pairs is not None
        nulls = {
            "preferential-attachment": pairs.attachment,
            "stationary": pairs.stationary_odds,
            "time-blind": self.meeting_odds(pairs, year, time_blind=True),
        }
        scores = {name: area_under_curve(pairs.met, scores) for name, scores in nulls.items()}
        return Trial(tasks.MEETINGS, tasks.AUC, year, area_under_curve(pairs.met, self.meeting_odds(pairs, year)), scores)


def usable_snapshots(history: History, years: range, settings: ForecastSettings) -> list[Snapshot]:
    """The ends of those years that have recent papers with topics, and two years or more behind them."""
    snapshots = (Snapshot(history, year, settings) for year in years if year > history.years[0])
    return [snapshot for snapshot in snapshots if snapshot.recent @ history.pairs > 0]


def track_years(history: History, settings: ForecastSettings) -> list[int]:
    """The latest years that had `SPAN` years of papers behind them and whose whole outcome is known."""
    last = int(history.years[-1]) - settings.horizon
    years = range(max(last - settings.track_years + 1, int(history.years[0]) + SPAN - 1), last + 1)
    return [each.year for each in usable_snapshots(history, years, settings) if history.papers[each.future].any()]


def published_trial(snapshot: Snapshot, method: str, augur: AugurSettings) -> Trial:
    """The forecast of one of the published methods, scored."""
    history = snapshot.history
    areas = find_areas(history.corpus, snapshot.year, method, augur).topics[: snapshot.settings.areas]
    return Trial(*_area_trial(snapshot, areas, renumber=False))


def _year(lesson: tuple[Cases, GrowthModel], min_papers: int) -> Year:
    topics, model = lesson
    snapshot = topics.snapshot
    context, rates = Context(snapshot), model.rates(topics)
    areas = area_cases(context, topics, rates)
    chosen = choose_distinct(snapshot, topic_sets(areas.units), growth_at(areas, areas.trend_rate))
    known = snapshot.year + snapshot.settings.horizon <= snapshot.history.years[-1]
    latest = snapshot.year == snapshot.history.years[-1]
    links = link_cases(context, topics, 100_000 if latest else MOST_CASES)
    return Year(topics, links, areas, chosen, sampled_strangers(context, topics, rates) if known else None)


def _area_trial(snapshot: Snapshot, areas: list[Integers], renumber: bool = True):
    history, settings = snapshot.history, snapshot.settings
    if renumber:
        areas = [history.topics[area] for area in areas]
    nulls = null_areas(
        history.corpus, snapshot.year, areas, count=settings.areas, horizon=settings.horizon, seed=settings.seed
    )

    def score(areas: list[Integers]) -> float:
        return geometric_mean(growth(history.corpus, areas, snapshot.year, settings.horizon))

    return tasks.AREAS, tasks.GROWTH, snapshot.year, score(areas), {name: score(each) for name, each in nulls.items()}
