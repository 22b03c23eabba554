"""PubMed: MEDLINE text, XML and CSV."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import polars as pl

from frontwatch.loaders.formats.citations import with_ids
from frontwatch.loaders.formats.layout import ITEM, BadExportError, Batch, Layout, fields_of, truncated
from frontwatch.loaders.formats.tagged import by_record, tagged_fields

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

MEDLINE_TEXT = re.compile(r"^PMID- ?\d+ *\n", re.M)
PUBMED_XML = re.compile(r"\A\s*<(?s:.*?)(?<=[< ])Pubmed(?:Book)?Article(?:Set)?[\s>/]")
_ORCID = r"(\d{4})-?(\d{4})-?(\d{4})-?(\d{3}[\dX])"


def _refine(fields: pl.DataFrame) -> pl.DataFrame:
    names = pl.col("authors")
    # "Ito K, Roy BC." in the CSV, and "Ito K" in old MEDLINE.
    names = names.str.replace_all(r"( \p{Lu}{1,3})(?:, |\.$)", f"$1{ITEM}")
    names = names.str.replace_all(rf"(^|{ITEM})([^,{ITEM}]+) (\p{{Lu}}{{1,3}})\b", "$1$2, $3")
    return fields.with_columns(
        pl.when(pl.col("full_names").is_null()).then(names).otherwise("full_names").alias("authors"),
        pl.col("author_ids").str.replace_all(_ORCID, " orcid:$1-$2-$3-$4 "),
        # PubMed ends each title with a stop, and brackets those that it translated.
        pl.col("title").str.strip_suffix(".").str.replace(r"^\[([^\[\]]*)\]$", "$1"),
        source_id="pmid",
    )


PUBMED = Layout(
    "PubMed",
    "pubmed",
    {
        "pmid": "PMID",
        "doi": "DOI",
        "title": "TI|Title|BTI|TT",
        "year": "DP|Publication Year|DEP",
        "venue": "JT|Journal/Book|BTI",
        "venue_short": "TA",
        "volume": "VI",
        "issue": "IP",
        "pages": "PG",
        "abstract": "AB|OAB",
        "full_names": "FAU|CN",
        "authors": "AU|Authors",
        "author_ids": "AUID",
        "keywords": "OT|MH",
        "stated_references": "RF",
    },
    marks=("PMID|Title|Journal/Book",),
    refine=_refine,
)


def read_medline(text: bytes) -> list[Batch]:
    tag, value = pl.col("tag"), pl.col("value")
    fields = tagged_fields(
        text.replace("\ufeff".encode(), b""), r"^[A-Z][A-Z0-9\s]{3}[-–](?:\s|\d|$)", width=4
    )
    fields = fields.with_columns(value.str.slice(1), record=(tag == "PMID").cum_sum()).filter(
        pl.col("record") > 0
    )
    fields = pl.concat([fields.filter(tag != "AUID"), _orcid_of_each_author(fields)]).sort("line")
    table = by_record(fields, {*map(str.upper, PUBMED.column_keys), "AID", "LID", "SO"}).with_columns(
        # A heading counts without its qualifiers and its star.
        pl.col("MH").str.replace_all(rf"/[^{ITEM}]*|\*", ""),
        pl.col("OT").str.replace_all("*", "", literal=True),
        CN=pl.when(pl.col("AU").is_null()).then("CN"),
        DOI=pl.concat_str("LID", "AID", separator=ITEM, ignore_nulls=True).str.extract(
            r"(10\.\S+)\s+\[doi\]"
        ),
    )
    # The format has no end mark, but an article's record closes with SO.
    last = table.row(-1, named=True)
    unfinished = not last["SO"] and not last["BTI"] and table["SO"].is_not_null().any()
    if unfinished and not text.endswith(b"\n"):
        raise truncated(f"it stops inside the record that starts at line {last['line']}")
    note = (
        f"its last record, at line {last['line']}, is unfinished. Check that no records are missing after it."
    )
    return [Batch(PUBMED, "MEDLINE", PUBMED.pick(table), notes=[note] if unfinished else [])]


def _orcid_of_each_author(fields: pl.DataFrame) -> pl.DataFrame:
    """One AUID for every FAU, since the file has one only after the authors that have an id."""
    tag = pl.col("tag")
    people = fields.filter(tag.is_in(["FAU", "CN", "FIR", "FED", "AUID"]))
    orcid = pl.col("value").filter((tag == "AUID") & pl.col("value").str.contains("(?i)orcid")).first()
    return (
        people.with_columns(value=orcid.over((tag != "AUID").cum_sum()).fill_null("-"))
        .filter(tag == "FAU")
        .with_columns(tag=pl.lit("AUID"))
    )


def read_xml(text: bytes) -> list[Batch]:
    if b"<!ENTITY" in text:
        raise BadExportError("it declares XML entities, which PubMed never does and which are not read.")
    return [Batch(PUBMED, "XML", fields_of(_rows(text)))]


def _rows(text: bytes) -> Iterator[dict[str, object]]:
    from lxml import etree

    articles = etree.iterparse(
        io.BytesIO(text.lstrip()),
        tag=("PubmedArticle", "PubmedBookArticle"),
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        collect_ids=False,
    )
    try:
        for _, article in articles:
            yield _row(article)
            article.clear()
    except etree.XMLSyntaxError as error:
        raise truncated(f"it is not whole XML ({error.msg})") from error


def _row(record: Element) -> dict[str, object]:
    citation = _first(record, "MedlineCitation", "BookDocument")
    article = _first(citation, "Article")
    journal = _first(article, "Journal", "Book")
    issue = _first(journal, "JournalIssue")
    authors = [
        (name, author)
        for author in article.iterfind("AuthorList/Author")
        if (name := ", ".join(_texts(author, "LastName") + _texts(author, "ForeName")))
    ]
    return {
        "line": record.sourceline,
        "pmid": citation.findtext("PMID"),
        "doi": _any(record, "*/ArticleIdList/ArticleId[@IdType='doi']")
        or _any(article, "ELocationID[@EIdType='doi']"),
        "title": _any(article, "ArticleTitle", "VernacularTitle", "Book/BookTitle"),
        "year": _any(issue, "PubDate/Year", "PubDate/MedlineDate") or _any(article, "ArticleDate/Year"),
        "venue": _any(journal, "Title", "BookTitle"),
        "venue_short": journal.findtext("ISOAbbreviation"),
        "volume": issue.findtext("Volume"),
        "issue": issue.findtext("Issue"),
        "pages": _any(article, "Pagination/MedlinePgn", "Pagination/StartPage"),
        "abstract": " ".join(_texts(article, "Abstract/AbstractText")),
        "full_names": [name for name, _ in authors] or _texts(article, "AuthorList/Author/CollectiveName"),
        "author_ids": [_any(author, "Identifier[@Source='ORCID']") for _, author in authors],
        "keywords": _texts(citation, "KeywordList/Keyword")
        + _texts(citation, "MeshHeadingList/*/DescriptorName"),
        "references": [_reference(cited) for cited in record.iter("Reference")],
    }


def _reference(cited: Element) -> str:
    parts = {each.get("IdType", each.tag): _text(each) for each in cited.iter("Citation", "ArticleId")}
    pmid = parts.get("pubmed") or parts.get("ArticleId")
    return with_ids(parts.get("Citation", ""), doi=parts.get("doi"), pmid=pmid)


def _first(parent: Element, *tags: str) -> Element:
    """The first child with one of the tags. Books lack some levels, and then the parent stands in."""
    return next(parent.iterchildren(*tags), parent)


def _any(parent: Element, *paths: str) -> str | None:
    return next((text for path in paths for text in _texts(parent, path)), None)


def _texts(parent: Element, path: str) -> list[str]:
    return [text for element in parent.iterfind(path) if (text := _text(element))]


def _text(element: Element) -> str:
    return ("".join(map(str, element.itertext())) if len(element) else element.text or "").strip()
