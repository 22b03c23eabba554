"""The papers and what they are linked to, as arrays: the input of every analysis."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from frontwatch.analytics.citations import CitationGraph
from frontwatch.analytics.plain_table import items, listed_items, with_every_column
from frontwatch.analytics.terms import KEYWORD_KINDS, Terms, Topics
from frontwatch.analytics.texts import Texts
from frontwatch.kernels.arrays import Integers, Mask, rows_of
from frontwatch.kernels.matrices import only_entries

if TYPE_CHECKING:
    import pandas as pd

PAPER_COLUMNS = pl.Schema(
    {"id": str, "year": int, "title": str, "doi": str, "venue": str, "type": str}
    | {"retracted": bool, "times_cited": int}
)
# Links grow with the square of a paper's topics and triangles with the cube; a longer list is an index.
MOST_TOPICS_ON_A_PAPER = 200
_NAMED_PARTS = ("keywords", "authors", "institutions", "countries", "funders")


@dataclass(frozen=True, eq=False)
class TopicNetwork:
    """One year's papers with each topic, and with each pair of topics (`links`, above the diagonal only)."""

    topic_papers: Integers
    links: sparse.csr_array

    @classmethod
    def from_counts(cls, counts: sparse.csr_array) -> TopicNetwork:
        """The network of a topics x topics matrix with each topic's own papers on the diagonal."""
        return cls(counts.diagonal(), sparse.triu(counts, k=1, format="csr"))


