"""The changes that take the graph from what the ledgers said before a load to what they say after it."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from frontwatch.loaders.resolve.authors import author_nodes
from frontwatch.loaders.resolve.corpus import Corpus
from frontwatch.loaders.resolve.keywords import keyword_links, keyword_nodes
from frontwatch.loaders.resolve.ledger import Ledger
from frontwatch.loaders.resolve.papers import merge_records
from frontwatch.store.changes import Add, Change, Put, Remove, Supersede
from frontwatch.store.schema import corpus as schema
from frontwatch.store.schema.shape import Link, Node

_PAPER_COLUMNS = ("id", "title", "year", "doi", "venue", "abstract", "context")


@dataclass(frozen=True)
class Versions:
    """One part of the graph, before and after the load."""

    before: pl.DataFrame
    after: pl.DataFrame

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return iter((self.before, self.after))

    def select(self, *columns: str) -> "Versions":
        return Versions(self.before.select(columns), self.after.select(columns))

    @property
    def written(self) -> pl.DataFrame:
        """The rows that are new or altered."""
        if self.before.is_empty():
            return self.after
        return self.after.join(self.before, on=self.after.columns, how="anti", nulls_equal=True)

    @property
    def gone(self) -> pl.Series:
        """The ids of the nodes that cease to exist."""
        return self.before.join(self.after, on="id", how="anti")["id"]


def _sharing_nodes(ledger: Ledger, rows: pl.Series) -> Versions:
    """Both versions of all ledger rows whose node is, or was, that of one of these rows."""
    if ledger.before.is_empty():
        return Versions(ledger.before, ledger.after)
    nodes = pl.concat(
        [ledger.after["node"][rows], ledger.before["node"][rows.filter(rows < ledger.before.height)]]
    )
    involved = pl.col("node").is_in(nodes.implode())
    return Versions(ledger.before.filter(involved), ledger.after.filter(involved))


def _moves(ledger: Ledger) -> pl.DataFrame:
    """The old rows whose node has changed, with the ids `old` and `new`."""
    known = ledger.altered.filter(pl.col("row") < ledger.before.height).rename({"node": "new"})
    return known.with_columns(old=ledger.before["node"][known["row"]]).filter(pl.col("old") != pl.col("new"))


def _node_changes(shape: Node, nodes: Versions) -> Iterator[Change]:
    written, existed = nodes.written, pl.col("id").is_in(nodes.before["id"].implode())
    yield Add(shape, written.filter(~existed))
    yield Put(shape, written.filter(existed))


def _link_changes(shape: Link, links: Versions) -> Iterator[Change]:
    yield Remove(shape, Versions(links.after, links.before).written)
    yield Add(shape, links.written)


def _successions(ledger: Ledger, gone: pl.Series) -> pl.DataFrame:
    return _moves(ledger).filter(pl.col("old").is_in(gone.implode())).sort("key").unique("old", keep="first")


class Difference:
    """What a load does to the graph. Only papers, works and people that it touches are looked at."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        records = _sharing_nodes(corpus.records, corpus.records.altered["row"])
        sources = corpus.sources.fetch(records.after["row"])
        self.papers = Versions(
            *(
                merge_records(sources.join(side.select("row", "node", "context"), on="row"))
                for side in records
            )
        )
        self._citers = _sharing_nodes(corpus.records, pl.concat([records.after["row"], self._relinked()]))
        self._lists = corpus.lists.fetch(self._citers.after["row"])
        self._count_author_uses()

    def _relinked(self) -> pl.Series:
        """The old records that mention a reference or an author whose node has changed."""
        moved = {
            "references": _moves(self._corpus.references)["row"],
            "authors": _moves(self._corpus.authors)["row"],
        }
        found = [pl.Series("row", [], pl.UInt32)]
        if any(len(rows) for rows in moved.values()):
            for part in self._corpus.lists.stored():
                for column, rows in moved.items():
                    mentions = part.select("row", column).explode(column)
                    found.append(mentions.filter(pl.col(column).is_in(rows.implode()))["row"])
        return pl.concat(found)

    def _mentions(self, records: pl.DataFrame, column: str) -> pl.DataFrame:
        """Each ledger row, as `target`, that these records list, beside the `row` and `node` of its record."""
        listed = records.select("row", "node").join(self._lists.select("row", target=column), on="row")
        return listed.explode("target").drop_nulls("target")

    def _count_author_uses(self) -> None:
        ledger = self._corpus.authors
        before, after = (self._mentions(side.filter("lead"), "authors") for side in self._citers)
        steps = pl.concat([before.select(row="target", step=-1), after.select(row="target", step=1)])
        steps = steps.group_by("row").agg(pl.col("step").sum())
        ledger.settle(
            steps.select("row", uses=ledger.after["uses"][steps["row"]].fill_null(0) + steps["step"])
        )

    def _authorships(self, records: pl.DataFrame, signatures: pl.DataFrame) -> pl.DataFrame:
        mentions = self._mentions(records.filter("lead"), "authors")
        return mentions.select(source=signatures["node"][mentions["target"]], target="node").unique()

    def _citations(self, records: pl.DataFrame, references: pl.DataFrame, *, loaded: bool) -> pl.DataFrame:
        """Each link once. Repeats are found among whole numbers, which take far less memory than ids."""
        first_of_node = pl.col("row").min().over("node")
        standing_for = references.select(pl.when(pl.col("loaded") == loaded).then(first_of_node)).to_series()
        citers = records.with_row_index("at").select(
            "row", citer=pl.col("at").min().over("node").cast(pl.UInt64)
        )
        listed = citers.join(self._lists.select("row", "references"), on="row")
        pairs = (
            listed.select("citer", "references")
            .explode("references")
            .select(pair=pl.col("citer") * 2**32 + pl.lit(standing_for).gather("references"))
            .drop_nulls()["pair"]
            .sort()
            .unique()
        )
        links = pl.DataFrame(
            {"source": records["node"][pairs // 2**32], "target": references["node"][pairs % 2**32]}
        )
        return links.filter(pl.col("source") != pl.col("target"))

    def _outside_works(self) -> Versions:
        ledger = self._corpus.references
        altered = ledger.altered
        sides = [ledger.before[altered.filter(pl.col("row") < ledger.before.height)["row"]], altered]
        leads = [side.filter("lead").select("row", id="node") for side in sides]
        texts = self._corpus.texts.fetch(pl.concat(leads)["row"]).rename({"doi_text": "doi"})
        return Versions(*(side.join(texts, on="row").drop("row") for side in leads))

    def additions(self) -> Iterator[Change]:
        """New and altered nodes, then links. Nothing is deleted yet that has a successor."""
        corpus, (old, new) = self._corpus, self._citers
        self._works = self._outside_works()
        self._people = Versions(
            *map(author_nodes, _sharing_nodes(corpus.authors, corpus.authors.altered["row"]))
        )
        spellings = _sharing_nodes(corpus.keywords, corpus.keywords.altered["row"])
        yield from _node_changes(schema.PAPER, self.papers.select(*_PAPER_COLUMNS))
        yield from _node_changes(schema.REFERENCE, self._works)
        yield from _node_changes(schema.AUTHOR, self._people)
        yield from _node_changes(schema.KEYWORD, Versions(*map(keyword_nodes, spellings)))
        for shape, loaded in [(schema.CITES_PAPER, True), (schema.CITES_REFERENCE, False)]:
            sides = [(old, corpus.references.before), (new, corpus.references.after)]
            yield from _link_changes(
                shape, Versions(*(self._citations(*side, loaded=loaded) for side in sides))
            )
        yield from _link_changes(
            schema.AUTHORED,
            Versions(
                self._authorships(old, corpus.authors.before), self._authorships(new, corpus.authors.after)
            ),
        )
        yield from _link_changes(
            schema.HAS_KEYWORD,
            Versions(*(keyword_links(side, corpus.keywords.after) for side in self.papers)),
        )

    def removals(self) -> Iterator[Change]:
        """Nodes that cease to exist, each handing what users added to its successor. Follows `additions`."""
        corpus = self._corpus
        works = _successions(corpus.references, self._works.gone)
        yield Supersede(schema.REFERENCE, schema.PAPER, works.filter("loaded").select("old", "new"))
        yield Supersede(
            schema.REFERENCE, schema.REFERENCE, works.filter(~pl.col("loaded")).select("old", "new")
        )
        papers = _successions(corpus.records, self.papers.gone)
        yield Supersede(schema.PAPER, schema.PAPER, papers.select("old", "new"))
        people = _successions(corpus.authors, self._people.gone).filter(
            pl.col("new").is_in(self._people.after["id"].implode())
        )
        yield Supersede(schema.AUTHOR, schema.AUTHOR, people.select("old", "new"))
        yield Remove(
            schema.AUTHOR, self._people.gone.to_frame().filter(~pl.col("id").is_in(people["old"].implode()))
        )
