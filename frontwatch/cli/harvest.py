"""The `harvest` command."""

from pathlib import Path
from typing import Annotated

import typer

import frontwatch
from frontwatch.cli.load import load_views
from frontwatch.cli.options import Db, Format, OutputFormat, Show
from frontwatch.cli.output import say, show


def harvest(
    query: Annotated[str, typer.Argument(help="Words to search for, or a filter such as topics.id:T10087.")],
    filters: Annotated[
        str | None, typer.Option("--filter", help="An OpenAlex filter to add, such as type:article.")
    ] = None,
    from_year: Annotated[int | None, typer.Option("--from", help="The first year of publication.")] = None,
    to_year: Annotated[int | None, typer.Option("--to", help="The last year of publication.")] = None,
    context: Annotated[
        bool, typer.Option("--context", help="Also load the citing works, as context.")
    ] = False,
    count: Annotated[bool, typer.Option("--count", help="Only say how many works there are.")] = False,
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to keep the raw pages.")] = Path(
        "openalex"
    ),
    max_works: Annotated[int, typer.Option(min=1, help="Refuse to fetch more works than this.")] = 200_000,
    restart: Annotated[
        bool, typer.Option("--restart", help="Fetch anew the pages kept from before.")
    ] = False,
    db: Db = None,
    output_format: Format = OutputFormat.TABLE,
    table: Show = None,
) -> None:
    """Fetch works from OpenAlex and load them. A key, if you have one, goes in OPENALEX_API_KEY."""
    if count:
        show(
            frontwatch.count_works(query, filters=filters, from_year=from_year, to_year=to_year),
            output_format,
            table,
        )
        return
    with frontwatch.open_store(db) as store:
        result = frontwatch.harvest(
            store,
            query,
            filters=filters,
            from_year=from_year,
            to_year=to_year,
            context=context,
            out=out,
            max_works=max_works,
            restart=restart,
            announce=say,
        )
    show(result, output_format, table, views=load_views(result))
