"""The `dump` and `restore` commands."""

from pathlib import Path
from typing import Annotated

import typer

import frontwatch
from frontwatch.cli.options import Db, Format, OutputFormat
from frontwatch.cli.output import show


def dump(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, or an earlier dump to replace.")
    ],
    db: Db = None,
    output_format: Format = OutputFormat.TABLE,
) -> None:
    """Write the whole graph as Parquet files: a backup, and the way to move between stores."""
    with frontwatch.open_store(db) as store:
        show(frontwatch.dump(store, folder), output_format, views={})


def restore(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that dump wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Drop what the store holds.")] = False,
    db: Db = None,
    output_format: Format = OutputFormat.TABLE,
) -> None:
    """Fill an empty store from a dump."""
    with frontwatch.open_store(db) as store:
        show(frontwatch.restore(store, folder, replace=replace), output_format, views={})
