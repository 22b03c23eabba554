"""The changes that take the graph from what the ledgers said before a load to what they say after it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from frontwatch.loaders.resolve.authors import author_nodes
from frontwatch.loaders.resolve.corpus import Corpus
from frontwatch.loaders.resolve.keywords import keyword_links, keyword_nodes, records_spelling
from frontwatch.loaders.resolve.ledger import Ledger
from frontwatch.loaders.resolve.merging import merge_records
from frontwatch.store.changes import Add, Amend, Change, Put, Remove, Supersede
from frontwatch.store.schema import corpus as schema
from frontwatch.store.schema.shape import Link, Node

_PAPER_FIELDS = (
    "title",
    "year",
    "doi",
    "venue",
    "abstract",
    "context",
    "type",
    "retracted",
    "times_cited",
    "language",
)


@dataclass(frozen=True)
class Versions:
    """One part of the graph, before and after the load."""

    before: pl.DataFrame
    after: pl.DataFrame

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return iter((self.before, self.after))

    def map(self, change: Callable[[pl.DataFrame], pl.DataFrame]) -> "Versions":
        return Versions(change(self.before), change(self.after))

    def select(self, *columns: str) -> "Versions":
        return Versions(self.before.select(columns), self.after.select(columns))

    @property
    def written(self) -> pl.DataFrame:
        """The rows that are new or altered."""
        # A join would hash all of one side, though the other is empty.
        if self.before.is_empty() or self.after.is_empty():
            return self.after
        return self.after.join(
            self.before, on=self.after.columns, how="anti", nulls_equal=True, maintain_order="left"
        )

    @property
    def gone(self) -> pl.Series:
        """The ids of the nodes that cease to exist."""
        return Versions(self.after, self.before).select("id").written["id"]


def link_changes(link: Link, links: Versions) -> Iterator[Change]:
    """The changes from one version of some links to the other. One that stays keeps what users added."""
    written = links.written
    yield Remove(link, Versions(links.after, links.before).select("source", "target").written)
    if link.properties and links.before.height:
        yield Amend(link, written.join(links.before, on=["source", "target"], how="semi"))
        written = written.join(links.before, on=["source", "target"], how="anti")
    yield Add(link, written)


def _sharing_nodes(ledger: Ledger, rows: pl.Series) -> Versions:
    """Both versions of all ledger rows whose node is, or was, that of one of these rows."""
    if ledger.before.is_empty():
        return Versions(ledger.before, ledger.after)
    nodes = pl.concat(
        [ledger.after["node"][rows], ledger.before["node"][rows.filter(rows < ledger.before.height)]]
    )
    involved = pl.col("node").is_in(nodes.implode())
    return Versions(ledger.before.filter(involved), ledger.after.filter(involved))


def _pick(fetched: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """The fetched columns of these rows, in their order."""
    return (
        fetched if fetched["row"].equals(rows["row"]) else fetched[fetched["row"].search_sorted(rows["row"])]
    )


def _moves(ledger: Ledger) -> pl.DataFrame:
    """The old rows whose node has changed, with the ids `old` and `new`."""
    known = ledger.altered.filter(pl.col("row") < ledger.before.height).rename({"node": "new"})
    return known.with_columns(old=ledger.before["node"][known["row"]]).filter(pl.col("old") != pl.col("new"))


def _successions(ledger: Ledger) -> pl.DataFrame:
    """The moves, in an order that does not depend on that of the loads."""
    return _moves(ledger).sort("key")


def _first_of_node(rows: pl.DataFrame) -> pl.Series:
    """The position of the first row with each row's node."""
    return rows.with_row_index("at").select(pl.col("at").min().over("node").cast(pl.UInt64)).to_series()


def _keywords(papers: pl.DataFrame, spellings: pl.DataFrame) -> pl.DataFrame:
    """Links to keywords. Format 1 did not keep which were the authors', but a plain table has no others."""
    unknown = papers.filter("upgraded", pl.col("source") != "table")["id"]
    return keyword_links(papers, spellings).with_columns(
        pl.when(~pl.col("source").is_in(unknown.implode())).then("kind")
    )


