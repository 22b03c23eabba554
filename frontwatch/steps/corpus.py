"""From the graph to the `Corpus`: the parts that a command needs, each read once."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np
import polars as pl

from frontwatch import progress
from frontwatch.analytics.citations import WORK_COLUMNS, CitationGraph
from frontwatch.analytics.corpus import MOST_TOPICS_ON_A_PAPER, Corpus, TopicNetwork
from frontwatch.analytics.counted_topics import CountedTopics
from frontwatch.analytics.terms import KEYWORD_KINDS, NEVER, SOURCES, Terms, Topics
from frontwatch.analytics.texts import Texts
from frontwatch.cypher import statement
from frontwatch.errors import NotEnoughDataError
from frontwatch.kernels.arrays import incidence
from frontwatch.steps.scoped_store import scoped
from frontwatch.steps.topic_ledger import paper_words
from frontwatch.store.base import Store

# "citations" are those of papers; "references" adds outside works, and "works" their years and names.
# The last two are columns.
Part = Literal[
    "topics",
    "keywords",
    "authors",
    "institutions",
    "countries",
    "funders",
    "citations",
    "references",
    "works",
    "fronts",
    "coverage",
]

# Citations are read in about this many runs of years, since an answer takes far more memory
# than what is kept of it. Each query scans all papers, so a small corpus is not split as finely.
_RUNS, _FEWEST_IN_A_RUN = 12, 2000


class CorpusReader:
    """Reads the corpus of a store or of its scope, and keeps what it read. Make a new one after a load."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._scope = scoped(store)
        self._corpus: Corpus | None = None
        self._parts: set[Part] = set()

    def read(self, *parts: Part) -> Corpus:
        """The papers with these parts, and with any that were read before."""
        if self._corpus is None and self._scope:
            self._corpus = replace(self._scope.corpus, texts=texts_of(self.store))
        elif self._corpus is None:
            with progress.step("Reading papers"):
                papers = self._rows("papers")
            if papers.is_empty():
                raise NotEnoughDataError(
                    f"{self.store.location} holds no papers with a year. Load some with: frontwatch load PATH"
                )
            self._corpus = replace(Corpus.of(papers), texts=texts_of(self.store))
        for part in parts:
            if part not in self._parts and not (part == "citations" and "references" in self._parts):
                with progress.step(f"Reading {part}"):
                    self._corpus = self._with(self._corpus, part)
                self._parts.add(part)
        return self._corpus

    def as_cited_by(self, year: int) -> Corpus:
        """What has been read, with references matched as if no paper after `year` had been loaded."""
        from frontwatch.loaders.resolve.as_of import citations_among

        corpus = self.read()
        with progress.step(f"Matching references as of {year}"):
            papers = self._rows("papers_by", year=year)
            citing = citations_among(self.store, papers["id"]).join(
                papers.filter(~pl.col("notice")), on="id", maintain_order="left"
            )
        return replace(corpus, graph=CitationGraph.of(corpus.papers, [citing]))

    def with_networks(self, topics: CountedTopics, year: int, span: int) -> Corpus:
        """`topics.at(year)`, with the networks of its last `span` years as the graph counts them."""
        corpus = topics.at(year)
        if self._scope:
            return corpus
        ids = corpus.topics.ids.set(pl.Series(~topics.settled(year)), None)
        rule = {
            "known_in": year,
            "origins": list(topics.sources(year)),
            "ontology_only": topics.choice == "ontology",
            "most_topics": MOST_TOPICS_ON_A_PAPER,
        }
        networks = {}
        for each in range(max(year - span + 1, corpus.first_year), year + 1):
            rows = self._rows("topic_networks", "target", year=each, **rule)
            counts = incidence(rows.select("source", "target"), ids, ids, rows["papers"].cast(pl.Int32))
            # The stores need not order ids as the corpus does, so a pair may come either way round.
            networks[each] = TopicNetwork.from_counts(counts.maximum(counts.T).tocsr())
        return corpus.with_networks(networks)

    def _with(self, corpus: Corpus, part: Part) -> Corpus:
        ids = corpus.papers["id"]
        match part:
            case "topics":
                return corpus.with_topics(self._topics(ids))
            case "keywords":
                return replace(corpus, keywords=self._terms("keyword_papers", ids, KEYWORD_KINDS))
            case "authors":
                return replace(corpus, authors=self._terms("author_papers", ids))
            case "institutions":
                return replace(corpus, institutions=self._terms("institution_papers", ids))
            case "countries":
                return replace(corpus, countries=self._terms("country_papers", ids))
            case "funders":
                return replace(corpus, funders=self._terms("funder_papers", ids))
            case "citations" | "references":
                return replace(corpus, graph=CitationGraph.of(corpus.papers, self._citing(corpus, part)))
            case "works":
                graph = self.read("references").graph.with_works(self._rows("work_years"), self._works)
                return replace(corpus, graph=graph)
            case "fronts" if self._scope:
                return _with_columns(
                    corpus, self._rows("scope_fronts", scope=self._scope.name).cast(pl.String)
                )
            case "fronts":
                return _with_columns(corpus, self._rows("paper_fronts").cast(pl.String))
            case "coverage":
                return _with_columns(corpus, self._rows("text_coverage"))

    def _citing(self, corpus: Corpus, part: Part) -> Iterator[pl.DataFrame]:
        for years in _runs(corpus):
            yield self._rows(f"window_{part}", **years)
        yield self._rows("outside_citers")

    def _works(self, ids: pl.Series) -> pl.DataFrame:
        if ids.is_empty():
            return pl.DataFrame(schema=WORK_COLUMNS)
        return self._rows("work_names", ids=ids.to_list())

    def _terms(
        self, query: str, papers: pl.Series, kinds: tuple[str, ...] = (), terms: pl.DataFrame | None = None
    ) -> Terms:
        rows = self._rows(query)
        if kinds:
            rows = rows.with_columns(pl.col("kind").cast(str).cast(pl.Enum(kinds)).to_physical() + 1)
        links = _exploded(rows.drop("name", strict=False), "paper")
        return Terms.linked(papers, links, rows.select("id", "name").unique("id") if terms is None else terms)

    def _topics(self, papers: pl.Series) -> Topics:
        listed = self._rows("topic_list").sort("id")
        terms, in_ontology = (
            self._terms("topic_tags", papers, SOURCES, listed),
            listed["in_ontology"].cast(bool),
        )
        parents, synonyms = (
            incidence(self._rows(f"topic_{name}s", name) if in_ontology.any() else None, terms.ids, terms.ids)
            for name in ("parent", "synonym")
        )
        return replace(
            Topics.plain(terms),
            in_ontology=in_ontology.fill_null(False).to_numpy(),
            known_from=listed["known_from"].cast(pl.Int64).fill_null(NEVER).to_numpy(),
            abstracts_from=listed["abstracts_from"].cast(pl.Int64).fill_null(NEVER).to_numpy(),
            parents=parents,
            synonyms=synonyms.maximum(synonyms.T).tocsr(),
        )

    def _rows(self, query: str, collected: str | None = None, **parameters: Any) -> pl.DataFrame:
        """A query's answer, with a row for each item of any `collected` column."""
        answer = self.store.read(statement(f"extract/{query}"), parameters)
        return _exploded(answer, collected) if collected else answer


def texts_of(store: Store) -> Texts:
    """The texts of the store's papers. They must be fetched under the lock that the papers were read in."""
    abstracts = statement("extract/paper_abstracts")
    return Texts(partial(paper_words, store), lambda ids: store.read(abstracts, {"ids": ids.to_list()}))


def _exploded(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    return rows.with_columns(pl.col(column).cast(pl.List(str))).explode(column)


def _runs(corpus: Corpus) -> Iterator[dict[str, Any]]:
    counts = (corpus.whole or corpus).papers_per_year
    years = np.repeat(list(counts), list(counts.values()))
    starts = sorted(set(years[:: max(len(years) // _RUNS, _FEWEST_IN_A_RUN)].tolist()))
    for start, after in zip(starts, [*starts[1:], max(counts) + 1], strict=True):
        yield {"start_year": start, "end_year": after - 1}


def _with_columns(corpus: Corpus, columns: pl.DataFrame) -> Corpus:
    return replace(corpus, papers=corpus.papers.join(columns, on="id", how="left", maintain_order="left"))
