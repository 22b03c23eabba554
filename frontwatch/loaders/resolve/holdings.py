"""The files that have been loaded, and the records that each holds."""

import os
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from frontwatch.loaders.resolve.keys import fingerprint, key, optional, short_id
from frontwatch.loaders.resolve.ledger import Ledger
from frontwatch.loaders.resolve.versions import current_versions, describe_versions
from frontwatch.store.base import Store
from frontwatch.store.changes import Keep

_FILES = "corpus/files"
# A file that is loaded again after a change gets a second row. A DataFrame has no `path`, and a file
# `upgraded` from format 1 neither that nor a `format`. The `digest` depends only on the records.
FILE = pl.Schema(
    {
        "file": pl.UInt64(),
        "name": pl.String(),
        "path": pl.String(),
        "format": pl.String(),
        "digest": pl.UInt64(),
        "records": pl.Int64(),
        "context": pl.Boolean(),
        "load": pl.Int64(),
        "upgraded": pl.Boolean(),
    }
)


def loaded_files(store: Store) -> pl.DataFrame:
    """The store's files, in the order of their loads."""
    files = store.kept(_FILES)
    return FILE.to_frame() if files is None else files


def file_ids(files: pl.DataFrame) -> pl.Series:
    """What users can call each file, since names repeat."""
    return short_id("F", files["file"]).str.tail(8).alias("id")


def file_table(files: pl.DataFrame) -> pl.DataFrame:
    """Files as users are shown them."""
    return files.select(
        file_ids(files), pl.col("name").alias("file"), "format", "records", "context", "load", "path"
    )


def upgrade_notes(files: pl.DataFrame) -> list[str]:
    """A note on the files that have not been loaded again since format 1, if any."""
    names = files.filter("upgraded")["name"].unique(maintain_order=True)
    note = (
        f"Files that an earlier release loaded: {len(names):,}, such as {names.first()!s}. It kept no "
        "addresses, funders, types, retractions or citation counts, and mixed index keywords with the "
        "authors'. So outside plain tables these keywords have no kind, and analyses take them all as the "
        "authors'. Load the same files again to fill all this in; that adds no paper."
    )
    return [note] if len(names) else []


def digests(records: pl.DataFrame) -> pl.DataFrame:
    """The `digest` and number of `records` of each file `name`, from records with `key` and `context`."""
    # A key is the XOR of its fields, so without a second hash the same edit in two records would cancel out.
    mixed = records.select(
        "context", "upgraded", name="file", mixed=fingerprint(pl.col("key").cast(pl.String))
    )
    files = mixed.group_by("context", "upgraded", "name")
    return files.agg(digest=pl.col("mixed").unique().bitwise_xor(), records=pl.len())


def _path_of(name: str) -> str | None:
    """Where a file, or a member of an archive, lies."""
    path = Path(os.path.normpath(Path(name).absolute()))
    return str(path) if any(map(os.path.isfile, (path, *path.parents))) else None


def _base_name(name: pl.Expr) -> pl.Expr:
    return name.str.extract(r"[^/\\]*$", 0)


class Holdings:
    """The `files`, and a ledger with a row for each record of each. A command calls `add` or `drop`, once."""

    def __init__(self, store: Store) -> None:
        self.files = self.files_before = loaded_files(store)
        self._ledger = Ledger(store, "holdings")

    @property
    def rows(self) -> pl.DataFrame:
        """Each `record` of each `file`, with its `line` and what tells its versions."""
        return self._ledger.after.drop_nulls("key")

    def add(self, records: pl.DataFrame, formats: pl.DataFrame) -> pl.DataFrame:
        """Enter records with their `key` and `context` as the latest load, and give their files."""
        read = digests(records).join(formats.select("format", name="file"), on="name", how="left")
        paths = [
            None if upgraded else _path_of(name) for name, upgraded in read["name", "upgraded"].iter_rows()
        ]
        real = pl.Series([path and os.path.realpath(path) for path in paths], dtype=pl.String)
        read = read.with_columns(
            key("file", fingerprint(pl.coalesce(real, "name")), "digest"),
            path=pl.Series(paths, dtype=pl.String),
        )
        self._enter(records, read)
        self._drop_those_read_again(read)
        return self.files.filter(pl.col("file").is_in(read["file"].implode()))

    def drop(self, files: pl.Series) -> None:
        """Forget these files."""
        self._erase(self.rows.filter(pl.col("file").is_in(files.implode()))["row"])

    def versions(self) -> pl.DataFrame:
        """Each distinct `record`, whether it is `current`, `context`, and has `rivals`."""
        files = self.files.select(
            "file", "format", "digest", "context", "load", "upgraded", path=pl.coalesce("path", "name")
        )
        return current_versions(self.rows.join(files, on="file"))

    def places(self) -> pl.DataFrame:
        """The `key`, `file` name and `line` of each record of each file, the first to be loaded first."""
        placed = self.rows.join(self.files.select("file", "name"), on="file", maintain_order="left")
        return placed.select(key="record", file="name", line="line")

    def save(self) -> Iterator[Keep]:
        yield Keep(_FILES, self.files)
        yield from self._ledger.save()

    def _enter(self, records: pl.DataFrame, read: pl.DataFrame) -> None:
        again = pl.col("file").is_in(read["file"].implode())
        new = read.join(self.files, on="file", how="anti")
        # Files that come again keep their order, so that a correction added to a folder comes after the rest.
        last = self.files["load"].to_numpy().max(initial=0)
        core = read.filter(~pl.col("context"))["file"].implode()
        known = self.files.with_columns(
            pl.col("load") + again * last, pl.col("context") & ~pl.col("file").is_in(core)
        )
        self._set_files(pl.concat([known, new.with_columns(load=2 * last + 1)], how="diagonal_relaxed"))
        held = records.filter(pl.col("file").is_in(new["name"].implode()))
        rows = describe_versions(held).with_columns(held["line"], held["context"], name=held["file"])
        rows = rows.join(new.select("name", "context", "file"), on=["name", "context"], maintain_order="left")
        rows = rows.drop("name", "context")
        rows = rows.with_columns(key("key", "file", "record", optional("line")))
        self._ledger.admit(rows, pl.Schema())

    def _set_files(self, files: pl.DataFrame) -> None:
        numbered = files.with_columns(pl.col("load").rank("dense"))
        self.files = numbered.select(FILE.names()).cast(FILE).sort("load", "name", "digest")

    def _erase(self, rows: pl.Series) -> None:
        self._ledger.erase(rows)
        left = self.rows.group_by("file").len("records")
        self._set_files(self.files.drop("records").join(left, on="file"))

    def _drop_those_read_again(self, read: pl.DataFrame) -> None:
        """A record of format 1 gives way for good when its line of its file is read again."""
        upgraded = self.files.filter("upgraded").join(read, on="file", how="anti")
        if upgraded.is_empty():
            return
        old, new = (
            self.rows.join(files.select("file", "context", name=_base_name(pl.col("name"))), on="file")
            for files in (upgraded, read)
        )
        title, doi, own_id, author, year = (
            pl.col(name) == pl.col(f"{name}_right")
            for name in ("title", "doi", "source_id", "author", "year")
        )
        same = doi | (own_id & ~pl.col("local")) | (title & (own_id | author | year))
        keeps_standing = pl.col("context") | ~pl.col("context_right")
        self._erase(old.join(new, on=["name", "line"]).filter(same, keeps_standing)["row"])
