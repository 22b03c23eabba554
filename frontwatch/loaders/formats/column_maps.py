"""The sources that come as tables."""

from __future__ import annotations

import re

import polars as pl

from frontwatch.loaders.formats.citations import citation
from frontwatch.loaders.formats.cleaning import each, where_found
from frontwatch.loaders.formats.layout import ITEM, Layout
from frontwatch.loaders.formats.openalex import OPENALEX_TABLE
from frontwatch.loaders.formats.plain import PLAIN
from frontwatch.loaders.formats.pubmed import PUBMED
from frontwatch.loaders.formats.scopus import SCOPUS
from frontwatch.loaders.formats.wos import WOS

_DIMENSIONS_REFERENCE = re.compile(
    r"\[(?P<author>[^;\]]*)[^|]*\|[^|]*\|(?P<venue>.*)\|(?P<year>\d{4}|)\|(?P<volume>[^|]*)\|[^|]*\|"
    r"(?P<page>[^|]*)\|(?P<doi>[^|]*)\|(?P<id>pub\.\d+|)(?:\|\d*)?;?"
)


def _dimensions_references(text: str) -> str:
    """Rewrite [authors]|[their ids]|source|year|volume|issue|pages|DOI|id|times cited."""
    works = []
    for work in re.split(r"; ?(?=\[)", text):
        if found := _DIMENSIONS_REFERENCE.fullmatch(work):
            parts = found.groupdict()
            own_id = parts.pop("id")
            work = ", ".join(filter(None, [citation(**parts), own_id]))
        works.append(work)
    return ITEM.join(works)


def _refine_dimensions(fields: pl.DataFrame) -> pl.DataFrame:
    return fields.with_columns(where_found(pl.col("references"), r"\|", each(_dimensions_references)))


DIMENSIONS = Layout(
    "Dimensions",
    "dimensions",
    {
        "source_id": "Publication ID",
        "pmid": "PMID",
        "doi": "DOI",
        "title": "Title",
        "year": "PubYear|Publication date|Publication date (online)",
        "venue": "Source title|Anthology title|Source title/Anthology title",
        "volume": "Volume",
        "issue": "Issue",
        "pages": "Pagination",
        "abstract": "Abstract",
        "authors": "Authors",
        "keywords": "MeSH terms|Keywords",
        "references": "Cited references",
    },
    marks=("Publication ID|Title|PubYear", "Publication ID|Title|Dimensions URL"),
    separators={"authors": ";", "keywords": ";"},
    id_pattern=r"(pub\.\d+)",
    refine=_refine_dimensions,
)

LENS = Layout(
    "Lens",
    "lens",
    {
        "source_id": "Lens ID",
        "pmid": "PMID",
        "doi": "DOI",
        "title": "Title",
        "year": "Publication Year|Date Published",
        "venue": "Source Title",
        "volume": "Volume",
        "issue": "Issue Number",
        "first_page": "Start Page",
        "abstract": "Abstract",
        "authors": "Author/s",
        "keywords": "Keywords",
        "references": "References",
    },
    marks=("Lens ID|Title|Author/s", "Lens ID|Title|Source Title", "Lens ID|Title|References"),
    separators={"authors": ";", "keywords": ";", "references": ";"},
    id_pattern=r"((?:\d{3}-){4}\d\d[\dX])",
)


def _refine_ieee(fields: pl.DataFrame) -> pl.DataFrame:
    return fields.with_columns(pl.col("source_id").str.extract(r"arnumber=(\d+)"))


IEEE = Layout(
    "IEEE Xplore",
    "ieee",
    {
        "source_id": "PDF Link",
        "doi": "DOI",
        "title": "Document Title",
        "year": "Publication Year|Year|Online Date",
        "venue": "Publication Title",
        "volume": "Volume",
        "issue": "Issue",
        "first_page": "Start Page",
        "abstract": "Abstract",
        "authors": "Authors",
        "keywords": "Author Keywords|IEEE Terms",
        "stated_references": "Reference Count",
    },
    marks=("Document Title|Publication Title",),
    separators={"authors": ";", "keywords": ";"},
    id_pattern=r"(\d+)",
    refine=_refine_ieee,
)

# The first that fits a header counts, so that a vendor's table stays one when its user adds a column "id".
TABLE_LAYOUTS = (WOS, SCOPUS, OPENALEX_TABLE, DIMENSIONS, LENS, IEEE, PUBMED, PLAIN)