class Whole(NamedTuple):
    """What a scope's corpus knows of the one that it is a part of."""

    scope: str  # its label
    papers_per_year: dict[int, int]


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """The analysed papers, in order of year and id: no context papers, notices or papers without a year.

    A part that was not read is empty, and an optional column of `papers` is then missing. Every view keeps
    the numbers of terms, so it may list some that none of its papers has. Those must not count.

    >>> table = pl.DataFrame({"year": [2020, 2020, 2021], "keywords": ["a; b", "a; b; c", "c"]})
    >>> Corpus.from_table(table).network(2020).links.toarray().tolist()
    [[0, 2, 1], [0, 0, 1], [0, 0, 0]]
    """

    papers: pl.DataFrame  # PAPER_COLUMNS, and perhaps front_id, has_abstract and has_keywords
    topics: Topics
    keywords: Terms
    authors: Terms
    institutions: Terms
    countries: Terms  # from a store, their ids are ISO codes
    funders: Terms
    graph: CitationGraph
    whole: Whole | None = None
    texts: Texts | None = None
    _networks: dict[int, TopicNetwork] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        """The texts stay behind, since only this process can reach their store."""
        state = {each.name: getattr(self, each.name) for each in fields(self)}
        return state | {"_networks": {}, "texts": None}

    @cached_property
    def years(self) -> Integers:
        return self.papers["year"].to_numpy()

    @property
    def first_year(self) -> int:
        return int(self.years[0])

    @property
    def last_year(self) -> int:
        return int(self.years[-1])

    @property
    def papers_per_year(self) -> dict[int, int]:
        return dict(self.papers["year"].rle().struct.unnest().select("value", "len").iter_rows())

    def span(self, first: int, last: int) -> slice:
        """The papers of the years `first` to `last`."""
        start, stop = np.searchsorted(self.years, [first, last + 1]).tolist()
        return slice(start, max(start, stop))

    def paper_count(self, first: int, last: int) -> int:
        span = self.span(first, last)
        return int(span.stop - span.start)

    @cached_property
    def citations(self) -> sparse.csr_array:
        """Citing x cited papers."""
        return self.graph.among_papers()

    @cached_property
    def author_keywords(self) -> Terms:
        return self.keywords.only(self.keywords.kinds.data == KEYWORD_KINDS.index("author") + 1)

    @cached_property
    def overtagged(self) -> Mask:
        """The papers with too many topics, which count in topic networks as having none."""
        return np.asarray(np.diff(self.topics.kinds.indptr) > MOST_TOPICS_ON_A_PAPER)

    @cached_property
    def tags(self) -> sparse.csr_array:
        """Papers x topics, with a one for each tag that counts in topic networks."""
        tags = self.topics.tags
        return only_entries(tags, np.repeat(~self.overtagged, np.diff(tags.indptr)))

    @cached_property
    def papers_of_topics(self) -> sparse.csr_array:
        """Topics x papers; each row is in order of year."""
        return self.tags.T.tocsr()

    def tags_in(self, first: int, last: int) -> sparse.csr_array:
        """The rows of `tags` for the years `first` to `last`."""
        return rows_of(self.tags, self.span(first, last))

    def topic_papers(self, first: int, last: int) -> Integers:
        """How many papers have each topic in the years `first` to `last`."""
        return np.bincount(self.tags_in(first, last).indices, minlength=len(self.topics))

    def network(self, year: int) -> TopicNetwork:
        """The co-occurrence network of a year, computed once."""
        if year not in self._networks:
            tags = self.tags_in(year, year)
            self._networks[year] = TopicNetwork.from_counts(tags.T.tocsr() @ tags)
        return self._networks[year]

    def link_papers(self, first: int, last: int) -> sparse.csr_array:
        """The sum of the yearly networks' links, from `first` to `last`."""
        later = (self.network(year).links for year in range(first + 1, last + 1))
        return sum(later, self.network(first).links)

    def with_networks(self, networks: dict[int, TopicNetwork]) -> Corpus:
        """The same corpus, taking these years' networks as given, such as by the store."""
        return replace(self, _networks=self._networks | networks)

    def with_topics(self, topics: Topics) -> Corpus:
        """The same papers with other tags."""
        return self if topics is self.topics else replace(self, topics=topics, _networks={})

    def only(self, rows: slice | Integers) -> Corpus:
        """These papers. The others still cite and are cited, as context papers do."""
        terms = {part: getattr(self, part).of_papers(rows) for part in ("topics", *_NAMED_PARTS)}
        graph = replace(self.graph, papers=self.graph.papers[rows])
        return Corpus(self.papers[rows], graph=graph, whole=self.whole, texts=self.texts, **terms)

    def until(self, year: int) -> Corpus:
        """The corpus as it stood at the end of `year`: later papers do not exist, even as citers."""
        past = self.only(slice(0, self.span(year, year).stop))
        return replace(past, graph=replace(past.graph, as_of=min(year, self.graph.as_of)))

    def shuffled(self, seed: int) -> Corpus:
        """The years dealt out again among the papers: each year keeps its size, and no trend survives."""
        dealt = np.random.default_rng(seed).permutation(self.years)
        order = self.papers.select(pl.arg_sort_by(pl.Series(dealt), "id")).to_series().to_numpy()
        moved = self.only(order)
        return replace(
            moved, papers=moved.papers.with_columns(year=self.years), graph=moved.graph.dated(self.years)
        )

    @classmethod
    def of(cls, papers: pl.DataFrame) -> Corpus:
        """Papers with PAPER_COLUMNS, in any order, that are linked to nothing yet."""
        papers = (
            papers.cast(PAPER_COLUMNS).with_columns(pl.col("retracted").fill_null(False)).sort("year", "id")
        )
        none = Terms.linked(papers["id"], pl.DataFrame(schema={"paper": str, "id": str}))
        return cls._with(papers, dict.fromkeys(_NAMED_PARTS, none), CitationGraph.of(papers))

    @classmethod
    def from_table(cls, table: pl.DataFrame | pd.DataFrame, *required: str) -> Corpus:
        """Every part, from a plain table with `year` and any `required` columns.

        Lists are lists, or text split on ";". Their items are taken as written.
        """
        frame = with_every_column(table, *required, "year").filter(pl.col("type").ne_missing("notice"))
        analysed = frame.drop_nulls("year").filter(pl.col("context").ne_missing(True))
        texts = Texts.of(analysed.select("id", "title", "abstract", items(analysed, "keywords")))
        papers = cls.of(
            analysed.select(*PAPER_COLUMNS, "front_id", has_abstract=pl.col("abstract").is_not_null())
        ).papers
        terms = {part: Terms.linked(papers["id"], listed_items(analysed, part)) for part in _NAMED_PARTS}
        papers = papers.with_columns(
            has_keywords=np.diff(terms["keywords"].kinds.indptr) > 0,
        )
        graph = CitationGraph.of(papers, [frame.select("id", "year", works=items(frame, "references"))])
        loaded = frame.select("id", "year", "doi", "retracted", name="title", loaded=True)
        outside = listed_items(frame, "references").select("id", name="id", loaded=False, retracted=False)
        works = pl.concat([loaded, outside], how="diagonal").unique("id", keep="first")
        return replace(cls._with(papers, terms, graph.with_works(works, lambda _: works)), texts=texts)

    @classmethod
    def _with(cls, papers: pl.DataFrame, terms: dict[str, Any], graph: CitationGraph) -> Corpus:
        return cls(papers, Topics.plain(terms["keywords"]), graph=graph, **terms)
