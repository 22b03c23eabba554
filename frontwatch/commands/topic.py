"""The `topic` command: is this phrase taking off, and who leads it."""

from __future__ import annotations

import polars as pl

from frontwatch import progress
from frontwatch.analytics.forecast.outlook import look_at
from frontwatch.analytics.forecast.phrases import Phrases
from frontwatch.analytics.forecast.settings import TopicSettings
from frontwatch.analytics.rolling import periods
from frontwatch.analytics.years import choose_period, forecast_year
from frontwatch.commands.keywords import with_keywords
from frontwatch.errors import FrontwatchError
from frontwatch.executor import open_executor
from frontwatch.phrasing import counted, sentence
from frontwatch.result import Result
from frontwatch.steps import forecasts, reuse
from frontwatch.steps.corpus import CorpusReader
from frontwatch.store.base import Store
from frontwatch.text.normalise import MOST_WORDS, typed_term


@with_keywords(TopicSettings)
def topic(store: Store, settings: TopicSettings) -> Result:
    """What the default forecast shows of an area, for any phrase. It writes nothing."""
    if (term := typed_term(settings.phrase)) is None:
        raise FrontwatchError(
            f"Give a phrase of 1 to {MOST_WORDS} words, such as: frontwatch topic 'rock art'"
        )
    with store.reading(), open_executor() as executor:
        corpus = CorpusReader(store).read(*forecasts.PHRASE_PARTS, "citations", "fronts")
        period, meanings = choose_period(corpus, settings.last_year), forecasts.meanings(store)
        year = forecast_year(period, settings.year)
        with progress.step("Searching titles, keywords and abstracts"):
            corpus = period.corpus if settings.year is None else period.corpus.until(year)
            phrases, (phrase,) = Phrases.seeking(corpus, [term], meanings)
        tables, verdict, notes = look_at(phrases, phrase, year, executor, _saved_correction(store, year))
        tables = forecasts.with_front_names(store, tables)
    del tables["area_topics"]
    if tables["area_members"].is_empty():
        headline = (
            f"No paper has '{settings.phrase}' in its title, abstract or author keywords. "
            "Try fewer words or another spelling."
        )
    else:
        headline = f"{_counts(tables['areas'], year)} {verdict}"
    parameters = settings.parameters(year=year, last_year=period.last_year)
    return Result("topic", headline, tables, (*period.notes, *notes), parameters)


def _saved_correction(store: Store, year: int) -> float | None:
    """It rests on several years' past lists, which take longer to make than the rest."""
    saved = reuse.unchanged(store, "forecast")
    return saved.parameters.get("correction") if saved and saved.parameters["year"] == year else None


def _counts(areas: pl.DataFrame, year: int) -> str:
    area = areas.row(0, named=True)
    earlier, recent = (f"{first}-{last}" for first, last in periods(year)[:2])
    share = "" if area["growth"] is None else f", or {area['growth']:.1f} times the share"
    return (
        f"{sentence(area['name'])}: {counted(area['earlier_papers'], 'paper')} in {earlier}, "
        f"then {area['papers']:,} in {recent}{share}."
    )
