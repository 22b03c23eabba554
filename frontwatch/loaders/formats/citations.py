"""Structured references, written as the one line of text that a record keeps."""

from __future__ import annotations


def citation(
    *,
    author: object = None,
    year: object = None,
    venue: object = None,
    volume: object = None,
    page: object = None,
    doi: object = None,
) -> str:
    """A reference in the style of Web of Science.

    >>> citation(author="Ito, K", year=2001, venue="Nature", volume=5, page="10-12")
    'Ito K, 2001, Nature, V5, P10'
    """
    first_page = str(page or "").replace("–", "-").partition("-")[0]
    parts = [("", author), ("", year), ("", venue), ("V", volume), ("P", first_page)]
    text = ", ".join(mark + " ".join(str(part).replace(",", " ").split()) for mark, part in parts if part)
    return with_ids(text if author or not text else f"[Anonymous], {text}", doi=doi)


def with_ids(text: str, *, doi: object = None, pmid: object = None) -> str:
    """A reference in any style, followed by the identifiers that its source gives apart."""
    ids = (f", DOI {doi}" if doi else "") + (f", PMID {pmid}" if pmid else "")
    return text + ids if (text := text.strip()) else ids[2:]
