"""Crossref works, and the CSL JSON that reference managers write in the same shape."""

from __future__ import annotations

import msgspec

from frontwatch.loaders.formats.citations import citation, with_ids
from frontwatch.loaders.formats.layout import Layout

CROSSREF = Layout("Crossref", "crossref", {})

_Texts = list[str | None] | str | None
_Number = str | int | float | None


def _hyphenated(name: str) -> str:
    return name.upper() if name in ("doi", "orcid", "pmid") else name.replace("_", "-")


class _Part(msgspec.Struct, rename=_hyphenated):
    pass


class _Date(_Part):
    date_parts: list[list[_Number]] | None = None

    def year(self) -> _Number:
        return self.date_parts[0][0] if self.date_parts and self.date_parts[0] else None


class _Author(_Part):
    family: str | None = None
    given: str | None = None
    name: str | None = None
    literal: str | None = None
    orcid: str | None = None

    def full_name(self) -> str | None:
        return ", ".join(filter(None, [self.family, self.given])).strip() or self.name or self.literal


class _Reference(_Part):
    doi: str | None = None
    unstructured: str | None = None
    author: str | None = None
    year: _Number = None
    journal_title: str | None = None
    volume_title: str | None = None
    series_title: str | None = None
    article_title: str | None = None
    volume: _Number = None
    first_page: _Number = None

    def text(self) -> str:
        if self.unstructured and not (self.author and self.year):
            return with_ids(self.unstructured, doi=self.doi)
        venue = self.journal_title or self.volume_title or self.series_title or self.article_title
        return citation(
            author=self.author,
            year=self.year,
            venue=venue,
            volume=self.volume,
            page=self.first_page,
            doi=self.doi,
        )


class Work(_Part):
    doi: str | None = None
    pmid: _Number = None
    title: _Texts = None
    subtitle: _Texts = None
    container_title: _Texts = None
    short_container_title: _Texts = None
    issued: _Date | None = None
    published: _Date | None = None
    published_print: _Date | None = None
    volume: _Number = None
    issue: _Number = None
    page: _Number = None
    article_number: _Number = None
    abstract: str | None = None
    author: list[_Author] | None = None
    subject: _Texts = None
    reference: list[_Reference] | None = None
    reference_count: int | None = None

    def row(self) -> dict[str, object]:
        title, subtitle = _first(self.title), _first(self.subtitle)
        # References give the year of the printed issue, which may be after the first appearance online.
        dates = (self.published_print, self.issued, self.published)
        authors = [author for author in self.author or () if author.full_name()]
        return {
            "doi": self.doi,
            "pmid": self.pmid,
            "title": title if subtitle in title else f"{title}: {subtitle}".removeprefix(": "),
            "year": next((date.year() for date in dates if date and date.year()), None),
            "venue": _first(self.container_title),
            "venue_short": _first(self.short_container_title),
            "volume": self.volume,
            "issue": self.issue,
            "pages": self.page,
            "article_number": self.article_number,
            "abstract": self.abstract,
            "authors": [author.full_name() for author in authors],
            "author_ids": [each.orcid and "orcid:" + each.orcid.rpartition("/")[2] for each in authors],
            "keywords": self.subject,
            "references": [reference.text() for reference in self.reference or ()],
            "stated_references": self.reference_count,
        }


def _first(texts: _Texts) -> str:
    return (texts if isinstance(texts, str) else next(filter(None, texts or ()), "")) or ""
