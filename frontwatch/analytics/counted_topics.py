"""Which of a corpus's tags an analysis of a given year counts."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from frontwatch.analytics.corpus import MOST_TOPICS_ON_A_PAPER, Corpus
from frontwatch.analytics.settings import TOPICS
from frontwatch.analytics.text_sources import choose_sources, unsettled_years
from frontwatch.errors import FrontwatchError, NotEnoughDataError
from frontwatch.kernels.arrays import Mask


@dataclass(frozen=True, eq=False)
class CountedTopics:
    """A corpus with the tags of the `choice` of topics: "ontology", "keywords" (and no text) or "all"."""

    corpus: Corpus
    choice: str

    @classmethod
    def of(cls, corpus: Corpus, choice: str | None = None) -> CountedTopics:
        """The default is "ontology" once one is loaded, and else "all"."""
        topics = corpus.topics
        if not topics.kinds.nnz:
            raise NotEnoughDataError(
                "No paper has a topic. Load papers with keywords or titles, or an ontology that fits them."
            )
        choice = choice or ("ontology" if topics.in_ontology.any() else "all")
        TOPICS.check(choice)
        if choice == "ontology":
            if not topics.in_ontology.any():
                raise FrontwatchError(
                    "--topics ontology needs an ontology. Load one with: frontwatch ontology load FILE"
                )
            topics = topics.among(topics.in_ontology)
        elif choice == "keywords":
            topics = topics.known_in(corpus.last_year, ["keyword"])
            topics = replace(topics, in_ontology=np.zeros_like(topics.in_ontology))
        if not topics.kinds.nnz:
            cause = "a topic of the ontology" if choice == "ontology" else "keywords"
            raise NotEnoughDataError(f"No paper with a year has {cause}. Try --topics all.")
        return cls(corpus.with_topics(topics), choice)

    def sources(self, year: int) -> tuple[str, ...]:
        """Where the topics that count for `year` come from. Later years have no say."""
        return ("keyword",) if self.choice == "keywords" else choose_sources(self.coverage, year)[0]

    def at(self, year: int) -> Corpus:
        """All years, with the tags that a forecast for `year` and its outcomes count."""
        topics = self.corpus.topics.known_in(year, self.sources(year))
        return self.corpus.with_topics(topics.among(self.settled(year)))

    def settled(self, year: int) -> Mask:
        """All topics but those that only the fuller records of the years up to `year` show."""
        since, unsettled = year + 1, unsettled_years(self.coverage, year, self.sources(year))
        while since - 1 in unsettled:
            since -= 1
        if since > year:
            return np.ones(len(self.corpus.topics), bool)
        before = self.corpus.until(since - 1)
        seen = before.with_topics(before.topics.known_in(year, self.sources(year))).tags.indices
        return np.bincount(seen, minlength=len(self.corpus.topics)) > 0

    def notes(self, year: int) -> list[str]:
        """What a reader should know about the topics that count for `year`."""
        notes = [choose_sources(self.coverage, year)[1]]
        if overtagged := int(self.at(year).overtagged[self.corpus.years <= year].sum()):
            notes.append(
                f"A paper with over {MOST_TOPICS_ON_A_PAPER} topics counts as having none. "
                f"There are {overtagged:,} such papers."
            )
        return [note for note in notes if note]

    @cached_property
    def coverage(self) -> pl.DataFrame:
        """How full each year's records are."""
        counts = {"papers": pl.len(), "keywords": pl.sum("has_keywords"), "abstract": pl.sum("has_abstract")}
        return self.corpus.papers.group_by("year", maintain_order=True).agg(**counts).cast(pl.Int64)
