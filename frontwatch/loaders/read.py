"""Read whatever users export into records."""

from __future__ import annotations

import io
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TYPE_CHECKING

import polars as pl

from frontwatch import progress
from frontwatch.errors import FrontwatchError
from frontwatch.executor import release_memory
from frontwatch.loaders.decoding import Encoding, encoding_of, to_utf8
from frontwatch.loaders.files import InputFile, input_files
from frontwatch.loaders.formats.cleaning import to_records
from frontwatch.loaders.formats.detect import Reader, binary_reader, text_reader
from frontwatch.loaders.formats.layout import BadExportError, Batch, Layout, NotAnExportError
from frontwatch.loaders.formats.shortfalls import MARKS, shortfall_notes
from frontwatch.loaders.formats.tables import find_header, read_frame
from frontwatch.loaders.record import FILES, SKIPPED, Reading

if TYPE_CHECKING:
    import pandas as pd

_FILES_AT_ONCE, _WAITING_BYTES = 4, 48_000_000
_COLUMNS_NAMED, _LONGEST_NAME = 50, 60
# In a folder these are no exports, though a read-me may quote a record and a dump holds tables of papers.
_BYSTANDERS = {
    "is a document or a script": r"\.(?:md|[rq]md|rst|tex|html?|py|r|ipynb|docx?|pptx?|od[tp])$",
    "is a read-me": r"[/\\](?:readme|citation)(?:\.txt)?$",
    "is part of a dump written by Frontwatch": r"[/\\]kept-\d+\.parquet$",
}
_BLANK = "the record has no title, DOI, year, authors or references"
_KNOWN = (
    "Frontwatch reads exports of Web of Science, Scopus, OpenAlex, PubMed and other databases, RIS, BibTeX, "
    "EndNote and RefWorks files, and tables with the columns title and year."
)


@dataclass(frozen=True)
class _Outcome:
    """What one file held, or why it was passed over."""

    file: str
    batches: list[Batch] = field(default_factory=list)
    guessed: str | None = None  # the encoding, unless it is plain or the user named it
    refusal: str | None = None

    def skipped(self) -> list[tuple[str, int | None, str]]:
        if self.refusal:
            return [(self.file, None, f"the file {self.refusal}")]
        return [(self.file, line, reason) for batch in self.batches for line, reason in batch.skipped]

    def notes(self) -> list[str]:
        notes = [f"{self.file}: {note}" for batch in self.batches for note in batch.notes]
        if self.guessed:
            notes.append(f"{self.file} was read as {self.guessed}. If names look wrong, give --encoding.")
        return notes


class _Cleaner:
    """Cleans many files at once, since each would pay for the set-up, but not all: raw text is bulky."""

    def __init__(self) -> None:
        self._waiting: dict[Layout, list[pl.DataFrame]] = {}
        self._cleaned: dict[Layout, list[pl.DataFrame]] = {}
        self._bytes = 0.0

    def take(self, outcome: _Outcome) -> _Outcome:
        """The outcome without its rows."""
        for batch in outcome.batches:
            self._waiting.setdefault(batch.layout, []).append(
                batch.fields.with_columns(file=pl.lit(outcome.file))
            )
            self._bytes += batch.fields.estimated_size()
        if self._bytes > _WAITING_BYTES:
            self._clean()
        return replace(outcome, batches=[replace(batch, fields=pl.DataFrame()) for batch in outcome.batches])

    def records(self) -> pl.DataFrame:
        self._clean()
        return pl.concat(part for parts in self._cleaned.values() for part in parts)

    def _clean(self) -> None:
        for layout, parts in self._waiting.items():
            self._cleaned.setdefault(layout, []).append(to_records(layout, pl.concat(parts, how="diagonal")))
        self._waiting, self._bytes = {}, 0


def read_exports(
    paths: str | PathLike[str] | Iterable[str | PathLike[str]], *, encoding: str | None = None
) -> Reading:
    """Read files, folders and archives, telling each file's format from its content.

    A damaged export is an error. So is a file of no known format, unless it lies in a folder or an archive.
    `encoding` is that of the text files that are not Unicode.
    """
    paths = [paths] if isinstance(paths, str | PathLike) else list(paths)
    with progress.step("Reading exports"):
        outcomes, cleaner = [], _Cleaner()
        for outcome in _outcomes(paths, encoding):
            outcomes.append(cleaner.take(outcome))
        if not any(outcome.batches for outcome in outcomes):
            seen = "".join(f" {outcome.file} {outcome.refusal}." for outcome in outcomes[:3])
            raise FrontwatchError(f"Found no export in {', '.join(map(str, paths))}.{seen} {_KNOWN}")
        release_memory()
        return _gather(outcomes, cleaner.records())


def read_table(table: pd.DataFrame | pl.DataFrame, name: str = "DataFrame") -> Reading:
    """Read a pandas or polars table with the columns title and year. Lists may be text with ";".

    >>> read_table(pl.DataFrame({"id": [1], "title": ["Tides"], "year": [2001]})).records["year"].to_list()
    [2001]
    """
    try:
        batch = read_frame(table, "") if isinstance(table, pl.DataFrame) else _read_pandas(table)
    except NotAnExportError as refusal:
        raise FrontwatchError(f"The table {refusal}. {_KNOWN}") from refusal
    except BadExportError as error:
        raise FrontwatchError(f"{name}: {error}") from error
    cleaner = _Cleaner()
    return _gather([cleaner.take(_Outcome(name, [batch]))], cleaner.records())


