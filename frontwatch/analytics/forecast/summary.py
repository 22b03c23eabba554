"""A forecast as a `Result`, from an outlook or straight from a table of papers."""

from __future__ import annotations

from dataclasses import asdict
from datetime import date
from typing import TYPE_CHECKING

import polars as pl

from frontwatch.analytics.augur.settings import AugurSettings
from frontwatch.analytics.forecast import tables
from frontwatch.analytics.forecast.outlook import Outlook, look_ahead
from frontwatch.analytics.forecast.settings import BurstSettings, ForecastSettings
from frontwatch.analytics.topic_corpus import TopicCorpus
from frontwatch.analytics.years import last_complete_year
from frontwatch.errors import FrontwatchError, NotEnoughDataError
from frontwatch.result import Result

if TYPE_CHECKING:
    import pandas as pd

SETTINGS, AUGUR, BURSTS = ForecastSettings(), AugurSettings(), BurstSettings()


def forecast_table(
    table: pl.DataFrame | pd.DataFrame,
    *,
    method: str = "auto",
    year: int | None = None,
    settings: ForecastSettings = SETTINGS,
    augur: AugurSettings = AUGUR,
    bursts: BurstSettings = BURSTS,
) -> Result:
    """Forecast from a table with `year` and `keywords`, and any of `id`, `title`, `doi`, `authors`, `references`.

    No store is needed. Keywords and authors are taken as written, and only topics have bursts.

    >>> from frontwatch.generate import generate_corpus
    >>> result = forecast_table(generate_corpus(1000).table, method="trend")
    >>> result.parameters["year"], result.tables["track_record"]["task"][0]
    (2024, 'emerging areas')
    """
    frame = table if isinstance(table, pl.DataFrame) else pl.from_pandas(table)
    if missing := sorted({"year", "keywords"} - set(frame.columns)):
        raise FrontwatchError(f"The table needs a column named {' and one named '.join(missing)}.")
    defaults = {"id": pl.int_range(pl.len()), "title": None, "doi": None}
    frame = frame.with_columns(**{name: value for name, value in defaults.items() if name not in frame})
    corpus = TopicCorpus.from_table(frame)
    if year is None:
        year = last_complete_year(dict(pl.Series(corpus.years).value_counts().iter_rows()), date.today().year)
    if year is None:
        raise NotEnoughDataError("No year of the table is over yet. Add earlier papers, or name a year.")
    outlook = look_ahead(corpus, year, method, settings, augur)
    found = tables.topic_bursts(outlook.snapshot, bursts)
    result = summarise(outlook, method, frame, pl.Series([], dtype=str), found, augur, bursts)
    result.tables["area_authors"].insert_column(3, result.tables["area_authors"]["author_id"].alias("name"))
    return result


def summarise(
    outlook: Outlook,
    method: str,
    papers: pl.DataFrame,
    known_terms: pl.Series,
    found_bursts: pl.DataFrame,
    augur: AugurSettings,
    bursts: BurstSettings,
) -> Result:
    """The result of asking for `method`. `papers` has id, title and doi; `known_terms` are no new phrases."""
    year, settings = outlook.snapshot.year, outlook.snapshot.settings
    notes = tables.track_notes(outlook)
    if len(outlook.areas) > settings.listed:
        notes.append(f"The first {settings.listed:,} of {len(outlook.areas):,} areas are kept; --listed changes that.")
    return Result(
        kind="forecast",
        headline=tables.headline(outlook, method),
        tables={
            **tables.area_tables(outlook, f"{year}:{method}", papers, known_terms, augur.span),
            **tables.ranking_tables(outlook),
            "bursts": found_bursts.filter(pl.int_range(pl.len()).over("kind") < tables.MOST_BURSTS),
            **tables.record_tables(outlook),
        },
        notes=tuple(notes),
        parameters={
            "year": year,
            "method": method,
            "method_used": outlook.method,
            "beats_null": outlook.beats_null,
            **asdict(settings),
            "augur": asdict(augur),
            "bursts": asdict(bursts),
        },
    )
