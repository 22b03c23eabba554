"""Files that must be whole after a full disk or a power cut."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl


def write_parquet(rows: pl.DataFrame, path: Path, **options: Any) -> None:
    """Write a Parquet file. A full disk is an OSError."""
    import polars as pl

    try:
        with path.open("wb") as file:
            rows.write_parquet(file, **options)
    except pl.exceptions.ComputeError as error:
        cause = str(error).rpartition("error: ")[2]
        raise OSError(f"{path.name} could not be written, as happens on a full disk ({cause})") from error


def flush_to_disk(path: Path) -> None:
    """Make a file's bytes durable, or the renames in a folder on the systems that can."""
    if path.is_file():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
        return
    with suppress(OSError):
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