def _read_pandas(table: pd.DataFrame) -> Batch:
    from pandas.api.types import is_list_like

    def as_text(cell: object) -> str:
        return ";".join(map(str, cell)) if is_list_like(cell) else str(cell)  # type: ignore[call-overload]

    if table.index.name is not None and table.index.name not in table.columns:
        table = table.reset_index()
    _, layout = find_header([list(table.columns)])
    columns = {str(name): column for name, column in table.items() if layout.needs(str(name))}
    for name, column in columns.items():
        # Arrow refuses a column that mixes numbers, text and lists.
        if column.dtype == object:
            columns[name] = column.map(as_text, na_action="ignore")
    texts = pl.DataFrame([pl.Series(name, column.astype("string")) for name, column in columns.items()])
    return read_frame(texts, "", names=list(map(str, table.columns)))


def _outcomes(paths: list[str | PathLike[str]], encoding: str | None) -> Iterator[_Outcome]:
    """Parse a few files while the next is unpacked, and give the outcomes in the files' order."""
    with ThreadPoolExecutor(min(_FILES_AT_ONCE, pl.thread_pool_size())) as pool:
        pending: deque[Future[_Outcome]] = deque()
        for file in input_files(paths):
            try:
                _refuse_bystander(file)
                binary = binary_reader(file.head)
                reader = binary or _text_reader(file, encoding)
            except NotAnExportError as refusal:
                pending.append(pool.submit(_passed_over, file, refusal))
            else:
                pending.append(pool.submit(_parse, file, reader, [file.read()], encoding, is_text=not binary))
            if len(pending) >= _FILES_AT_ONCE:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _refuse_bystander(file: InputFile) -> None:
    for refusal, pattern in _BYSTANDERS.items():
        if not file.named and re.search(pattern, file.name, re.IGNORECASE):
            raise NotAnExportError(refusal)


def _text_reader(file: InputFile, named: str | None) -> Reader:
    encoding = encoding_of(file.head, named)
    try:
        text = io.TextIOWrapper(io.BytesIO(file.head), encoding.name, errors="replace").read()
    except UnicodeError as error:
        raise FrontwatchError(f"{file.name} is not in {encoding.name}. Check --encoding.") from error
    if not text.strip():
        raise NotAnExportError("is empty")
    try:
        return text_reader(text.removeprefix("\ufeff"))
    except NotAnExportError as refusal:
        if encoding.is_sure:
            raise
        raise NotAnExportError(f"{refusal}, or needs --encoding") from refusal


def _parse(
    file: InputFile, reader: Reader, content: list[bytes], named: str | None, *, is_text: bool
) -> _Outcome:
    # The content comes in a list, so that the bytes can be freed once they are decoded.
    encoding = encoding_of(content[0], named) if is_text else Encoding("ascii")
    try:
        batches = reader(to_utf8(content.pop(), file.name, encoding) if is_text else content.pop())
    except NotAnExportError as refusal:
        return _passed_over(file, refusal)
    except BadExportError as error:
        raise FrontwatchError(f"{file.name}: {error}") from error
    plain = encoding.is_unicode or encoding.name in ("ascii", named)
    return _Outcome(file.name, batches, None if plain else encoding.name)


def _passed_over(file: InputFile, refusal: NotAnExportError) -> _Outcome:
    if file.named:
        raise FrontwatchError(f"{file.name} {refusal}. {_KNOWN}") from refusal
    return _Outcome(file.name, refusal=str(refusal))


def _gather(outcomes: list[_Outcome], records: pl.DataFrame) -> Reading:
    formats = {outcome.file: outcome.batches[0].format for outcome in outcomes if outcome.batches}
    notes = tuple(note for outcome in outcomes for note in outcome.notes())
    skipped = pl.DataFrame([row for outcome in outcomes for row in outcome.skipped()], SKIPPED, orient="row")
    blank = records["title"].is_null() & records["doi"].is_null() & records["year"].is_null()
    blank &= (records["authors"].list.len() == 0) & (records["references"].list.len() == 0)
    if blank.any():
        blanks = records.filter(blank).select("file", "line", reason=pl.lit(_BLANK))
        skipped, records = pl.concat([skipped, blanks]), records.filter(~blank)
    counts = dict(records["file"].value_counts().iter_rows())
    files = pl.DataFrame(
        [(file, name, counts.get(file, 0)) for file, name in formats.items()], FILES, orient="row"
    )
    notes += (*_ignored_notes(outcomes), *shortfall_notes(records))
    return Reading(records.drop(MARKS), skipped.sort("file", "line"), files, notes)


def _ignored_notes(outcomes: list[_Outcome]) -> Iterator[str]:
    """One note for each format, since a corpus comes as many files with one header."""
    found: dict[str, dict[str, Sequence[str]]] = {}
    for outcome in outcomes:
        for batch in outcome.batches:
            if batch.ignored:
                files = found.setdefault(batch.format, {})
                files[outcome.file] = [*files.get(outcome.file, ()), *batch.ignored]
    for files in found.values():
        names = list(dict.fromkeys(name[:_LONGEST_NAME] for names in files.values() for name in names))
        where = next(iter(files)) + (f" and {len(files) - 1:,} more" if len(files) > 1 else "")
        rest = f" and {len(names) - _COLUMNS_NAMED:,} more" if names[_COLUMNS_NAMED:] else ""
        yield f"Columns of {where} that were ignored: {', '.join(names[:_COLUMNS_NAMED])}{rest}."
