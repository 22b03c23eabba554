"""The `forecast` command: what is about to emerge, and how such forecasts have fared on this corpus."""

from __future__ import annotations

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from frontwatch import progress
from frontwatch.analytics import bursts
from frontwatch.analytics.augur import outlook
from frontwatch.analytics.augur.methods import find_areas
from frontwatch.analytics.corpus import Corpus
from frontwatch.analytics.counted_topics import CountedTopics
from frontwatch.analytics.forecast.forecaster import METHOD
from frontwatch.analytics.forecast.outlook import look_ahead
from frontwatch.analytics.forecast.phrases import NO_MEANINGS, Phrases
from frontwatch.analytics.forecast.settings import ForecastSettings
from frontwatch.analytics.forecast.wording import record_in_words, taking_off
from frontwatch.analytics.rolling import Tables
from frontwatch.analytics.years import Period, choose_period, forecast_year
from frontwatch.commands.keywords import with_keywords
from frontwatch.errors import NotEnoughDataError
from frontwatch.executor import open_executor
from frontwatch.phrasing import counted
from frontwatch.result import Result
from frontwatch.steps import forecasts, reuse, runs
from frontwatch.steps.corpus import CorpusReader
from frontwatch.steps.corrected import corrected_areas
from frontwatch.steps.curation import corrections
from frontwatch.steps.kept_settings import remember
from frontwatch.steps.scoped_store import marked, scoped
from frontwatch.steps.scopes import part_of
from frontwatch.steps.topics import known_terms
from frontwatch.steps.watch import follow_areas
from frontwatch.store.base import Store
from frontwatch.store.changes import Change, Replace
from frontwatch.store.schema.forecasts import COLLABORATES_WITH

if TYPE_CHECKING:
    import pandas as pd

_MOST_LINKS = 100_000


@with_keywords(ForecastSettings)
def forecast(store: Store, settings: ForecastSettings) -> Result:
    """Forecast from the end of `year`, by default the last complete one, and write it into the graph.

    It replaces any forecast of the same year and method. Papers after `year` have no effect on it.
    """
    with store.writing():
        reader = CorpusReader(store)
        result = save_forecast(reader, settings)
        remember(reader, settings)
    return result


def save_forecast(reader: CorpusReader, settings: ForecastSettings, *, with_bursts: bool = True) -> Result:
    store, is_default = reader.store, settings.method == METHOD
    if with_bursts and (saved := reuse.unchanged(store, "forecast", settings)) and "bursts" in saved.tables:
        return saved
    parts = (*forecasts.PHRASE_PARTS, "fronts") if is_default else ("authors",)
    if with_bursts and scoped(store):
        reader.read("works")
    period = choose_period(reader.read("topics", "coverage", "citations", *parts), settings.last_year)
    year = forecast_year(period, settings.year)
    # The store counts citations on one core, which leaves the others to the forecast.
    with ThreadPoolExecutor(1) as meanwhile:
        tagged = [_tagged(period, year, settings)] if with_bursts else []
        bursting = [meanwhile.submit(forecasts.find_bursts, store, each, year, settings) for each in tagged]
        if is_default:
            result = _default(period, year, settings, forecasts.meanings(store))
            result = replace(result, tables=forecasts.with_front_names(store, dict(result.tables)))
            changes: list[Change] = [*forecasts.topic_changes(result)]
        else:
            topics = CountedTopics.of(period.corpus, settings.topics)
            corpus = reader.with_networks(topics, year, settings.span)
            result, links = _published(period, topics, corpus, settings, known_terms(store))
            changes = [Replace(COLLABORATES_WITH, links, {"year": year})]
    for found in map(Future.result, bursting):
        result = _with_bursts(result, found.drop("label"))
        changes += forecasts.burst_changes(found)
    run_id = f"forecast:{year}:{settings.method}"
    result, watched = follow_areas(reader, run_id, marked(store, result), settings)
    areas = [*forecasts.area_changes(result)]
    result, corrected = corrected_areas(store, run_id, result, corrections(store))
    changes.append(reuse.basis(store, "forecast", settings))
    store.commit([*areas, *corrected, *changes, *watched, *runs.record(store, run_id, result)])
    return result


