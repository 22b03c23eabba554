"""Options that several commands share."""

from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any

import typer


class OutputFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def in_panel(panel: str) -> Callable[..., Any]:
    """A maker of options, each from its help text, that `--help` lists under this heading."""
    return lambda about, **more: typer.Option(help=about, rich_help_panel=panel, **more)


_areas = in_panel("Finding areas")

Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        envvar="FRONTWATCH_DB",
        metavar="PATH|ADDRESS",
        show_default="frontwatch.lbdb",
        help="The store: a file, or a bolt:// or neo4j+s:// address.",
    ),
]
Format = Annotated[OutputFormat, typer.Option("--format", case_sensitive=False, help="How to print results.")]
Show = Annotated[
    str | None, typer.Option("--show", metavar="TABLE", help="Print this table of the result, in full.")
]
LastYear = Annotated[
    int | None, typer.Option("--last-year", help="The last complete year, if not the one the counts suggest.")
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run windows and backtest years on a Dask cluster."),
]
Topics = Annotated[
    str | None,
    typer.Option(
        metavar="ontology|keywords|all", show_default="ontology if one is loaded", help="Which topics count."
    ),
]
Seed = Annotated[int, typer.Option(help="The seed of every random choice.")]
Span = Annotated[int, typer.Option(help="The years that a pace is fitted over.")]
MinPapers = Annotated[int, _areas("The papers that a link needs in those years.")]
Threshold = Annotated[float, _areas("ACPM counts the triangles whose pace is above this.")]
LinksPerArea = Annotated[int, _areas("The fastest links that ACPM keeps around a peak.")]
Overlap = Annotated[float, _areas("ACPM merges areas whose Jaccard index is above this.")]
OntologyShare = Annotated[
    float, _areas("With --topics all, the share of ontology topics that an area needs.")
]
Clusters = Annotated[int, _areas("The clusters of fuzzy c-means; 0 finds the elbow.")]
Fuzziness = Annotated[float, _areas("The exponent m of fuzzy c-means.")]
