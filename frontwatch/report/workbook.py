"""Tables as the sheets of an Excel workbook."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import xlsxwriter

SHEET_ROWS = 1_048_576
CELL_LENGTH = 32_767
_WIDEST_COLUMN = 60


def misfit(table: pl.DataFrame) -> str | None:
    """Why no sheet can hold the whole table, if none can."""
    if table.height >= SHEET_ROWS:
        return f"its {table.height:,} rows are more than a sheet holds"
    for column in table.select(pl.col(pl.String)):
        # Excel counts UTF-16 units, of which a character has at most as many as it has bytes.
        long_texts = column.filter(column.str.len_bytes() > CELL_LENGTH)
        if any(len(text.encode("utf-16-le")) > 2 * CELL_LENGTH for text in long_texts):
            return (
                f"its column {column.name} has a text over the {CELL_LENGTH:,} characters that a cell holds"
            )
    return None


@contextmanager
def open_workbook(path: Path) -> Iterator[xlsxwriter.Workbook]:
    """A workbook that keeps its rows on disk, and is written when its `with` block ends."""
    options = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True, "nan_inf_to_errors": True}
    # On a full disk, an archive that was being written to a file would fail again when it is collected.
    packed = io.BytesIO()
    book = xlsxwriter.Workbook(packed, options)
    yield book
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None
    path.write_bytes(packed.getbuffer())


def add_sheet(book: xlsxwriter.Workbook, name: str, table: pl.DataFrame) -> None:
    """Add a table that fits. Cells are written by their column's type, so text never becomes a formula."""
    sheet = book.add_worksheet(name)
    sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, table.height, table.width - 1)
    writers = []
    for place, column in enumerate(table):
        sheet.set_column(place, place, _width(column))
        other = sheet.write_boolean if column.dtype == pl.Boolean else sheet.write_string
        writers.append(sheet.write_number if column.dtype.is_numeric() else other)
    for number, row in enumerate(table.iter_rows(), start=1):
        for place, value in enumerate(row):
            if value is not None:
                writers[place](number, place, value)


def _width(column: pl.Series) -> int:
    texts = column.head(100).drop_nulls().to_list() if column.dtype == pl.String else []
    return min(_WIDEST_COLUMN, max(len(text) for text in [column.name, *texts]) + 4)