@with_keywords(ForecastSettings)
def forecast_table(table: pl.DataFrame | pd.DataFrame, settings: ForecastSettings) -> Result:
    """Forecast from a plain table with `year`, and `title` or `keywords`. A published method needs keywords.

    No store is needed. Authors are taken as written, and only keywords have bursts.

    >>> from frontwatch.generate import generate_corpus
    >>> result = forecast_table(generate_corpus(1000).table, track_years=1)
    >>> result.parameters["year"], result.tables["track_record"]["task"][0]
    (2024, 'emerging areas')
    """
    is_default = settings.method == METHOD
    whole = Corpus.from_table(table, "title" if is_default and "keywords" not in table else "keywords")
    whole = part_of(whole, settings)
    period = choose_period(whole, settings.last_year)
    if settings.year is not None and settings.last_year is None and settings.year > period.last_year:
        period = choose_period(whole, settings.year)
    year = forecast_year(period, settings.year)
    if is_default:
        result = _default(period, year, settings, NO_MEANINGS)
    else:
        topics = CountedTopics.of(period.corpus, settings.topics)
        result, _ = _published(period, topics, topics.at(year), settings, NO_MEANINGS["term"])
    return _with_bursts(result, bursts.topic_bursts(_tagged(period, year, settings), year, settings))


def _default(period: Period, year: int, settings: ForecastSettings, meanings: pl.DataFrame) -> Result:
    with progress.step("Searching titles, keywords and abstracts"):
        phrases = Phrases.of(period.corpus.until(year), meanings)
    with open_executor(settings.scheduler) as executor:
        tables, notes, correction = look_ahead(phrases, year, settings, executor)
    return _result(taking_off(tables["areas"], year), tables, notes, period, settings, correction=correction)


def _published(
    period: Period, topics: CountedTopics, corpus: Corpus, settings: ForecastSettings, known: pl.Series
) -> tuple[Result, pl.DataFrame]:
    """The result, and the links that it saw."""
    year, method = forecast_year(period, settings.year), settings.method
    outlook.require_links(corpus, year, settings.horizon)
    areas = find_areas(corpus, year, method, settings)
    with open_executor(settings.scheduler) as executor:
        record = outlook.track_record(topics, year, method, settings, executor)
    with progress.step("Describing areas"):
        tables = outlook.area_tables(corpus, year, areas, method, settings, known) | record.tables()
    notes = [*topics.notes(year), *record.failures]
    if len(areas) > settings.listed:
        notes.append(
            f"The first {settings.listed:,} of {len(areas):,} areas are kept; --listed changes that."
        )
    busiest = areas.network[np.argsort(-areas.network.papers, kind="stable")[:_MOST_LINKS]]
    links = pl.concat([outlook.link_table(corpus, busiest), tables["area_links"].drop("area_id")])
    found = f"The published method {method} finds {counted(len(areas), 'group')} of topics drawing together."
    result = _result(found, tables, notes, period, replace(settings, topics=topics.choice))
    return result, links.unique(["source", "target"], maintain_order=True)


def _result(
    found: str, tables: Tables, notes: list[str], period: Period, settings: ForecastSettings, **fitted: float
) -> Result:
    parameters = settings.parameters(
        year=forecast_year(period, settings.year),
        last_year=period.last_year,
        method_used=settings.method,
        beats_null="better" in tables["track_record"]["verdict"].head(1),
        confidence=0.95,
        **fitted,
    )
    headline = f"{found} {record_in_words(tables['track_record'])}"
    return Result("forecast", headline, tables, (*period.notes, *notes), parameters)


def _tagged(period: Period, year: int, settings: ForecastSettings) -> Corpus:
    """The corpus with the topics that count in `year`. The default forecast can do without any."""
    try:
        return CountedTopics.of(period.corpus, settings.topics).at(year)
    except NotEnoughDataError:
        return period.corpus.with_topics(period.corpus.topics.known_in(year, ()))


def _with_bursts(result: Result, found: pl.DataFrame) -> Result:
    heaviest = bursts.heaviest_bursts(found, result.parameters["year"])
    return replace(result, tables={**result.tables, "bursts": heaviest})
