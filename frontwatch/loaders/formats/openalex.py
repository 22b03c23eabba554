"""OpenAlex works, as JSON and as tables."""

from __future__ import annotations

from dataclasses import replace

import msgspec
import polars as pl

from frontwatch.loaders.formats.layout import ITEM, Layout

WORK_ID = r"\b(W\d+)\b"


class _Named(msgspec.Struct, gc=False):
    display_name: str | None = None
    keyword: str | None = None  # until 2024


class _Author(_Named):
    id: str | None = None
    orcid: str | None = None


class _Authorship(msgspec.Struct, gc=False):
    author: _Author | None = None
    raw_author_name: str | None = None


class _Location(msgspec.Struct, gc=False):
    source: _Named | None = None
    raw_source_name: str | None = None


class _Biblio(msgspec.Struct, gc=False):
    volume: str | int | None = None
    issue: str | int | None = None
    first_page: str | int | None = None


class _Ids(msgspec.Struct, gc=False):
    pmid: str | int | None = None


class Work(msgspec.Struct, gc=False):
    """The fields that are read, and so the ones that a harvest asks for."""

    id: str | None = None
    doi: str | None = None
    ids: _Ids | None = None
    title: str | None = None
    display_name: str | None = None
    publication_year: int | str | None = None
    primary_location: _Location | None = None
    biblio: _Biblio | None = None
    authorships: list[_Authorship] | None = None
    keywords: list[_Named | str] | None = None
    referenced_works: list[str | None] | None = None
    referenced_works_count: int | None = None
    abstract_inverted_index: dict[str, tuple[int, ...] | None] | None = None


class SavedWork(Work):
    """A work as older snapshots and other tools save it."""

    host_venue: _Named | None = None
    abstract: str | None = None

    def row(self) -> dict[str, object]:
        location, biblio = self.primary_location or _Location(), self.biblio or _Biblio()
        people = [(each.author or _Author(), each.raw_author_name) for each in self.authorships or ()]
        named = [(author, name) for author, raw in people if (name := author.display_name or raw)]
        keywords = [
            each if isinstance(each, str) else each.display_name or each.keyword
            for each in self.keywords or ()
        ]
        return {
            "source_id": self.id,
            "doi": self.doi,
            "pmid": self.ids and self.ids.pmid,
            "title": self.title or self.display_name,
            "year": self.publication_year,
            "venue": (location.source or self.host_venue or _Named()).display_name
            or location.raw_source_name,
            **msgspec.structs.asdict(biblio),
            "abstract": self.abstract or _uninverted(self.abstract_inverted_index or {}),
            "authors": [name for _, name in named],
            "author_ids": [author.id or "" for author, _ in named],
            "orcids": [author.orcid or "" for author, _ in named],
            "keywords": keywords,
            "references": self.referenced_works,
            "stated_references": self.referenced_works_count,
        }


def _uninverted(index: dict[str, tuple[int, ...] | None]) -> str:
    words = {position: word for word, positions in index.items() for position in positions or ()}
    return " ".join([words[position] for position in sorted(words)])


def _refine(fields: pl.DataFrame) -> pl.DataFrame:
    people = fields.select("authors", "author_ids", "orcids").iter_rows()
    return fields.with_columns(
        pl.col("source_id").str.extract(WORK_ID),
        author_ids=pl.Series([_paired_ids(*row) for row in people], dtype=pl.String),
    )


def _paired_ids(names: str | None, own_ids: str | None, orcids: str | None) -> str:
    count = (names or "").count(ITEM) + 1
    paired = [""] * count
    for scheme, text in (("openalex", own_ids), ("orcid", orcids)):
        ids = [each.rpartition("/")[2].strip() for each in (text or "").split(ITEM)]
        if len(ids) == count:
            # A9999999999 and A5317838346 stand for any unknown or deleted author.
            known = [each if each[1:4].isdigit() and each not in _NOBODY else "" for each in ids]
            paired = [
                f"{so_far} {scheme}:{each}" if each else so_far
                for so_far, each in zip(paired, known, strict=True)
            ]
    return ITEM.join(paired)


_NOBODY = ("A9999999999", "A5317838346")
_LISTS = ("authors", "author_ids", "orcids", "keywords", "references")

OPENALEX = Layout(
    "OpenAlex",
    "openalex",
    {
        "source_id": "id|Work ID|OpenAlex ID",
        "doi": "doi",
        "pmid": "ids.pmid|pmid|PubMed ID",
        "title": "title|display_name",
        "year": "publication_year|Year|publication_date|Date",
        "venue": "primary_location.source.display_name|primary_location_display_name|Source",
        "volume": "biblio.volume|Volume",
        "issue": "biblio.issue|Issue",
        "first_page": "biblio.first_page|First page",
        "abstract": "abstract",
        "authors": "authorships.author.display_name|author_names|Author|Authors|authorships.raw_author_name",
        "author_ids": "authorships.author.id|author_ids|Author ID",
        "orcids": "authorships.author.orcid|author_orcids|ORCID|ORCIDs",
        "keywords": "keywords.display_name|keywords.keyword|Keyword|Keywords",
        "references": "referenced_works|References|Cites",
        "stated_references": "referenced_works_count|Reference count|References count",
    },
    id_pattern=WORK_ID,
    refine=_refine,
)
OPENALEX_TABLE = replace(
    OPENALEX,
    marks=(
        "id|display_name|publication_year",
        "id|title|publication_year|referenced_works",
        "id|title|publication_year|authorships.author.display_name",
        "Work ID|Title|Year",
    ),
    separators=dict.fromkeys(_LISTS, "|"),
)
