"""The `fronts`, `front` and `windows` commands."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

import frontwatch
from frontwatch.analytics.fronts.settings import WINDOW_LENGTHS, FrontSettings
from frontwatch.cli.options import Db, Format, LastYear, OutputFormat, Scheduler, Show, in_panel
from frontwatch.cli.output import show

if TYPE_CHECKING:
    import polars as pl

    from frontwatch.result import Result

_SHOWN_ROWS = 40
_READ_FIRST = 3
_details, _paper = in_panel("Details"), in_panel("With --method paper")

FromYear = Annotated[
    int | None, typer.Option("--from", help="Count windows forward from this year, not back from the last.")
]


def fronts(
    method: Annotated[
        str, typer.Option(metavar="auto|paper", help="A consensus of Leiden runs, or the published method.")
    ] = FrontSettings.method,
    window: Annotated[int, typer.Option(help="The years in a window.")] = FrontSettings.window,
    from_year: FromYear = None,
    as_of: Annotated[int | None, typer.Option(help="Act as if no paper after this year existed.")] = None,
    last_year: LastYear = None,
    resolution: Annotated[
        float, typer.Option(help="Above 1 gives more and smaller fronts; below 1, fewer and larger.")
    ] = FrontSettings.resolution,
    seed: Annotated[int, _details("The seed of the Leiden runs.")] = FrontSettings.seed,
    min_window_papers: Annotated[
        int, _details("A window with fewer papers joins the next.")
    ] = FrontSettings.min_window_papers,
    damping: Annotated[float, _details("PageRank's damping factor.")] = FrontSettings.damping,
    theme_keywords: Annotated[int, _details("The keywords in a theme.")] = FrontSettings.theme_keywords,
    common_share: Annotated[
        float, _details("Themes leave out keywords on more than this share of papers.")
    ] = FrontSettings.common_share,
    strong: Annotated[float, _details("A link above this strength is strong.")] = FrontSettings.strong,
    common: Annotated[float, _details("A link below this strength is weak.")] = FrontSettings.common,
    similarity: Annotated[int, _paper("The similarity's equation, 1 to 6.")] = FrontSettings.similarity,
    major_fronts: Annotated[
        int, _paper("This many of a window's largest are major.")
    ] = FrontSettings.major_fronts,
    major_size: Annotated[
        int, _paper("So is any front with more papers than this.")
    ] = FrontSettings.major_size,
    min_citations: Annotated[int, _paper("The citations that a link needs.")] = FrontSettings.min_citations,
    min_strength: Annotated[float, _paper("The strength that a link needs.")] = FrontSettings.min_strength,
    db: Db = None,
    output_format: Format = OutputFormat.TABLE,
    table: Show = None,
    scheduler: Scheduler = None,
) -> None:
    """Find the research fronts of each window of years, and how they evolve."""
    with frontwatch.open_store(db) as store:
        result = frontwatch.find_fronts(
            store,
            method=method,
            last_year=last_year,
            scheduler=scheduler,
            window=window,
            from_year=from_year,
            as_of=as_of,
            resolution=resolution,
            seed=seed,
            min_window_papers=min_window_papers,
            damping=damping,
            theme_keywords=theme_keywords,
            common_share=common_share,
            strong=strong,
            common=common,
            similarity=similarity,
            major_fronts=major_fronts,
            major_size=major_size,
            min_citations=min_citations,
            min_strength=min_strength,
        )
    show(result, output_format, table, views=fronts_views(result))


def fronts_views(result: Result) -> dict[str, pl.DataFrame]:
    """The windows, and the newest one's major fronts."""
    import polars as pl

    from frontwatch.analytics.fronts.summary import newest_fronts

    newest = newest_fronts(result.tables["fronts"])
    shown = newest.filter("major", pl.col("rank") <= _SHOWN_ROWS)
    title = f"Newest major fronts ({shown.height} of {newest.height}); see one with: frontwatch front ID"
    about = "theme" if result.parameters["method"] == "paper" else "name"
    columns = "id", about, "size", "state", _percent("trend", "+"), pl.col("stability").round(2), "event"
    windows = result.tables["windows"].select(
        _years(), "papers", "clustered", "fronts", pl.col("silhouette").round(2)
    )
    return {"Windows": windows, title: shown.select(columns)}


def front(
    front_id: Annotated[str, typer.Argument(metavar="ID", help="A front's id, such as F2018-03.")],
    db: Db = None,
    output_format: Format = OutputFormat.TABLE,
    table: Show = None,
) -> None:
    """Show one front: where it came from, what became of it, and what to read first."""
    with frontwatch.open_store(db) as store:
        result = frontwatch.front_history(store, front_id)
    history = result.tables["history"]
    views = {
        "History and descendants": history.select(
            "relation", "id", _years(), "name", "size", "event", "fate"
        ),
        "Links": result.tables["evolution"].drop("gap"),
        "Keywords": result.tables["keywords"].select("keyword", "score"),
        "Read first": result.tables["papers"].head(_READ_FIRST).select("title", "year", "doi"),
    }
    show(result, output_format, table, views=views)


def windows(
    length: Annotated[
        list[int] | None, typer.Option(show_default="3, 5, 10", help="Repeat to set the lengths, in years.")
    ] = None,
    method: Annotated[
        str, typer.Option(metavar="paper|auto", help="Whose clusters to score; auto suits any size.")
    ] = "paper",
    from_year: FromYear = None,
    last_year: LastYear = None,
    db: Db = None,
    output_format: Format = OutputFormat.TABLE,
    table: Show = None,
    scheduler: Scheduler = None,
) -> None:
    """Compare window lengths by how well they cluster, beside how long papers wait to be cited."""
    with frontwatch.open_store(db) as store:
        result = frontwatch.compare_windows(
            store,
            lengths=length or WINDOW_LENGTHS,
            method=method,
            from_year=from_year,
            last_year=last_year,
            scheduler=scheduler,
        )
    lags = result.tables["lags"].head(max(result.parameters["lengths"]) + 1)
    views = {
        "Mean silhouette by length and similarity": result.tables["summary"],
        "The age of cited works, in years": lags.select("lag", "citations", _percent("cumulative_share")),
    }
    show(result, output_format, table, views=views)


def _years() -> pl.Expr:
    import polars as pl

    return pl.format("{}-{}", "start_year", "end_year").alias("years")


def _percent(column: str, plus: str = "") -> pl.Expr:
    import polars as pl

    whole = (pl.col(column) * 100).round().cast(int)
    return pl.format("{}{}%", pl.when(whole > 0).then(pl.lit(plus)).otherwise(pl.lit("")), whole).alias(
        column
    )
