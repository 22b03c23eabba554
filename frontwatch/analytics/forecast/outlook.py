"""The default forecast of a year, or its view of one phrase, as tables and plain words."""

from __future__ import annotations

from concurrent.futures import Executor

import numpy as np
import polars as pl

from frontwatch import progress
from frontwatch.analytics.forecast.choice import Choice
from frontwatch.analytics.forecast.forecaster import METHOD, PhraseForecaster, chances_of, tier
from frontwatch.analytics.forecast.meetings import likely_meetings
from frontwatch.analytics.forecast.phrases import Phrases
from frontwatch.analytics.forecast.portraits import Portrait, area_tables
from frontwatch.analytics.forecast.settings import ForecastSettings
from frontwatch.analytics.forecast.window import PERIOD
from frontwatch.analytics.rolling import FEWEST_PAPERS, Record, Tables, evaluate, periods
from frontwatch.analytics.skill import FIRST
from frontwatch.kernels.arrays import Floats
from frontwatch.text import mentions as use

_MOST_RISING, _MOST_SET_ASIDE = 100, 10
_BANDS = 5


def look_ahead(
    phrases: Phrases, year: int, settings: ForecastSettings, executor: Executor | None = None
) -> tuple[Tables, list[str], float]:
    """The tables, the notes and the correction. The corpus of `phrases` ends with `year`."""
    forecaster = PhraseForecaster(phrases, settings.areas)
    choice = forecaster.choice(year)
    years = [
        *filter(forecaster.can_forecast, range(year - PERIOD - settings.track_years + 1, year - PERIOD + 1))
    ]
    forecaster.prepare(years, executor, also=[year])
    record = evaluate([forecaster], years, year, top=settings.areas, executor=executor)
    correction = forecaster.correction(year)
    with progress.step("Describing areas"):
        chances, rows = chances_of(choice.log_odds, correction), choice.areas(settings.areas)
        portraits = [
            _portrait(phrases, choice, row, chances, rows, score=round(score, 4))
            for row, score in zip(rows, choice.listed_scores(rows), strict=True)
        ]
        tables = area_tables(portraits, phrases, year, METHOD) | {
            "rising_topics": _rising_topics(phrases, choice, chances, rows),
            "meetings": _meetings(phrases, choice),
            "set_aside": _set_aside(phrases, choice),
            **_record_tables(record),
        }
    return tables, _notes(choice), correction


def look_at(
    phrases: Phrases, phrase: int, year: int, executor: Executor | None, correction: float | None
) -> tuple[Tables, str, list[str]]:
    """The tables of one phrase as an area, what to make of its counts, and the notes.

    `correction` is that of the year's forecast, if it is known.
    """
    forecaster = PhraseForecaster(phrases, FIRST)
    if not forecaster.can_forecast(year):
        tables = area_tables([Portrait(phrases, year, [phrase])], phrases, year, METHOD)
        return tables, "The corpus has too few years or papers to tell a trend.", []
    window = forecaster.window(year)
    phrase = window.long_form(phrase)
    choice = Choice(window, forecaster.model, [phrase])
    row = int(np.flatnonzero(choice.phrases == phrase)[0])
    portrait = Portrait(phrases, year, window.variants(phrase), choice.variants(choice.related(row, [])))
    if window.recent[phrase] + window.earlier[phrase] < FEWEST_PAPERS:
        verdict = "That is too few to tell a trend."
    elif not window.has_risen[phrase]:
        verdict = "It is not taking off."
    elif cause := choice.cause(row):
        verdict = f"That is no trend: the rise comes from {cause}."
    else:
        if correction is None:
            forecaster.prepare([], executor, also=[year])
            correction = forecaster.correction(year)
        chances = chances_of(choice.log_odds, correction)
        portrait = _portrait(phrases, choice, row, chances, [])
        so_far = "is beyond chance" if choice.is_beyond_chance[row] else "may be chance"
        verdict = (
            f"The rise {so_far}. The chance that it emerges is {chances[row]:.0%}: that its share in "
            f"{year + 1}-{year + PERIOD} holds, and is at least twice the earlier one."
        )
    return area_tables([portrait], phrases, year, METHOD), verdict, _notes(choice)


