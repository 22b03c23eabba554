"""The plain table: id, title, year, and what else the user has."""

from __future__ import annotations

import polars as pl

from frontwatch.errors import FrontwatchError
from frontwatch.loaders.formats.cleaning import where_found, year_of
from frontwatch.loaders.formats.layout import ITEM, Layout

REQUIRED = ("id", "title", "year")
_OPTIONAL = ("doi", "venue", "abstract", "volume", "issue", "first_page", "pages", "article_number", "pmid")
_LISTS = ("authors", "keywords", "references")
_WHOLE_NUMBERS = rf"^\d+\.0(?:{ITEM}\d+\.0)*$"
_YEAR_CURE = "Write a year from 1400 to 2099 with four digits, or leave it empty."
_ID_CURE = "A spreadsheet has rounded it. Format the column as text, and fill it again."


def _refine(fields: pl.DataFrame) -> pl.DataFrame:
    year = pl.col("year")
    _refuse(fields, "year", year.str.contains(r"[1-9].*\d|\d.*[1-9]") & year_of(year).is_null(), _YEAR_CURE)
    _refuse(fields, "source_id", pl.col("source_id").str.contains(r"^\d(?:[.,]\d+)?E\+\d+$"), _ID_CURE)
    # A column of whole numbers with a gap in it comes out of pandas as 12.0.
    fields = fields.with_columns(
        where_found(pl.col(name), _WHOLE_NUMBERS, lambda cells: cells.str.replace_all(".0", "", literal=True))
        for name in ("source_id", "references")
    )
    return fields.with_columns(_split(pl.col(name)) for name in _LISTS)


def _refuse(fields: pl.DataFrame, name: str, is_unclear: pl.Expr, cure: str) -> None:
    for file, line, value in fields.select("file", "line", name).filter(is_unclear).head(1).iter_rows():
        raise FrontwatchError(
            f"{file}: the {name.removeprefix('source_')} at line {line} is '{value[:40]}'. {cure}"
        )


def _split(text: pl.Expr) -> pl.Expr:
    text = where_found(text, r"""^\[(?:['"].*['"]|[\d, ]*)\]$""", _unbracketed)
    text = text.str.replace_all(";", ITEM, literal=True)
    # The semicolon in a DOI such as 10.1002/(SICI)...3.0.CO;2-O separates nothing.
    return where_found(
        text,
        rf"\.0\.(?:co|CO){ITEM}",
        lambda cells: cells.str.replace_all(rf"(\.0\.(?:co|CO)){ITEM}(2-)", "$1;$2"),
    )


def _unbracketed(cells: pl.Series) -> pl.Series:
    """The items of ['a', 'b'], which is how pandas writes a list to CSV."""
    quoted = cells.str.extract_all(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\d+""")
    return quoted.list.eval(pl.element().str.replace(r"""^['"](.*)['"]$""", "$1")).list.join(ITEM)


PLAIN = Layout(
    "plain table",
    "table",
    {"source_id": "id", **{name: name for name in ("title", "year", *_OPTIONAL, *_LISTS)}}
    | {"authors": "authors|author", "keywords": "keywords|keyword", "venue": "venue|journal"},
    marks=("|".join(REQUIRED),),
    refine=_refine,
)
