"""The `forecast` command."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

import frontwatch
from frontwatch.analytics.augur.settings import AugurSettings
from frontwatch.analytics.forecast.settings import METHODS, BurstSettings, ForecastSettings
from frontwatch.cli.options import (
    Clusters,
    Db,
    Format,
    Fuzziness,
    LastYear,
    LinksPerArea,
    MinPapers,
    OntologyShare,
    OutputFormat,
    Overlap,
    Scheduler,
    Seed,
    Show,
    Span,
    Threshold,
    Topics,
    in_panel,
)
from frontwatch.cli.output import show

if TYPE_CHECKING:
    import polars as pl

    from frontwatch.result import Result

_AREAS_SHOWN, _OTHERS_SHOWN = 20, 10
_bursts = in_panel("Bursts")


def forecast(
    method: Annotated[str, typer.Option(help=f"One of: {', '.join(METHODS)}.")] = "auto",
    year: Annotated[
        int | None,
        typer.Option(show_default="the last complete year", help="Forecast from the end of this year."),
    ] = None,
    last_year: LastYear = None,
    topics: Topics = None,
    horizon: Annotated[int, typer.Option(help="The years to look ahead.")] = ForecastSettings.horizon,
    memory: Annotated[int, typer.Option(help="The earlier years to learn from.")] = ForecastSettings.memory,
    track_years: Annotated[
        int, typer.Option(help="The years of the track record.")
    ] = ForecastSettings.track_years,
    areas: Annotated[int, typer.Option(help="The areas to choose and to score.")] = ForecastSettings.areas,
    listed: Annotated[int, typer.Option(help="The most areas to keep.")] = ForecastSettings.listed,
    fewest_papers: Annotated[
        int, typer.Option(help="The papers that an area, a doubling, or a topic that may meet another needs.")
    ] = ForecastSettings.fewest_papers,
    cohesion: Annotated[
        float,
        typer.Option(help="The papers that an area's topics must have shared, as a multiple of chance."),
    ] = ForecastSettings.cohesion,
    seed: Seed = ForecastSettings.seed,
    span: Span = AugurSettings.span,
    min_papers: MinPapers = AugurSettings.min_papers,
    threshold: Threshold = AugurSettings.threshold,
    links_per_area: LinksPerArea = AugurSettings.links_per_area,
    overlap: Overlap = AugurSettings.overlap,
    ontology_share: OntologyShare = AugurSettings.ontology_share,
    clusters: Clusters = AugurSettings.clusters,
    fuzziness: Fuzziness = AugurSettings.fuzziness,
    burst_ratio: Annotated[float, _bursts("A burst's rate over the usual one.")] = BurstSettings.burst_ratio,
    burst_gamma: Annotated[float, _bursts("How hard it is to start a burst.")] = BurstSettings.burst_gamma,
    burst_papers: Annotated[int, _bursts("The papers or citations that a topic or work needs.")] = (
        BurstSettings.burst_papers
    ),
    scheduler: Scheduler = None,
    db: Db = None,
    output_format: Format = OutputFormat.TABLE,
    table: Show = None,
) -> None:
    """Forecast emerging areas, rising topics and first meetings, beside the method's track record here."""
    settings = ForecastSettings(
        horizon, memory, track_years, areas, listed, fewest_papers, cohesion, ontology_share, seed
    )
    augur = AugurSettings(
        span, min_papers, threshold, links_per_area, overlap, ontology_share, clusters, fuzziness, seed
    )
    bursts = BurstSettings(burst_ratio, burst_gamma, burst_papers)
    with frontwatch.open_store(db) as store:
        result = frontwatch.forecast(
            store,
            method=method,
            year=year,
            last_year=last_year,
            topics=topics,
            scheduler=scheduler,
            **asdict(settings) | asdict(augur) | asdict(bursts),
        )
    show(result, output_format, table, views=forecast_views(result))


def forecast_views(result: Result) -> dict[str, pl.DataFrame]:
    """The heads of the lists and the track record, narrow enough for a terminal."""
    import polars as pl

    tables, horizon = result.tables, result.parameters["horizon"]
    areas = tables["areas"].head(_AREAS_SHOWN)
    chance = ["probability"] if areas["probability"].count() else []
    record = tables["track_record"].with_columns(pl.col(pl.Float64).round(3))
    return {
        "Emerging areas": areas.select("rank", "name", "score", *chance, "papers"),
        f"Topics most likely to double their share in {horizon} years": (
            tables["rising_topics"].head(_OTHERS_SHOWN).drop("topic_id")
        ),
        "Topics most likely to meet for the first time": (
            tables["meetings"]
            .head(_OTHERS_SHOWN)
            .select("rank", topic="source_name", meets="target_name", score="score")
        ),
        "Track record on this corpus": record.select(
            pl.format("{} ({})", "task", "measure").alias("task"),
            "score",
            pl.format("{} {}", "best_null", "null_score").alias("best null"),
            pl.col("skill").alias("margin"),
            pl.format("{} to {}", "low", "high").alias("95% interval"),
        ),
    }