class Difference:
    """What a load does to the graph. Only papers, works and people that it touches are looked at.

    `growth` counts the nodes and links gained, as the changes are given out.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.growth: dict[Node | Link, int] = {}
        respelt = records_spelling(corpus.sources, _moves(corpus.keywords)["name"])
        records = _sharing_nodes(corpus.records, pl.concat([corpus.records.altered["row"], respelt]))
        sources = corpus.sources.fetch(touched := pl.concat(records.select("row"))["row"])
        self._papers = records.map(
            lambda side: merge_records(
                side.select("node", "context", "withdrawn").hstack(_pick(sources, side))
            )
        )
        self._citers = _sharing_nodes(corpus.records, pl.concat([touched, self._relinked()])).select(
            "row", "node", "lead"
        )
        self._lists = corpus.lists.fetch(pl.concat(self._citers)["row"])
        self._count_author_uses()
        self._nodes = {
            schema.PAPER: self._papers.select("id", *_PAPER_FIELDS),
            schema.REFERENCE: self._outside_works(),
            schema.AUTHOR: _sharing_nodes(corpus.authors, corpus.authors.altered["row"]).map(author_nodes),
            schema.KEYWORD: _sharing_nodes(corpus.keywords, corpus.keywords.altered["row"]).map(
                keyword_nodes
            ),
        }

    def additions(self) -> Iterator[Change]:
        """New and altered nodes, then links. No node is deleted yet."""
        for node, nodes in self._nodes.items():
            self.growth[node] = nodes.after.height - nodes.before.height
            written, existed = nodes.written, pl.col("id").is_in(nodes.before["id"].implode())
            yield Add(node, written.filter(~existed))
            yield Put(node, written.filter(existed))
            self._nodes[node] = nodes.select("id")
        for link, links in self._links():
            self.growth[link] = links.after.height - links.before.height
            # A node that is about to be deleted takes its links with it.
            gone = [self._nodes[end].gone.implode() for end in (link.source, link.target)]
            stays = ~pl.col("source").is_in(gone[0]) & ~pl.col("target").is_in(gone[1])
            yield from link_changes(link, Versions(links.before.filter(stays), links.after))

    def take_papers(self) -> Versions:
        """The papers that the load touches, which are held no longer. Call it once, after `additions`."""
        papers = self._papers
        del self._papers
        return papers

    def removals(self) -> Iterator[Change]:
        """Nodes that cease to exist, each handing what users added to its successor, if it has one."""
        corpus = self._corpus
        works = _successions(corpus.references)
        heirs = {
            (schema.REFERENCE, schema.PAPER): works.filter(loaded=True),
            (schema.REFERENCE, schema.REFERENCE): works.filter(loaded=False),
            (schema.PAPER, schema.PAPER): pl.concat(
                [_successions(corpus.records), corpus.corrected], how="diagonal"
            ),
            (schema.KEYWORD, schema.KEYWORD): _successions(corpus.keywords),
            (schema.AUTHOR, schema.AUTHOR): pl.concat(
                [_successions(corpus.authors), *self._namesakes()], how="diagonal"
            ),
        }
        gone = {node: nodes.gone.to_frame() for node, nodes in self._nodes.items()}
        for (node, successor), pairs in heirs.items():
            pairs = pairs.select("old", "new").filter(pl.col("old").is_in(gone[node]["id"].implode()))
            if node is schema.AUTHOR:
                pairs = pairs.filter(pl.col("new").is_in(self._nodes[node].after["id"].implode()))
            yield Supersede(node, successor, pairs.unique("old", keep="first"))
            gone[node] = gone[node].filter(~pl.col("id").is_in(pairs["old"].implode()))
        yield from (Remove(node, ids) for node, ids in gone.items())

    def _relinked(self) -> pl.Series:
        """The old records that mention a reference or an author whose node has changed."""
        found = [pl.Series("row", [], pl.UInt32)]
        for column, ledger in [("references", self._corpus.references), ("authors", self._corpus.authors)]:
            moved = _moves(ledger)["row"]
            for part in self._corpus.lists.stored() if len(moved) else []:
                mentions = part.select("row", column).explode(column)
                found.append(mentions.filter(pl.col(column).is_in(moved.implode()))["row"])
        return pl.concat(found)

    def _signatures(self, records: pl.DataFrame) -> pl.DataFrame:
        """The authors of these records' papers: each `row` of the ledger of authors, beside its `paper`."""
        leads = records.filter("lead")
        listed = leads.select(paper="node", row=_pick(self._lists, leads)["authors"])
        listed = listed.with_columns(position=pl.int_ranges(1, pl.col("row").list.len() + 1))
        return listed.explode("row", "position").drop_nulls("row")

    def _count_author_uses(self) -> None:
        ledger = self._corpus.authors
        before, after = self._citers.map(self._signatures)
        steps = pl.concat([before.select("row", step=-1), after.select("row", step=1)]).group_by("row").sum()
        steps = steps.filter(ledger.after["key"][steps["row"]].is_not_null())
        ledger.settle(
            steps.select("row", uses=ledger.after["uses"][steps["row"]].fill_null(0) + steps["step"])
        )

    def _namesakes(self) -> Iterator[pl.DataFrame]:
        """When another author list replaces a paper's, who takes each place: same surname and initial."""
        gone = self._nodes[schema.AUTHOR].gone
        if gone.is_empty():
            return
        ledger = self._corpus.authors
        before, after = self._citers.map(self._signatures)
        moved = _moves(self._corpus.records).select(paper="old", now="new")
        renamed = pl.concat([before.select("paper", now="paper").unique(), moved])
        old = ledger.before.select("block", old="node")[before["row"]].with_columns(before["paper"])
        new = ledger.after.select("block", new="node")[after["row"]].with_columns(now=after["paper"])
        pairs = (
            old.filter(pl.col("old").is_in(gone.implode()))
            .join(renamed, on="paper")
            .join(new, on=["now", "block"])
        )
        yield pairs.select("old", "new").unique().filter(pl.col("old").is_unique())

    def _outside_works(self) -> Versions:
        ledger = self._corpus.references
        altered = ledger.altered.select("row", "node", "lead")
        leads = Versions(ledger.before[altered.filter(pl.col("row") < ledger.before.height)["row"]], altered)
        leads = leads.map(lambda side: side.filter("lead").select("row", id="node"))
        texts = self._corpus.texts.fetch(pl.concat(leads)["row"]).rename({"doi_text": "doi"})
        return leads.map(lambda side: side.hstack(_pick(texts, side).drop("row")).drop("row"))

    def _links(self) -> Iterator[tuple[Link, Versions]]:
        """Each kind of link in turn, so that one is freed before the next is built."""
        corpus, (old, new) = self._corpus, self._citers
        citations = (
            self._citations(old, corpus.references.before),
            self._citations(new, corpus.references.after),
        )
        for link in (schema.CITES_PAPER, schema.CITES_REFERENCE):
            yield link, Versions(*map(next, citations))
        del citations
        yield (
            schema.AUTHORED,
            Versions(
                self._authorships(old, corpus.authors.before), self._authorships(new, corpus.authors.after)
            ),
        )
        spellings = (corpus.keywords.before, corpus.keywords.after)
        yield schema.HAS_KEYWORD, Versions(*map(_keywords, self._papers, spellings))

    def _authorships(self, records: pl.DataFrame, signatures: pl.DataFrame) -> pl.DataFrame:
        listed = self._signatures(records)
        links = listed.select(source=signatures["node"][listed["row"]], target="paper", position="position")
        return links.unique(["source", "target"], keep="first", maintain_order=True)

    def _citations(self, records: pl.DataFrame, references: pl.DataFrame) -> Iterator[pl.DataFrame]:
        """Links to papers, then to outside works. Repeats are found among numbers, far smaller than ids."""
        lists = _pick(self._lists, records)["references"]
        cited = lists.explode().drop_nulls().to_numpy()
        used = np.zeros(references.height, bool)
        used[cited] = True
        works = references.select("node", "loaded").filter(used)
        standing_for = np.zeros(references.height, np.uint64)
        standing_for[used] = _first_of_node(works).to_numpy()
        pairs = np.repeat(_first_of_node(records).to_numpy() << 32, lists.list.len().to_numpy())
        pairs |= standing_for[cited]
        distinct = pl.Series(pairs).sort().unique()
        del cited, pairs
        to_paper = works["loaded"][distinct % 2**32]
        for chosen in (to_paper, ~to_paper):
            kind = distinct.filter(chosen)
            links = pl.DataFrame(
                {"source": records["node"][kind // 2**32], "target": works["node"][kind % 2**32]}
            )
            yield links.filter(pl.col("source") != pl.col("target"))
