"""Tables of any kind: find the header, tell the source from it, and take its fields."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from frontwatch.loaders.files import MAX_FILE_BYTES, unpacked_limit
from frontwatch.loaders.formats.column_maps import TABLE_LAYOUTS
from frontwatch.loaders.formats.layout import (
    ITEM,
    BadExportError,
    Batch,
    Layout,
    NotAnExportError,
    cell_text,
    column_key,
    truncated,
)
from frontwatch.loaders.formats.plain import REQUIRED

HEADER_ROWS = 50
_TOTAL = re.compile(r"(?i)\s*(?:grand )?(?:total|sum):?\s*")
MAX_CELLS = 30_000_000
_PARQUET_ROWS = 1024
# Frontwatch's own tables of papers look like a plain table, but for these.
_RESULT_COLUMNS = {"frontid", "areaid"}


def find_header(rows: Iterable[Sequence[object]]) -> tuple[int, Layout]:
    """The position of the first row that is a known header, and its layout."""
    nearest: set[str] = set()
    for position, row in enumerate(rows):
        keys = {column_key(cell) for cell in row}
        if keys & _RESULT_COLUMNS and "title" in keys and not keys & {"references", "keywords"}:
            raise NotAnExportError("is a table of results written by Frontwatch")
        for layout in TABLE_LAYOUTS:
            if layout.matches(keys):
                return position, layout
        nearest = max(nearest, keys.intersection(REQUIRED), key=len)
    if len(nearest) == len(REQUIRED) - 1:
        (missing,) = set(REQUIRED) - nearest
        raise NotAnExportError(f"has no column '{missing}' (a plain table needs id, title and year)")
    raise NotAnExportError("is not an export in a known format")


def table_batch(
    layout: Layout,
    syntax: str,
    header: Sequence[str],
    table: pl.DataFrame,
    skipped: Sequence[tuple[int, str]] = (),
) -> Batch:
    """The records under `header`: all rows but empty ones, and the header's repeats in joined files."""
    fields = layout.pick(table, header)
    filled = pl.any_horizontal(pl.col(pl.String).str.contains(r"\S")).fill_null(False)
    repeat = pl.all_horizontal(pl.col("^(title|year)$").is_in(header)).fill_null(False)
    fields = fields.filter(filled & ~repeat)
    last = fields.row(-1, named=True) if fields.height else {}
    if (
        not last.get("year")
        and not last.get("doi")
        and any(_TOTAL.fullmatch(str(cell)) for cell in last.values())
    ):
        return Batch(layout, syntax, fields.head(-1), [*skipped, (last["line"], "the row is a total")])
    return Batch(layout, syntax, fields, skipped)


def read_frame(
    frame: pl.DataFrame, syntax: str, lines: Sequence[int] | None = None, layout: Layout | None = None
) -> Batch:
    """Read a table whose columns have names and types."""
    layout = layout or find_header([frame.columns])[1]
    header = [name for name in frame.columns if layout.needs(name)]
    table = pl.DataFrame([_as_text(frame[name]).alias(str(place)) for place, name in enumerate(header)])
    table.insert_column(0, pl.Series("line", lines or range(1, frame.height + 1), pl.Int64))
    return table_batch(layout, syntax, header, table)


def read_parquet(data: bytes) -> list[Batch]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        _, layout = find_header([file.schema_arrow.names])
        names = list(filter(layout.needs, file.schema_arrow.names))
        limit = min(MAX_FILE_BYTES, unpacked_limit(len(data)))
        declared = sum(file.metadata.row_group(at).total_byte_size for at in range(file.num_row_groups))
        # A value that repeats is stored once, so the declared size may be far too small.
        parts, size = [], 0
        for part in file.iter_batches(_PARQUET_ROWS, columns=names) if declared <= limit else ():
            size += part.nbytes
            if size > limit:
                break
            parts.append(part)
        if max(declared, size) > limit:
            raise BadExportError(
                f"it unpacks to over {limit / 1e6:,.0f} MB, the limit for its size. Save it as CSV."
            )
        table = pa.Table.from_batches(parts) if parts else file.read(names)
        table.validate(full=True)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise truncated(f"it is not whole Parquet ({str(error).strip()})") from error
    return [read_frame(pl.DataFrame(table), "Parquet", layout=layout)]


def read_workbook(data: bytes) -> list[Batch]:
    """Read each sheet that has a known header."""
    batches, refusals = [], []
    for rows in _sheets(data):
        try:
            position, layout = find_header(rows[:HEADER_ROWS])
        except NotAnExportError as refusal:
            refusals.append(refusal)
            continue
        header, body = [str(cell) for cell in rows[position]], rows[position + 1 :]
        places = [place for place, name in enumerate(header) if layout.needs(name)]
        columns = [pl.Series(str(at), [cell_text(row[at]) for row in body], pl.String) for at in places]
        lines = pl.Series("line", range(position + 2, len(rows) + 1), pl.Int64)
        batches.append(
            table_batch(layout, "Excel", [header[at] for at in places], pl.DataFrame([lines, *columns]))
        )
    if not batches:
        raise refusals[0] if refusals else NotAnExportError("is not an export in a known format")
    return batches


def _sheets(data: bytes) -> Iterator[Sequence[Sequence[object]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    too_many_cells = BadExportError(
        f"a sheet spans over {MAX_CELLS:,} cells, which is the limit. Save it as CSV."
    )
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if (sheet.total_height + 1) * (sheet.total_width + 1) > MAX_CELLS:
                raise too_many_cells
            yield sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        if "limit" in str(error):
            raise too_many_cells from error
        raise truncated(f"it is not a whole, unlocked workbook ({error})") from error


def _as_text(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.Array):
        column = column.arr.to_list()
    inner = column.dtype.inner if isinstance(column.dtype, pl.List) else column.dtype
    if inner.is_nested() or inner in (pl.Object, pl.Duration):
        raise BadExportError(
            f"the column '{column.name}' holds {inner}. Give text, numbers or lists of them."
        )
    if isinstance(column.dtype, pl.List):
        return column.cast(pl.List(pl.String)).list.join(ITEM)
    return column.fill_nan(None).cast(pl.String) if inner.is_float() else column.cast(pl.String, strict=False)
