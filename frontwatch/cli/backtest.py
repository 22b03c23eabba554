"""The `backtest` and `dynamics` commands."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

import frontwatch
from frontwatch.analytics.augur.settings import (
    BACKTEST_METHODS,
    AugurSettings,
    DynamicsSettings,
    EvaluationSettings,
    GoldSettings,
)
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


_debuts, _scores = in_panel("Debutants"), in_panel("Scoring")

DebutPapers = Annotated[int, _debuts("The running total of papers that makes a soft debut.")]
WarmUp = Annotated[int, _debuts("The corpus's first years, in which no topic makes a debut.")]
FirstYears = Annotated[int, _debuts("The years from a debut in which ancestors and authors are sought.")]
Ancestors = Annotated[int, _debuts("The ancestors of each debutant.")]


def backtest(
    method: Annotated[
        list[str] | None,
        typer.Option(show_default="all", help=f"Repeat to choose among: {', '.join(BACKTEST_METHODS)}."),
    ] = None,
    from_year: Annotated[int | None, typer.Option("--from", help="The first forecast year.")] = None,
    to_year: Annotated[int | None, typer.Option("--to", help="The last forecast year.")] = None,
    last_year: LastYear = None,
    topics: Topics = None,
    span: Span = AugurSettings.span,
    seed: Seed = AugurSettings.seed,
    min_papers: MinPapers = AugurSettings.min_papers,
    threshold: Threshold = AugurSettings.threshold,
    links_per_area: LinksPerArea = AugurSettings.links_per_area,
    overlap: Overlap = AugurSettings.overlap,
    ontology_share: OntologyShare = AugurSettings.ontology_share,
    clusters: Clusters = AugurSettings.clusters,
    fuzziness: Fuzziness = AugurSettings.fuzziness,
    debut_papers: DebutPapers = GoldSettings.debut_papers,
    warm_up: WarmUp = GoldSettings.warm_up,
    first_years: FirstYears = GoldSettings.first_years,
    ancestors: Ancestors = GoldSettings.ancestors,
    pioneers: Annotated[int, _debuts("The first authors of each debutant.")] = GoldSettings.pioneers,
    lead: Annotated[int, _scores("Areas are scored on the debutants of this many next years.")] = (
        EvaluationSettings.lead
    ),
    strategy: Annotated[int, _scores("Add super-areas to: 0 neither, 1 areas, 2 ancestors, 3 both.")] = (
        EvaluationSettings.strategy
    ),
    similarity: Annotated[
        list[float] | None,
        _scores("Repeat to set the similarities that count as a match.", show_default="0.1, 0.15, 0.2"),
    ] = None,
    top: Annotated[
        int, _scores("The areas that growth and ancestor match look at.")
    ] = EvaluationSettings.top,
    horizon: Annotated[int, _scores("The years on each side of growth.")] = EvaluationSettings.horizon,
    strict_threshold: Annotated[float, _scores("The weighted similarity of an ancestor match.")] = (
        EvaluationSettings.strict_threshold
    ),
    null_size: Annotated[int, _scores("The topics of a null's area.")] = EvaluationSettings.null_size,
    listed: Annotated[int, _scores("The areas of each method and year that the tables list.")] = (
        EvaluationSettings.listed
    ),
    scheduler: Scheduler = None,
    db: Db = None,
    output_format: Format = OutputFormat.TABLE,
    table: Show = None,
) -> None:
    """Score past forecasts against the topics that then emerged, beside forecasts that use no foresight."""
    augur = AugurSettings(
        span, min_papers, threshold, links_per_area, overlap, ontology_share, clusters, fuzziness, seed
    )
    debuts = GoldSettings(debut_papers, warm_up, first_years, ancestors, pioneers)
    thresholds = tuple(similarity or EvaluationSettings.thresholds)
    scoring = EvaluationSettings(
        lead, strategy, thresholds, top, horizon, strict_threshold, null_size, listed
    )
    with frontwatch.open_store(db) as store:
        result = frontwatch.backtest(
            store,
            methods=method,
            from_year=from_year,
            to_year=to_year,
            last_year=last_year,
            topics=topics,
            scheduler=scheduler,
            **asdict(augur) | asdict(debuts) | asdict(scoring),
        )
    show(result, output_format, table, views=backtest_views(result))


def backtest_views(result: Result) -> dict[str, pl.DataFrame]:
    """The summary, narrow enough for a terminal."""
    import polars as pl

    def rounded(column: str) -> pl.Expr:
        return pl.col(column).round(2).cast(pl.Decimal(scale=2)).cast(str)

    summary = result.tables["summary"]
    suffixes = [name.removeprefix("precision") for name in summary.columns if name.startswith("precision")]
    view = summary.select(
        pl.when("is_null").then("null: " + pl.col("method")).otherwise("method").alias("method"),
        pl.col("areas").round().cast(int),
        *(
            pl.format("{}/{}", rounded("precision" + suffix), rounded("recall" + suffix)).alias(
                f"at {threshold:g}"
            )
            for suffix, threshold in zip(suffixes, result.parameters["thresholds"], strict=True)
        ),
        rounded("growth"),
        match=rounded("ancestor_match"),
    )
    return {"Yearly means: precision/recall at each similarity, growth, ancestor match": view}


def dynamics(
    topic: Annotated[
        str | None, typer.Argument(help="Leave out to compare all debutants with controls.")
    ] = None,
    year: Annotated[
        int | None, typer.Option(help="Look at the years before this, not the topic's debut.")
    ] = None,
    from_year: Annotated[int | None, typer.Option("--from", help="The study's first year of debuts.")] = None,
    to_year: Annotated[int | None, typer.Option("--to", help="The study's last year of debuts.")] = None,
    last_year: LastYear = None,
    topics: Topics = None,
    size: Annotated[
        list[int] | None,
        typer.Option(show_default="20, 40, 60", help="Repeat to set the numbers of closest topics."),
    ] = None,
    floor: Annotated[
        list[int] | None,
        typer.Option(
            show_default="3, 10, 20", help="Repeat to set the papers that a link needs in the census."
        ),
    ] = None,
    span: Span = DynamicsSettings.span,
    cliques: Annotated[int, typer.Option(help="The steepest cliques to list.")] = DynamicsSettings.cliques,
    sample: Annotated[int, typer.Option(help="The most topics in each group.")] = DynamicsSettings.sample,
    steady_papers: Annotated[
        int, typer.Option(help="The papers that an established topic has every year.")
    ] = (DynamicsSettings.steady_papers),
    seed: Seed = DynamicsSettings.seed,
    debut_papers: DebutPapers = GoldSettings.debut_papers,
    warm_up: WarmUp = GoldSettings.warm_up,
    first_years: FirstYears = GoldSettings.first_years,
    ancestors: Ancestors = GoldSettings.ancestors,
    db: Db = None,
    output_format: Format = OutputFormat.TABLE,
    table: Show = None,
) -> None:
    """Show how a topic's closest topics drew together before its debut, or test that on all debutants."""
    sizes, floors = tuple(size or DynamicsSettings.sizes), tuple(floor or DynamicsSettings.floors)
    settings = DynamicsSettings(sizes, floors, span, cliques, sample, steady_papers, seed)
    debuts = GoldSettings(debut_papers, warm_up, first_years, ancestors)
    with frontwatch.open_store(db) as store:
        result = frontwatch.dynamics(
            store,
            topic,
            year=year,
            from_year=from_year,
            to_year=to_year,
            last_year=last_year,
            topics=topics,
            **asdict(settings) | asdict(debuts),
        )
    show(result, output_format, table, views=None if topic is None else _portrait_views(result))


def _portrait_views(result: Result) -> dict[str, pl.DataFrame]:
    return {
        "Ancestors": result.tables["ancestors"].drop("topic_id"),
        "Steepest cliques": result.tables["cliques"],
        "Triad census": result.tables["census"],
        "Pace and growth index (blank where undefined)": result.tables["measures"],
    }
