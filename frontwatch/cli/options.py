"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class OutputFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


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
