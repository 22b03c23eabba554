"""PubMed's XML, of articles and of books."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from frontwatch.loaders.formats.citations import with_ids
from frontwatch.loaders.formats.layout import Batch, fields_of
from frontwatch.loaders.formats.pubmed import PUBMED
from frontwatch.loaders.formats.xml_files import document, first_text, text_of, texts

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

PUBMED_XML = re.compile(r"\A\s*<(?s:.*?)(?<=[< ])Pubmed(?:Book)?Article(?:Set)?[\s>/]")
_RECORD_START = re.compile(rb"<Pubmed(?:Book)?Article[\s>]")
_RECORD_END = re.compile(rb"</Pubmed(?:Book)?Article>")
_PART_BYTES = 1 << 20


def read_xml(text: bytes) -> list[Batch]:
    rows = (
        {"line": lines + cast(int, record.sourceline), **_row(record)}
        for lines, part in _parts(text)
        for record in document(part).iter("PubmedArticle", "PubmedBookArticle")
    )
    return [Batch(PUBMED, "XML", fields_of(rows))]


def _parts(text: bytes) -> Iterator[tuple[int, bytes]]:
    """Runs of records between the file's own opening and close, each with the lines left out before it."""
    first = _RECORD_START.search(text)
    start = first.start() if first else 0
    last = _RECORD_END.search(
        text, max(start, text.rfind(b"</PubmedArticle>"), text.rfind(b"</PubmedBookArticle>"))
    )
    stop = last.end() if last else start
    opening, close, lines = text[:start], text[stop:], 0
    size = max(_PART_BYTES, len(opening) + len(close))
    while end := _RECORD_END.search(text, start + size, stop):
        yield lines, b"".join([opening, text[start : end.end()], close])
        lines += text.count(b"\n", start, end.end())
        start = end.end()
    yield lines, opening + text[start:]


def _row(record: Element) -> dict[str, object]:
    citation = _first(record, "MedlineCitation", "BookDocument")
    article = _first(citation, "Article")
    journal = _first(article, "Journal", "Book")
    issue = _first(journal, "JournalIssue")
    authors = _authors(article) or _authors(journal)
    people = [
        (name, author)
        for author in authors
        if (name := ", ".join(texts(author, "LastName") + texts(author, "ForeName")))
    ]
    retracts = texts(citation, "*/CommentsCorrections[@RefType='RetractionOf']/PMID")
    dates = ("ContributionDate/Year", "*/*/PubDate/*", "*/PubDate/*", "ArticleDate/Year")
    return {
        "pmid": citation.findtext("PMID"),
        "doi": first_text(record, "*/ArticleIdList/ArticleId[@IdType='doi']")
        or first_text(article, "ELocationID[@EIdType='doi']"),
        "title": first_text(article, "ArticleTitle", "VernacularTitle", "Book/BookTitle"),
        "year": first_text(article, *dates),
        "venue": first_text(journal, "Title", "BookTitle"),
        "venue_short": journal.findtext("ISOAbbreviation"),
        "volume": issue.findtext("Volume"),
        "issue": issue.findtext("Issue"),
        "pages": first_text(article, "Pagination/MedlinePgn", "Pagination/StartPage"),
        "abstract": " ".join(texts(article, "Abstract/AbstractText")),
        "full_names": [name for name, _ in people]
        or [first_text(each, "CollectiveName") for each in authors],
        "author_ids": [first_text(author, "Identifier[@Source='ORCID']") for _, author in people],
        **_keywords(citation),
        "references": [with_ids("", pmid=pmid) for pmid in retracts] or _references(record),
        "addresses": [text_of(place) for author in authors for place in author.iter("Affiliation")],
        "funders": texts(article, "GrantList/Grant/Agency"),
        "type": _labels(article, journal),
        "language": article.findtext("Language"),
        "retracted": citation.find("*/CommentsCorrections[@RefType='RetractionIn']") is not None,
        "updated": "-".join(texts(citation, "DateRevised/*")),
    }


def _authors(parent: Element) -> list[Element]:
    """Without editors, and without the misspellings that a correction has replaced."""
    lists = (each for each in parent.iterchildren("AuthorList") if each.get("Type") != "editors")
    return [
        author for each in lists for author in each.iterchildren("Author") if author.get("ValidYN") != "N"
    ]


def _keywords(citation: Element) -> dict[str, list[str]]:
    """Lists that NASA and other indexers own are not the authors'."""
    found = {"keywords": [], "index_keywords": texts(citation, "MeshHeadingList/*/DescriptorName")}
    for each in citation.iterchildren("KeywordList"):
        found["keywords" if each.get("Owner", "NOTNLM") == "NOTNLM" else "index_keywords"] += texts(
            each, "Keyword"
        )
    return found


def _labels(article: Element, journal: Element) -> list[str]:
    if journal.tag == "Book":
        return ["Book" if article.find("ArticleTitle") is None else "Chapter"]
    return texts(article, "PublicationTypeList/PublicationType")


def _references(record: Element) -> list[str]:
    cited: list[dict[str, str]] = []
    for references in record.iterfind("*/ReferenceList"):
        # One walk over them all, since setting up a walk costs more than a reference's parts do.
        for each in references.iter("Reference", "Citation", "ArticleId"):
            if (tag := each.tag) == "Reference":
                cited.append({})
            elif cited:
                cited[-1][each.get("IdType", tag)] = text_of(each)
    return [
        with_ids(
            parts.get("Citation", ""),
            doi=parts.get("doi"),
            pmid=parts.get("pubmed") or parts.get("ArticleId"),
        )
        for parts in cited
    ]


def _first(parent: Element, *tags: str) -> Element:
    """The first child with one of the tags. Books lack some levels, and then the parent stands in."""
    return next(parent.iterchildren(*tags), parent)
