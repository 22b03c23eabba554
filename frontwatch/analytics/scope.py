"""A scope: the part of a corpus that an analysis is confined to."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from frontwatch.analytics.corpus import Corpus, Whole
from frontwatch.analytics.forecast.phrases import Phrases
from frontwatch.analytics.forecast.window import Window
from frontwatch.analytics.terms import Terms
from frontwatch.analytics.years import choose_period
from frontwatch.errors import NotEnoughDataError
from frontwatch.kernels.arrays import Integers, Mask
from frontwatch.phrasing import nearest
from frontwatch.text.normalise import normalise_keywords


@dataclass(frozen=True)
class Scope:
    """A paper is in it if it has one of the values of each kind that is given."""

    name: str  # as in ids and folder names: "about-rock-art.country-au"
    label: str  # as in a sentence, after "papers": "about 'rock art', from Australia"
    about: tuple[str, ...] = ()  # phrases, as typed
    venue: tuple[str, ...] = ()
    type: tuple[str, ...] = ()
    country: tuple[str, ...] = ()  # ids
    institution: tuple[str, ...] = ()  # ids

    def rows(self, corpus: Corpus, meanings: pl.DataFrame) -> Integers:
        """Its papers, in a corpus that has the parts that it tests. `meanings` are as for `Phrases`."""
        tests = [
            corpus.papers[column].is_in(values).fill_null(False).to_numpy()
            for column, values in (("venue", self.venue), ("type", self.type))
            if values
        ]
        tests += [
            _linked(terms, ids)
            for terms, ids in ((corpus.countries, self.country), (corpus.institutions, self.institution))
            if ids
        ]
        tests += [_mentioning(corpus, self.about, meanings)] if self.about else []
        rows = np.flatnonzero(np.logical_and.reduce(tests))
        if not len(rows):
            raise NotEnoughDataError(
                f"There are no papers {self.label}. "
                + ("Leave one of the conditions out." if len(tests) > 1 else "Try a wider scope.")
            )
        return rows

    def applied(self, corpus: Corpus, meanings: pl.DataFrame) -> Corpus:
        """Its part of the corpus. The other papers still cite and are cited."""
        part = corpus.only(self.rows(corpus, meanings))
        return replace(part, whole=Whole(self.label, corpus.papers_per_year))


def _linked(terms: Terms, ids: tuple[str, ...]) -> Mask:
    return np.asarray(terms.tags @ terms.ids.is_in(ids).cast(pl.Int32).to_numpy() > 0)


def _mentioning(corpus: Corpus, typed: tuple[str, ...], meanings: pl.DataFrame) -> Mask:
    """The papers that an area with one of these names would have."""
    terms = normalise_keywords(pl.Series(typed)).to_list()
    phrases, numbers = Phrases.seeking(corpus, terms, meanings)
    window = Window(corpus, phrases.mentions, _last_year(corpus))
    found = np.zeros(len(corpus.years), bool)
    for name, term, number in zip(typed, terms, numbers, strict=True):
        papers = phrases.mentions.papers(window.variants(window.long_form(number)))
        if not len(papers):
            raise NotEnoughDataError(
                f"No paper has '{name}' in its title, abstract or author keywords. {_nearest(term, phrases)}"
            )
        found[papers] = True
    return found


def _last_year(corpus: Corpus) -> int:
    try:
        return choose_period(corpus).last_year
    except NotEnoughDataError:
        return corpus.last_year


def _nearest(term: str, phrases: Phrases) -> str:
    used = phrases.mentions.terms.filter(np.diff(phrases.mentions.of_phrases.indptr) > 0)
    return nearest(term, used) or "Try fewer words or another spelling."
