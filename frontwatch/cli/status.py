"""The `status` command."""

import frontwatch
from frontwatch.cli.options import Db, Format, OutputFormat, Show
from frontwatch.cli.output import show


def status(db: Db = None, output_format: Format = OutputFormat.TABLE, table: Show = None) -> None:
    """Show what the store holds, its coverage by year, and which results are outdated."""
    with frontwatch.open_store(db) as store:
        result = frontwatch.status(store)
    views = {
        "Counts": result.tables["counts"],
        "Coverage by year": result.tables["coverage"],
        "Runs": result.tables["runs"].drop("kind"),
    }
    show(result, output_format, table, views=views)