def _portrait(
    phrases: Phrases, choice: Choice, row: int, chances: Floats, listed: list[int], **more: float
) -> Portrait:
    variants, *related = choice.variants([row, *choice.related(row, listed)])
    judgement: dict[str, str | float] = {
        "tier": tier(choice.is_beyond_chance[row]),
        "probability": chances[row],
    }
    return Portrait(phrases, choice.window.year, variants, related, judgement | more)


def _rising_topics(phrases: Phrases, choice: Choice, chances: Floats, listed: list[int]) -> pl.DataFrame:
    """The graph's topics among the areas and the likeliest other subjects."""
    likeliest = [row for row in np.argsort(-chances, kind="stable").tolist() if choice.is_subject[row]]
    rows = list(dict.fromkeys([*listed, *filter(choice.is_trend, likeliest[:_MOST_RISING])]))
    corpus, year = phrases.corpus, choice.window.year
    papers = phrases.mentions.papers_of(choice.variants(rows))
    earlier, recent = (papers[:, corpus.span(*span)].sum(axis=1) for span in periods(year)[:2])
    terms = choice.evidence.terms.gather(rows)
    scored = pl.DataFrame(
        {"topic_id": terms, "probability": chances[rows], "earlier_papers": earlier, "papers": recent}
    )
    rising = phrases.topics(terms, year).join(scored, on="topic_id").sort(-pl.col("probability"), "topic_id")
    return rising.with_row_index("rank", 1).cast(
        dict.fromkeys(("rank", "earlier_papers", "papers"), pl.Int64)
    )


def _meetings(phrases: Phrases, choice: Choice) -> pl.DataFrame:
    pairs = likely_meetings(choice)
    for end in ("source", "target"):
        named = phrases.topics(pairs[end], choice.window.year).rename(
            {"topic_id": end, "topic": f"{end}_name"}
        )
        pairs = pairs.join(named, on=end, maintain_order="left")
    return pairs.select(pl.int_range(1, pl.len() + 1).alias("rank"), pl.exclude("score"), "score")


def _set_aside(phrases: Phrases, choice: Choice) -> pl.DataFrame:
    """The surest rises that are no trend, so that a reader who has seen one learns why it is missing."""
    surest = np.argsort(-choice.window.rise[choice.phrases], kind="stable").tolist()
    rows = [
        row for row in [row for row in surest if choice.is_subject[row]][:_MOST_RISING] if choice.cause(row)
    ]
    rows = rows[:_MOST_SET_ASIDE]
    names = phrases.names(choice.variants(rows), [choice.window.year] * len(rows))
    return pl.DataFrame(
        {"name": names, "comes_from": [choice.cause(row) for row in rows]}, {"name": str, "comes_from": str}
    )


def _record_tables(record: Record) -> Tables:
    tables = record.tables()
    past = (
        record.entries
        if record.entries.height
        else pl.DataFrame(schema={"probability": float, "emerged": bool})
    )
    bands = (
        past.drop_nulls("emerged")
        .group_by(band=(pl.col("probability") * _BANDS).floor())
        .agg(
            stated=pl.mean("probability").round(4),
            observed=pl.mean("emerged").round(4),
            cases=pl.len().cast(int),
        )
        .sort("band")
    )
    return tables | {"calibration": bands.select(pl.lit("emerging areas").alias("task"), pl.exclude("band"))}


def _notes(choice: Choice) -> list[str]:
    window = choice.window
    present = window.mentions.sizes[window.span].any(axis=0)
    left_out = use.place_names(int(np.dot(present, [use.TITLE, use.KEYWORD, use.ABSTRACT])) & ~window.source)
    if not left_out:
        return []
    return [
        f"The counts include {' and '.join(left_out)}, but the rises are judged without them: too few papers "
        f"of {window.year - 2 * PERIOD + 1}-{window.year} have them, or their share of papers changed."
    ]
