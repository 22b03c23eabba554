"""Entering a scope, and the scopes that a store holds results of."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

import polars as pl

from frontwatch import progress
from frontwatch.analytics.settings import SCOPE_OPTIONS, ScopeSettings
from frontwatch.errors import FrontwatchError
from frontwatch.steps.scoped_store import DEFINITION, KEPT, ScopedStore
from frontwatch.store.base import Store

if TYPE_CHECKING:
    from frontwatch.analytics.corpus import Corpus
    from frontwatch.analytics.scope import Scope
    from frontwatch.steps.corpus import CorpusReader, Part

_DEFINITION = pl.Schema({"scope": str, "keeps": str, "options": str, "papers": int})
_PLACES: dict[str, Part] = {"country": "countries", "institution": "institutions"}


def scope_settings(keywords: Mapping[str, Any]) -> ScopeSettings:
    """For a function that takes a scope's options as its further keywords."""
    if unknown := sorted(keywords.keys() - set(SCOPE_OPTIONS)):
        raise FrontwatchError(
            f"There is no option '{unknown[0]}'. A scope takes: {', '.join(SCOPE_OPTIONS)}."
        )
    return ScopeSettings(**keywords)


def within(store: Store, settings: ScopeSettings) -> Store:
    """The store as the scope of these settings sees it; with no scope, the store itself."""
    options = settings.scope_options()
    if not options:
        return store
    if settings.scope is not None:
        if len(options) > 1:
            raise FrontwatchError("--scope names a whole scope. Give either it or the other scope options.")
        return stored_scope(store, settings.scope)
    with store.reading():
        scope = _find(_reader(store), options)
    definition = pl.DataFrame(
        [(scope.name, scope.label, json.dumps(options), None)], _DEFINITION, orient="row"
    )
    return _view(store, definition)


def stored_scope(store: Store, name: str) -> Store:
    known = stored_scopes(store)
    found = known.filter(scope=name.strip().lower())
    if found.is_empty():
        choices = f"Choose from: {', '.join(known['scope'])}." if known.height else "It holds none."
        raise FrontwatchError(f"{store.location} has no results of a scope named '{name}'. {choices}")
    return _view(store, found)


def stored_scopes(store: Store) -> pl.DataFrame:
    """Each scope's name, which papers it `keeps`, its options, and how many `papers` it last had."""
    names = [name for name in store.kept_names(KEPT) if name.split("/")[2:] == [DEFINITION]]
    return pl.concat(
        [_DEFINITION.to_frame(), *(cast(pl.DataFrame, store.kept(name)).cast(_DEFINITION) for name in names)]
    )


def part_of(corpus: Corpus, settings: ScopeSettings) -> Corpus:
    """The scope's part of a corpus that came from a table, with no store."""
    options = settings.scope_options()
    if not options:
        return corpus
    if "scope" in options:
        raise FrontwatchError("`scope` names a scope of a store. With a table, give about, venue and so on.")
    from frontwatch.analytics.forecast.phrases import NO_MEANINGS
    from frontwatch.steps.scope_names import find_scope

    return find_scope(options, corpus).applied(corpus, NO_MEANINGS)


def _view(store: Store, definition: pl.DataFrame) -> Store:
    options = json.loads(definition["options"][0])
    return cast(
        Store, ScopedStore(store, definition["scope"][0], definition, lambda: _papers(store, options))
    )


def _reader(store: Store) -> CorpusReader:
    from frontwatch.steps.corpus import CorpusReader

    return CorpusReader(store)


def _find(reader: CorpusReader, options: dict[str, list[str]]) -> Scope:
    from frontwatch.steps.scope_names import find_scope

    parts = [part for option, part in _PLACES.items() if option in options]
    # An institution's country tells it from its namesakes.
    return find_scope(options, reader.read(*parts, "countries") if parts else reader.read())


def _papers(store: Store, options: dict[str, list[str]]) -> Corpus:
    from frontwatch.analytics.corpus import PAPER_COLUMNS, Corpus
    from frontwatch.steps.forecasts import meanings

    reader = _reader(store)
    scope = _find(reader, options)
    whole = reader.read("keywords") if scope.about else reader.read()
    with progress.step("Finding the scope's papers"):
        part = scope.applied(whole, meanings(store))
    return replace(Corpus.of(part.papers.select(PAPER_COLUMNS.names())), whole=part.whole)
