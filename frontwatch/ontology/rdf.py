"""The one place that uses rdflib. Nothing here fetches what a file refers to.

Python's XML parser resolves no outside entity or DTD, and rdflib follows no `owl:imports`. It would fetch a
JSON-LD context, so a file that needs one is refused.
"""

import json
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from rdflib import BNode, Dataset, Graph, Literal

from frontwatch.errors import FrontwatchError

# Relative IRIs would otherwise depend on the current folder.
_BASE = "https://frontwatch.invalid/"
_SYNTAXES = {"xml": "RDF/XML", "turtle": "Turtle or N-Triples", "json-ld": "JSON-LD"}

Triple = tuple[str, str, str, str | None]


def parse_rdf(data: bytes, name: str, syntax: str) -> list[Triple]:
    """Subject, predicate, object and the object's language. Blank nodes start with "_:"."""
    try:
        with _quiet():
            triples = list(_triples(data, name, syntax))
    except FrontwatchError:
        raise
    except Exception as error:  # rdflib's parsers share no error class
        cause = " ".join(str(error).split())[:200]
        raise FrontwatchError(
            f"{name} is not valid {_SYNTAXES[syntax]} ({cause}). Download it again, or save it as Turtle."
        ) from error
    return [
        (_text(subject), str(predicate), _text(value), value.language if isinstance(value, Literal) else None)
        for subject, predicate, value in triples
    ]


def _triples(data: bytes, name: str, syntax: str) -> Iterator[tuple[object, object, object]]:
    if syntax != "json-ld":
        yield from Graph(store="SimpleMemory").parse(data=data, format=syntax, publicID=_BASE)
        return
    if _has_outside_context(json.loads(data)):
        raise FrontwatchError(
            f"{name} takes its JSON-LD context from elsewhere, and Frontwatch fetches nothing that a file "
            "names. Use the vocabulary's Turtle or RDF/XML file, or paste the context in."
        )
    dataset = Dataset()
    dataset.parse(data=data, format=syntax, publicID=_BASE)
    yield from (quad[:3] for quad in dataset.quads())


def _has_outside_context(value: object, *, is_context: bool = False) -> bool:
    if isinstance(value, list):
        return any(_has_outside_context(item, is_context=is_context) for item in value)
    if isinstance(value, dict):
        return any(
            _has_outside_context(item, is_context=key in ("@context", "@import"))
            for key, item in value.items()
        )
    return is_context and isinstance(value, str)


def _text(node: object) -> str:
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
