"""The one place that uses rdflib. Nothing here fetches what a file refers to.

Python's XML parser resolves no outside entity or DTD, and rdflib follows no `owl:imports`. It would fetch a
JSON-LD context, so a file that needs one is refused.
"""

import json
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from rdflib import BNode, Graph, Literal
from rdflib.store import Store
from rdflib.term import Node

from frontwatch.errors import FrontwatchError

# Relative IRIs would otherwise depend on the current folder.
_BASE = "https://frontwatch.invalid/"
_SYNTAXES = {"xml": "RDF/XML", "turtle": "Turtle", "nt": "N-Triples", "json-ld": "JSON-LD"}

Triple = tuple[str, str, str, str | None]


class _Collector(Store):
    """Takes down triples as plain text, without the indexes that rdflib's own stores build."""

    context_aware = True

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Triple] = []

    def add(self, triple: tuple[Node, Node, Node], context: Graph, quoted: bool = False) -> None:
        subject, predicate, value = triple
        language = value.language if isinstance(value, Literal) else None
        self.rows.append((_text(subject), str(predicate), _text(value), language))


def parse_rdf(data: bytes, name: str, syntax: str) -> list[Triple]:
    """Subject, predicate, object and the object's language. Blank nodes start with "_:"."""
    collector = _Collector()
    try:
        needs_fetching = syntax == "json-ld" and _has_outside_context(json.loads(data))
        if not needs_fetching:
            with _quiet():
                Graph(store=collector).parse(data=data, format=syntax, publicID=_BASE)
    except Exception as error:  # rdflib's parsers share no error class
        cause = " ".join(str(error).split())[:200]
        raise FrontwatchError(
            f"{name} is not valid {_SYNTAXES[syntax]} ({cause}). Download it again, or save it as Turtle."
        ) from error
    if needs_fetching:
        raise FrontwatchError(
            f"{name} takes its JSON-LD context from elsewhere, and Frontwatch fetches nothing that a file "
            "names. Use the vocabulary's Turtle or RDF/XML file, or paste the context in."
        )
    return collector.rows


def _has_outside_context(value: object, *, is_context: bool = False) -> bool:
    if isinstance(value, list):
        return any(_has_outside_context(item, is_context=is_context) for item in value)
    if isinstance(value, dict):
        return any(
            _has_outside_context(item, is_context=key in ("@context", "@import"))
            for key, item in value.items()
        )
    return is_context and isinstance(value, str)


def _text(node: Node) -> str:
    return f"_:{node}" if isinstance(node, BNode) else str(node)


@contextmanager
def _quiet() -> Iterator[None]:
    """rdflib logs a traceback for each odd date or IRI, none of which matters to topics."""
    logger = logging.getLogger("rdflib")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)
