"""From a scope's options, as people type them, to the scope."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from hashlib import sha256
from typing import NamedTuple

import polars as pl

from frontwatch.analytics.corpus import Corpus
from frontwatch.analytics.scope import Scope
from frontwatch.errors import FrontwatchError
from frontwatch.loaders.affiliations.countries import country_codes, country_names
from frontwatch.loaders.formats.kinds import kind_of
from frontwatch.loaders.venues import venue_forms, venues_like
from frontwatch.phrasing import nearest
from frontwatch.steps.names import Names
from frontwatch.text.normalise import MOST_WORDS, typed_term

MOST_VALUES = 500
_LONGEST_NAME, _NAMED_VALUES = 60, 5
_WORDING = {"about": "about", "venue": "in", "type": "of type", "country": "from", "institution": "from"}


class _Meaning(NamedTuple):
    form: str  # the same however it was typed
    name: str
    values: Sequence[str]


def find_scope(options: Mapping[str, Sequence[str]], corpus: Corpus) -> Scope:
    """The corpus has its countries and institutions, if the options name any."""
    found = {}
    for option in filter(options.__contains__, _WORDING):
        meanings = {each.form: each for each in _meanings(option, options[option], corpus)}
        found[option] = [meanings[form] for form in sorted(meanings)]
    values = {option: tuple(value for each in found[option] for value in each.values) for option in found}
    label = ", ".join(f"{_WORDING[option]} {_either(meanings)}" for option, meanings in found.items())
    return Scope(_name(found), label, **values)


def _meanings(option: str, typed: Sequence[str], corpus: Corpus) -> Iterator[_Meaning]:
    lookups: dict[str, Callable[[str], _Meaning]] = {
        "about": _phrase,
        "venue": partial(_venue, corpus.papers["venue"]),
        "type": partial(_type, corpus.papers["type"]),
    }
    find = lookups.get(option) or partial(_place, corpus, option, Names(corpus, [option]))
    names = [
        name for text in typed for name in _split(text, ";" if option not in ("about", "type") else "[;,]")
    ]
    if not 0 < len(names) <= MOST_VALUES:
        raise FrontwatchError(f"--{option} takes 1 to {MOST_VALUES} values, not {len(names):,}.")
    for name in names:
        try:
            yield find(name)
        except FrontwatchError:
            # Commas are part of many names, so they make a list only of what is no name itself.
            if "," not in name.strip(", "):
                raise
            yield from _meanings(option, _split(name, ","), corpus)


def _split(text: str, separator: str) -> list[str]:
    return [name for part in re.split(separator, text) if (name := part.strip().strip("\"“”'"))]


def _phrase(typed: str) -> _Meaning:
    if (term := typed_term(typed)) is None:
        raise FrontwatchError(f"--about takes a phrase of 1 to {MOST_WORDS} words, such as 'rock art'.")
    return _Meaning(term, f"'{typed}'", [typed])


def _venue(venues: pl.Series, typed: str) -> _Meaning:
    found = venues_like(typed, venues)
    if found.height == 1:
        return _Meaning(*found.row(0))
    if found.height:
        names = "; ".join(found["name"].head(_NAMED_VALUES))
        raise FrontwatchError(f"'{typed}' fits {found.height:,} venues. Give one in full, such as: {names}.")
    known = venues.drop_nulls().rename("name").value_counts().sort("count", "name", descending=[True, False])
    largest = f"The largest: {'; '.join(known['name'].head(_NAMED_VALUES))}."
    hint = nearest(typed, known["name"]) or (largest if known.height else "These papers name no venues.")
    raise FrontwatchError(f"No paper has the venue '{typed}'. {hint}")


def _type(types: pl.Series, typed: str) -> _Meaning:
    known = types.drop_nulls().unique().sort().to_list()
    if not known:
        raise FrontwatchError("These papers' exports state no types. Leave --type out.")
    # A label that is not known reads as "other".
    for spelling in (typed.lower(), typed.lower().removesuffix("s")):
        if (kind := kind_of(spelling)) and kind != "notice" and (kind != "other" or spelling == kind):
            return _Meaning(kind, kind, [kind])
    raise FrontwatchError(f"--type cannot be '{typed}'. These papers have: {', '.join(known)}.")


def _place(corpus: Corpus, kind: str, names: Names, typed: str) -> _Meaning:
    try:
        id, name = names.find(typed).select("id", "name").row(0)
    except FrontwatchError:
        # A list of countries, such as a union's members, may have some with no paper yet.
        id = country_codes(pl.Series([typed]), exact=len(typed) > 3).item() if kind == "country" else None
        if id is None:
            raise
        name = pl.select(country_names(pl.lit(id))).item()
    form = venue_forms(pl.Series([id if kind == "country" else name]))[0] or id.lower()
    # Institutions of two countries may share a name.
    has_namesake = kind != "country" and (venue_forms(corpus.institutions.names) == form).sum() > 1
    return _Meaning(f"{form}#{id}" if has_namesake else form, name, [id])


def _either(meanings: list[_Meaning]) -> str:
    names = [each.name for each in meanings]
    if len(names) > _NAMED_VALUES:
        names[_NAMED_VALUES - 1 :] = [f"{len(names) - _NAMED_VALUES + 1} others"]
    return " or ".join(names)


def _name(found: Mapping[str, list[_Meaning]]) -> str:
    """It is safe in a path, an address and a shell. Where that loses something, a hash makes up for it."""
    parts = (f"{option} {'+'.join(each.form for each in meanings)}" for option, meanings in found.items())
    exact = ".".join(parts).replace(" ", "-")
    forms = (each.form for meanings in found.values() for each in meanings)
    if len(exact) <= _LONGEST_NAME and all(re.fullmatch(r"[a-z0-9 ]+", form) for form in forms):
        return exact
    plain = re.sub(r"[^a-z0-9.+]+", "-", exact.lower())[: _LONGEST_NAME - 7].strip("-.+")
    return f"{plain}-{sha256(exact.encode()).hexdigest()[:6]}"
