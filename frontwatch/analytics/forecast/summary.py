"""A forecast as a `Result`, from an outlook or straight from a table of papers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import date
from typing import TYPE_CHECKING, Any

import polars as pl

from frontwatch.analytics.augur.settings import AugurSettings
from frontwatch.analytics.forecast import tables
from frontwatch.analytics.forecast.outlook import Outlook, look_ahead
from frontwatch.analytics.forecast.settings import BurstSettings, ForecastSettings
from frontwatch.analytics.plain_table import with_every_column
from frontwatch.analytics.settings import share_out
from frontwatch.analytics.topic_corpus import TopicCorpus
from frontwatch.analytics.years import last_complete_year
from frontwatch.errors import NotEnoughDataError
from frontwatch.result import Result

if TYPE_CHECKING:
    import pandas as pd


def settings_from(options: Mapping[str, Any]) -> tuple[ForecastSettings, AugurSettings, BurstSettings]:
    """Options by name, checked and sorted into the settings that they belong to."""
    own, augur, bursts = share_out(options, ForecastSettings, AugurSettings, BurstSettings)
    return ForecastSettings(**own), AugurSettings(**augur), BurstSettings(**bursts)


def forecast_table(
    table: pl.DataFrame | pd.DataFrame,
    *,
    method: str = "auto",
    year: int | None = None,
    **options: Any,
) -> Result:
    """Forecast from a table with `year` and `keywords`, and any other columns of a plain table.

    No store is needed. Keywords and authors are taken as written, and only topics have bursts.
    `options` are those of `forecast`.

    >>> from frontwatch.generate import generate_corpus
    >>> result = forecast_table(generate_corpus(1000).table, method="trend")
    >>> result.parameters["year"], result.tables["track_record"]["task"][0]
    (2024, 'emerging areas')
    """
    settings, augur, bursts = settings_from(options)
    frame = with_every_column(table, "keywords", "year")
    corpus = TopicCorpus.from_table(frame)
    if year is None:
        year = last_complete_year(dict(pl.Series(corpus.years).value_counts().iter_rows()), date.today().year)
    if year is None:
        raise NotEnoughDataError("No year of the table is over yet. Add earlier papers, or name a year.")
    outlook = look_ahead(corpus, year, method, settings, augur)
    found = tables.topic_bursts(outlook.snapshot, bursts)
    result = summarise(outlook, method, frame, pl.Series([], dtype=pl.String), found, augur, bursts)
    return with_author_names(
        result, pl.DataFrame({"author_id": corpus.author_ids, "name": corpus.author_ids})
    )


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
    notes = tables.track_notes(outlook, method)
    if len(outlook.areas) > settings.listed:
        notes.append(
            f"The first {settings.listed:,} of {len(outlook.areas):,} areas are kept; --listed changes that."
        )
    return Result(
        kind="forecast",
        headline=tables.headline(outlook, method),
        tables={
            **tables.area_tables(outlook, f"{year}:{method}", papers, known_terms, augur.span),
            **tables.ranking_tables(outlook),
            "bursts": tables.heaviest_bursts(found_bursts, year),
            **tables.record_tables(outlook),
        },
        notes=tuple(notes),
        parameters={
            "year": year,
            "method": method,
            "method_used": outlook.method,
            "beats_null": outlook.beats_null,
            **asdict(settings),
            **asdict(augur),
            **asdict(bursts),
            "confidence": 0.95,
        },
    )


def with_author_names(result: Result, names: pl.DataFrame) -> Result:
    """The result with each listed author's `name`, from a table of that and `author_id`."""
    authors = result.tables["area_authors"]
    named = authors.join(names.cast(pl.String), on="author_id", how="left", maintain_order="left")
    columns = (*authors.columns[:3], "name", *authors.columns[3:])
    return replace(result, tables={**result.tables, "area_authors": named.select(columns)})
