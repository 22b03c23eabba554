"""Tell a file's format from its first bytes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from frontwatch.loaders.formats import (
    bibtex,
    delimited,
    json_files,
    managers,
    parquet,
    pubmed,
    pubmed_xml,
    ris,
    workbooks,
    wos,
)
from frontwatch.loaders.formats.layout import Batch, NotAnExportError

Reader = Callable[[bytes], list[Batch]]

_BY_OPENING = (
    (json_files.JSON, json_files.read_json),
    (pubmed_xml.PUBMED_XML, pubmed_xml.read_xml),
    (managers.ENDNOTE_XML, managers.read_endnote_xml),
)
_BY_FIRST_RECORD = (
    (wos.PLAIN_TEXT, wos.read_plain_text),
    (ris.RIS_TEXT, ris.read_ris),
    (pubmed.MEDLINE_TEXT, pubmed.read_medline),
    (bibtex.BIBTEX_TEXT, bibtex.read_bibtex),
    (managers.ENDNOTE_TEXT, managers.read_endnote_text),
    (managers.REFWORKS_TEXT, managers.read_refworks),
    (managers.CNKI_TEXT, managers.read_cnki_text),
)


def binary_reader(head: bytes) -> Reader | None:
    if head.startswith(b"PAR1"):
        return parquet.read_parquet
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return workbooks.read_workbook
    return None


def text_reader(head: str) -> Reader:
    """The reader for the text that starts with `head`. It must be given that text as UTF-8."""
    for opening, reader in _BY_OPENING:
        if opening.match(head):
            return reader
    # One format may quote another, as when a cell holds BibTeX, so the one that shows first counts.
    first = None
    for pattern, reader in _BY_FIRST_RECORD:
        if sign := pattern.search(head):
            head, first = head[: head.rfind("\n", 0, sign.start()) + 1], reader
    try:
        return partial(delimited.read_delimited, delimited.find_delimited_header(head))
    except NotAnExportError:
        if first is None:
            raise
        return first
