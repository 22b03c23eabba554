"""Telling a subject from a stray word, by how a phrase is formed and how authors use it."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import polars as pl

from frontwatch.analytics.forecast.features import Evidence, Features
from frontwatch.kernels.arrays import Floats, Integers, Mask
from frontwatch.text import filler
from frontwatch.text import mentions as use
from frontwatch.text.recurring import GRAMMAR

_TERM = pl.col("term")
_WORDS = _TERM.str.split(" ")
# A date, a count or a numbered event rises and falls with the calendar.
_NUMBERED = (
    r"(?:^| )(?:1[89]|20)\d\d(?: |$)|^.$|^[\d.]+(?: |$)|^[ivx]+$|^\p{L}+\d\d(?: |$)|(?:^| ). [\d.]+(?: |$)"
    r"|(?:century|millennium|teenth|tieth|\dth|\d0s|\d{3})(?: (?:bce?|ad|ce|bp))?$|\b(?:part|task|volume) \d"
)
_ABOUT_STUDIES = ["agenda", "finding", "implication", "insight", "result", "role", "trend"]
_FORMS = {
    "ends in -ing": r"ing$",
    "names an action or a state": r"(?:tion|ment|ance|ence|ness)$",
    "names a science": r"(?:ics|logy|metry|graphy|ism|ome|scopy)$",
    "has a digit": r"\d",
    "is short": r"^.{1,4}$",
}
_REGION = r"^(?:(?:north|south|east|west)\w*ern|central) | (?:era|period)$|an time$"
_LANDFORM = (
    r"\b(?:basin|coast|county|desert|east|island|mountain|north|peninsula|plain|plateau|province|region|river"
    r"|sea|south|state|valley|west)\b"
)


def could_be_subjects(terms: pl.Series) -> Mask:
    """False for those whose form rules it out."""
    first, last = _WORDS.list.first(), _WORDS.list.last()
    ruled_out = pl.any_horizontal(
        _TERM.str.contains(_NUMBERED),
        (_WORDS.list.len() == 1) & filler.is_filler(_TERM),
        first.is_in(GRAMMAR) | last.is_in(GRAMMAR) | _TERM.str.contains(" (?:and|or) "),
        last.is_in(_ABOUT_STUDIES),
        # "Rethinking nanoplastics" and "evidence on nanoplastics" are how titles begin.
        first.is_in(filler.connectives()) & _TERM.str.contains(r"^\w+(?:ing| on| of| for| from| into) "),
    )
    return terms.to_frame("term").select(~ruled_out)[:, 0].to_numpy()


def are_settings(evidence: Evidence) -> Mask:
    """Places and periods: where a study is set, not what it is about. They rise with a region's journals."""
    papers, terms = evidence.recently(use.ANYWHERE) + 1, evidence.terms.str
    is_name = evidence.recently(use.AS_NAME) > evidence.recently(use.ABSTRACT) / 2
    is_place = (evidence.recently(use.AFTER_IN) > 0.35 * papers) | terms.contains(_LANDFORM).to_numpy()
    is_place |= evidence.recently(use.AFTER_BEARING) > 0.03 * papers
    return np.asarray(is_name & is_place | terms.contains(_REGION).to_numpy())


def subject_features(terms: pl.Series, usage: Features, everyday: Mapping[str, float]) -> Features:
    """`everyday` has how common a word is in any field's abstracts. A lone word has weights of its own."""
    first, last = _WORDS.list.first(), _WORDS.list.last()
    commonness = _WORDS.list.eval(pl.element().replace_strict(everyday, default=0.0, return_dtype=pl.Float64))
    forms = {
        **{name: _TERM.str.contains(pattern) for name, pattern in _FORMS.items()},
        "filler": filler.is_filler(_TERM),
        "ends in a modifier": filler.is_modifier(_TERM),
        "ends in a general word": filler.is_filler(last),
        "ends in talk of papers": last.is_in(filler.connectives()),
        "starts with talk of papers": first.is_in(filler.connectives()),
        "last word's commonness": commonness.list.last(),
        "rarest word's commonness": commonness.list.min(),
    }
    table = terms.to_frame("term").select(**forms).cast(pl.Float64)
    found = {column.name: column.to_numpy() for column in table} | usage
    is_lone = 1.0 - terms.str.contains(" ").to_numpy()
    return found | {"one word": is_lone} | {f"{name}, alone": each * is_lone for name, each in found.items()}


def usage_features(evidence: Evidence) -> Features:
    """Where in their texts authors put each phrase, and how they write it."""
    source, papers = evidence.window.source, evidence.recently(use.ANYWHERE)
    abstracts = evidence.recently(use.ABSTRACT)

    def odds(bits: int, among: Integers) -> Floats:
        found = evidence.recently(bits)
        return np.asarray(np.log((found + 0.7) / np.maximum(among - found + 2, 1)))

    found = {
        "papers": np.log1p(papers),
        "has abstracts": evidence.features["has abstracts"],
        "cohesion": evidence.features["cohesion"],
        "in titles": odds(use.TITLE, papers) * bool(source & use.ABSTRACT),
        "whole in titles": odds(
            use.WHOLE_IN_TITLE | use.AS_KEYWORD, evidence.recently(use.TITLE | use.KEYWORD)
        ),
        "as a keyword": evidence.recently(use.AS_KEYWORD) / (papers + 1),
        "whole": odds(use.WHOLE | use.AS_KEYWORD, papers),
        "as head": odds(use.AS_HEAD | use.AS_KEYWORD, papers),
        "before of": odds(use.BEFORE_OF, papers),
        "after an article": odds(use.AFTER_ARTICLE, papers),
        "after in": odds(use.AFTER_IN, papers),
        "repeated": odds(use.REPEATED, abstracts),
        "in openings": odds(use.IN_OPENING, abstracts),
        "as a name": evidence.recently(use.AS_NAME) / (abstracts + 1),
        "as an acronym": evidence.recently(use.AS_ACRONYM) / (papers + 1),
    }
    return found | {"a name after in": found["as a name"] * evidence.recently(use.AFTER_IN) / (papers + 1)}
