"""Scopus: its columns, and its ways of listing authors and references in CSV, RIS and BibTeX."""

from __future__ import annotations

import re

import polars as pl

from frontwatch.loaders.formats.cells import each, where_found
from frontwatch.loaders.formats.layout import ITEM, Layout
from frontwatch.loaders.formats.names import surname_first

_EID = r"(2-s2\.0-\d+)"
_YEAR_LAST = re.compile(r"\(\d{4}\)\.?$")
_YEAR_INSIDE = re.compile(r"\(\d{4}\) \S")
_LOCATOR = re.compile(r"\d|://")
_LONGEST_NAME, _YEAR_LETTERS = 60, len("(2000).")
_GRANTS = re.compile(r"(?:, |^)\(.*|: .*")
_ACRONYM = re.compile(r"\S*[A-Z]\S*[A-Z]\S*")


def split_references(text: str) -> list[str]:
    """One text for each cited work, in any of Scopus's styles.

    "; " parts the works. The newest style puts it between authors too, so a bare name joins what follows.

    >>> split_references("Ito K.; Roy B., Tides, Nature, 5, (2001); Sea Atlas, (1999)")
    ['Ito K.; Roy B., Tides, Nature, 5, (2001)', 'Sea Atlas, (1999)']
    """
    pieces = [piece for piece in map(str.strip, text.split("; ")) if piece not in ("", "undefined")]
    year_last = sum(bool(_YEAR_LAST.search(piece[-_YEAR_LETTERS:])) for piece in pieces)
    newer_style = year_last > 0 and year_last > sum(bool(_YEAR_INSIDE.search(piece)) for piece in pieces)
    names_apart = newer_style and sum(_is_name(piece, by_initials=True) for piece in pieces) > 1
    works: list[list[str]] = []
    names: list[str] = []
    for piece in pieces:
        if _is_name(piece, by_initials=not names_apart):
            names.append(piece)
        elif newer_style and works and not names and _continues(works[-1][-1], piece):
            works[-1].append(piece)
        else:
            works.append([*names, piece])
            names = []
    return ["; ".join(work) for work in works] + names


def _is_name(piece: str, *, by_initials: bool) -> bool:
    if len(piece) > _LONGEST_NAME or "," in piece or _LOCATOR.search(piece):
        return False
    *surname, last = piece.removesuffix(" Jr.").split()
    if surname and last.isupper() and ("." in last or len(last) <= 3):
        return True
    # Given names in full, as in "Paus Ralf".
    return not by_initials and len(surname) <= 3 and last[0].isupper() and piece[0].isupper()


def _continues(before: str, piece: str) -> bool:
    """Whether the semicolon between the two lies inside a title."""
    unfinished = piece[0].islower() or before.count("(") > before.count(")")
    return unfinished and not _YEAR_LAST.search(before) and not _opens_with_author(piece)


def _opens_with_author(piece: str) -> bool:
    first = piece.partition(",")[0].strip()
    return "://" in first or (bool(first) and _is_name(first, by_initials=True))


def eid_in(text: pl.Expr) -> pl.Expr:
    """The EID in a text, or the one that a link to Scopus stands for."""
    return text.str.replace(r"scopus\.com/pages/publications/", "2-s2.0-").str.extract(_EID)


def _funder(details: str) -> str:
    """The name in "Name, ACRONYM, (grants)" or "Name, ACRONYM: grants". Older BibTeX writes it twice.

    >>> _funder("Tide Fund, OrlenTide Fund, Orlen, TFO, 2017/06-7")
    'Tide Fund, Orlen'
    """
    parts = _GRANTS.sub("", details.strip()).split(", ")
    while len(parts) > 1 and (_ACRONYM.fullmatch(parts[-1]) or re.search(r"\d\d", parts[-1])):
        parts.pop()
    name = ", ".join(parts)
    half = name[: len(name) // 2]
    return half if name == half * 2 else name


def _refine(fields: pl.DataFrame) -> pl.DataFrame:
    # Before 2023, commas part the authors: "Ito K., Roy B." or "Ito, K., Roy, B.".
    names = where_found(
        pl.col("authors"),
        rf"^[^;{ITEM}]*$",
        lambda cells: cells.str.replace_all(r"\., ((?:Jr\.|Sr\.|I{2,3})(?:,|$))", ". $1").str.replace_all(
            r"(\.| I{2,3}), ", f"$1{ITEM}"
        ),
    )
    names = names.str.replace_all(";", ITEM).str.replace_all(r" ?\(\d+\)", "")
    ids = pl.col("author_ids").str.strip_chars_end("; ").str.replace_all(r"(\d+)(?:\.0$)?", "scopus:$1")
    return fields.with_columns(
        eid_in(pl.col("source_id")),
        surname_first(names),
        where_found(pl.col("funders"), ".", each(lambda text: ITEM.join(map(_funder, text.split(ITEM))))),
        ids.str.replace_all(";", ITEM),
        where_found(pl.col("references"), "; ", each(lambda text: ITEM.join(split_references(text)))),
    )


# The headings follow the language of Scopus's web site: English, Chinese or Russian.
SCOPUS = Layout(
    "Scopus",
    "scopus",
    {
        "source_id": "EID|Link|URL",
        "pmid": "PubMed ID|Идентификатор PubMed",
        "doi": "DOI",
        "title": "Title|Titles|文献标题|标题|Название документа|Название",
        "year": "Year|年份|Год",
        "venue": "Source title|Journal|Booktitle|来源出版物名称|Название источника",
        "venue_short": "Abbreviated Source Title|abbrev_source_title|Сокращенное название источника",
        "volume": "Volume|卷|Том",
        "issue": "Issue|Number|期|Выпуск",
        "first_page": "Page start|起始页码|Страница начала",
        "pages": "Pages",
        "article_number": "Art. No.|art_number|论文编号|Статья №",
        "abstract": "Abstract|摘要|Краткое описание",
        "authors": "Author full names|Authors|Author|作者|Автор (ы)|Авторы",
        "author_ids": "Author(s) ID|Author Ids|作者 ID",
        "keywords": "Author Keywords|作者关键字|Ключевые слова автора",
        "index_keywords": "Index Keywords|Indexed Keywords|Keywords|索引关键字|Ключевые слова указателя",
        "references": "References|参考文献|Пристатейные ссылки",
        "addresses": "Affiliations|Affiliation|归属机构|Организации",
        "funders": "Funding Details|出资详情|资助详情|Сведения о финансировании",
        "type": "Document Type|Type|文献类型|Тип документа",
        "language": "Language of Original Document|Language|原始文献语言|Язык оригинального документа",
        "times_cited": "Cited by|施引文献|Цитирования",
    },
    marks=(
        *("EID|Title", "EID|Titles", "EID|年份", "EID|Год"),
        *("Title|Year|Source title|Cited by", "Title|Year|Source title|Link"),
    ),
    separators=dict.fromkeys(("keywords", "index_keywords", "addresses", "funders"), ";"),
    id_pattern=_EID,
    refine=_refine,
    repeated_column="fundingtext",
)
