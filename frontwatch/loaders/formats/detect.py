"""Tell a file's format from its first bytes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from frontwatch.loaders.formats import delimited, tables, wos
from frontwatch.loaders.formats.layout import Batch

Reader = Callable[[bytes], list[Batch]]


def binary_reader(head: bytes) -> Reader | None:
    if head.startswith(b"PAR1"):
        return tables.read_parquet
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return tables.read_workbook
    return None


def text_reader(head: str) -> Reader:
    """The reader for a text, which it must be given as UTF-8."""
    if wos.PLAIN_TEXT.search(head):
        return wos.read_plain_text
    return partial(delimited.read_delimited, delimited.find_delimited_header(head))
