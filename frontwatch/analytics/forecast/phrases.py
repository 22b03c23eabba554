"""A corpus searched for its phrases: the papers of each, and the name that authors give it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from frontwatch.analytics.corpus import Corpus
from frontwatch.analytics.forecast.window import PERIOD
from frontwatch.kernels.arrays import Integers
from frontwatch.kernels.matrices import column_counts
from frontwatch.text import mentions as use
from frontwatch.text.compounds import solid
from frontwatch.text.mentions import Mentions, find_mentions
from frontwatch.text.normalise import normalise_keywords
from frontwatch.text.recurring import FEWEST_HEADINGS
from frontwatch.text.spelling import spell

NO_MEANINGS = pl.DataFrame(schema={"term": str, "topic": str})
_SPELLING_PAPERS = 24


@dataclass(frozen=True, eq=False)
class Phrases:
    corpus: Corpus
    mentions: Mentions

    @classmethod
    def of(cls, corpus: Corpus, meanings: pl.DataFrame = NO_MEANINGS) -> Phrases:
        """`meanings` has more terms to seek, each with its `topic`, or with null to ignore it."""
        texts, rows = corpus.texts, corpus.papers.select("id").with_row_index("row")
        assert texts is not None

        def words(columns: Sequence[str]) -> Iterator[pl.DataFrame]:
            return (part.join(rows, on="id", maintain_order="left") for part in texts.words(columns))

        return cls(corpus, find_mentions(words, meanings))

    @classmethod
    def seeking(
        cls, corpus: Corpus, terms: Sequence[str], meanings: pl.DataFrame
    ) -> tuple[Phrases, list[int]]:
        """With these terms among the phrases, and their numbers. A stop term counts when it is asked for."""
        own = pl.DataFrame({"term": terms}).select(solid(pl.col("term"))).to_series()
        known = dict(meanings.filter(pl.col("term").is_in(terms)).select("term", "topic").iter_rows())
        meant = [known.get(term) or form for term, form in zip(terms, own, strict=True)]
        phrases = cls.of(corpus, pl.concat([pl.DataFrame({"term": terms, "topic": meant}), meanings]))
        return phrases, list(map(phrases.number, meant))

    @cached_property
    def citations(self) -> Integers:
        """How many of the corpus's papers cite each."""
        return column_counts(self.corpus.citations)

    def number(self, term: str) -> int:
        return int(self.mentions.terms.search_sorted(term))

    def topics(self, terms: pl.Series, year: int) -> pl.DataFrame:
        """The `topic_id` and name of those terms that are topics known in `year`, in their order."""
        topics = self.corpus.topics
        known = pl.DataFrame({"topic_id": topics.ids, "topic": topics.names}).filter(
            topics.known_from <= year
        )
        return (
            terms.unique(maintain_order=True)
            .to_frame("topic_id")
            .join(known, on="topic_id", maintain_order="left")
        )

    def other_forms(self, phrase: int, name: str) -> list[str]:
        """What is counted besides the name: the term if the name has a word more, and its synonyms."""
        forms = [self.mentions.terms[phrase], *self.mentions.synonyms.filter(phrase=phrase)["term"]]
        own = normalise_keywords(pl.Series([name]))[0] or ""
        distinct = {form.replace(" ", ""): form for form in reversed(forms)}
        return sorted(form for joined, form in distinct.items() if joined != own.replace(" ", ""))

    def within(self, papers: Integers, first: int, last: int) -> Integers:
        """Those of these sorted papers that are of the years `first` to `last`."""
        span = self.corpus.span(first, last)
        return papers[slice(*np.searchsorted(papers, [span.start, span.stop]))]

    def leading(self, variants: Sequence[int], year: int) -> int:
        """The long form, unless recent titles mostly have the acronym."""
        long, *short = (len(self._recent([phrase], year, use.TITLE)) for phrase in variants)
        return variants[1] if short and short[0] > 2 * long else variants[0]

    def names(self, areas: Sequence[Sequence[int]], years: Sequence[int]) -> list[str]:
        """Of each area, in its year."""
        return self.spellings(list(map(self.leading, areas, years)), years)

    def spellings(self, phrases: Sequence[int], years: Sequence[int]) -> list[str]:
        """As the recent papers of each one's year write it."""
        terms = self.mentions.terms.gather(np.array(phrases, np.int64))
        wanted = pl.DataFrame({"phrase": pl.Series(phrases, dtype=pl.Int32), "term": terms}).with_row_index(
            "id"
        )
        forms = pl.concat([wanted, wanted.drop("term").join(self.mentions.synonyms, on="phrase")])
        names = dict(
            spell(self._examples(phrases, years).join(forms, on="id", maintain_order="left")).iter_rows()
        )
        return [names.get(at) or self._keyword_names.get(term, term) for at, term in enumerate(terms)]

    @cached_property
    def _keyword_names(self) -> dict[str, str]:
        keywords = self.corpus.keywords
        return dict(zip(normalise_keywords(keywords.ids), keywords.names, strict=True))

    def _examples(self, phrases: Sequence[int], years: Sequence[int]) -> pl.DataFrame:
        """Some texts with each phrase, whose place is their `id`. Abstracts show case better than titles."""
        chosen = []
        for place, (phrase, year) in enumerate(zip(phrases, years, strict=True)):
            papers = self._recent([phrase], year, use.ABSTRACT)
            if by_title := len(papers) < FEWEST_HEADINGS:
                papers = self._recent([phrase], year, use.TITLE)
            chosen += [
                (place, row, by_title) for row in papers[:: len(papers) // _SPELLING_PAPERS + 1].tolist()
            ]
        rows = pl.DataFrame(chosen, {"id": pl.UInt32, "row": pl.Int64, "by_title": pl.Boolean}, orient="row")
        found = self.corpus.papers[rows["row"]]
        assert self.corpus.texts is not None
        text = found["title"].zip_with(rows["by_title"], self.corpus.texts.abstracts_of(found["id"]))
        return rows.select("id", text=text)

    def _recent(self, variants: Sequence[int], year: int, bits: int) -> Integers:
        return self.within(self.mentions.papers(variants, bits), year - PERIOD + 1, year)
