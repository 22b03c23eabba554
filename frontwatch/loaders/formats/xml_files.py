"""XML, with no entities and no network."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from frontwatch.loaders.formats.layout import BadExportError, truncated

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


_PARSING: dict[str, Any] = {
    "encoding": "utf-8",
    "resolve_entities": False,
    "no_network": True,
    "collect_ids": False,
}


def elements(text: bytes, *tags: str) -> Iterator[Element]:
    """The elements with these tags. Each is emptied when the next is asked for."""
    from lxml import etree

    with _refusing_damage(text):
        for _, element in etree.iterparse(io.BytesIO(text.lstrip()), tag=tags, **_PARSING):
            yield element
            element.clear()


def document(text: bytes) -> Element:
    """A small document, whole. Unlike a stream, it is parsed while other threads run."""
    from lxml import etree

    with _refusing_damage(text):
        return etree.fromstring(text.lstrip(), etree.XMLParser(**_PARSING))


@contextmanager
def _refusing_damage(text: bytes) -> Iterator[None]:
    from lxml import etree

    if b"<!ENTITY" in text:
        raise BadExportError("it declares XML entities, which no export does and which are not read.")
    try:
        yield
    except etree.XMLSyntaxError as error:
        raise truncated(f"it is not whole XML ({error.msg})") from error


def first_text(parent: Element, *paths: str) -> str | None:
    return next((text for path in paths for text in texts(parent, path)), None)


def texts(parent: Element, path: str) -> list[str]:
    return [text for element in parent.iterfind(path) if (text := text_of(element))]


def text_of(element: Element) -> str:
    return ("".join(map(str, element.itertext())) if len(element) else element.text or "").strip()
