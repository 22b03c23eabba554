"""All that loads have read, and what it resolves to."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from frontwatch.errors import FrontwatchError
from frontwatch.executor import in_batches
from frontwatch.loaders.resolve import authors, papers, references, works
from frontwatch.loaders.resolve.clusters import neighbourhood
from frontwatch.loaders.resolve.fields import ANONYMOUS
from frontwatch.loaders.resolve.keys import key
from frontwatch.loaders.resolve.keywords import count_spellings
from frontwatch.loaders.resolve.ledger import Ledger, Shelf
from frontwatch.loaders.resolve.versions import KEYED_RECORD
from frontwatch.store.base import Store
from frontwatch.store.changes import Keep

_RECORDS_AT_ONCE, _REFERENCES_AT_ONCE, _MENTIONS_AT_ONCE = 50_000, 230_000, 4_000_000
_FIRST = pl.col("key").is_first_distinct()


def _cited(records: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each mention of a reference (at, key), and the distinct references (key, text, in_table)."""
    mentions = (
        records.select("at", text="references", in_table=pl.col("source") == "table")
        .explode("text")
        .with_columns(references.reference_key(pl.col("text"), pl.col("in_table")))
        .drop_nulls("key")
    )
    return mentions.select("at", "key"), mentions.drop("at").filter(_FIRST)


def _lists(mentions: pl.DataFrame, ledger: Ledger, records: int) -> pl.Series:
    """For each of the new records, the ledger rows that it mentions. Mentions are in order of record."""
    rows = pl.concat(in_batches(lambda batch: ledger.rows_of(batch["key"]), mentions, _MENTIONS_AT_ONCE))
    grouped = mentions.select("at", row=rows).set_sorted("at").group_by("at").agg("row")
    everyone = pl.select(at=pl.int_range(records, dtype=pl.UInt32))
    return everyone.join(grouped, on="at", how="left", maintain_order="left")["row"].fill_null([])


def _without(rows: pl.DataFrame, leaving: pl.Series) -> pl.DataFrame:
    return rows.filter(~pl.col("row").is_in(leaving.implode())) if len(leaving) else rows


def whole_records(sources: pl.DataFrame, lists: Shelf, texts: Shelf) -> pl.DataFrame:
    """Rows of the shelf of sources, in rising order, with their references as they were written."""
    cited = lists.fetch(sources["row"])["references"]
    mentions = cited.to_frame("row").with_row_index("at").explode("row").drop_nulls()
    written = mentions.join(texts.fetch(mentions["row"].unique()), on="row", maintain_order="left")
    grouped = written.group_by("at").agg(references="text")
    found = sources.with_row_index("at").join(grouped, on="at", how="left", maintain_order="left")
    return found.with_columns(pl.col("references").fill_null([])).drop("at", "row", "cited")


def stored_columns(store: Store, columns: list[str]) -> list[pl.DataFrame]:
    """Some columns of the current records, part by part, without reading the rest."""
    return [
        part
        for name in store.kept_names("corpus/sources/")
        if (part := store.kept(name, columns)) is not None
    ]


class Corpus:
    """The ledgers and shelves of the current records. Call `change`, `resolve` and `save`, once each."""

    def __init__(self, store: Store) -> None:
        self.records = Ledger(store, "records")
        self.references = Ledger(store, "references")
        self.authors = Ledger(store, "authors")
        self.keywords = Ledger(store, "keywords")
        # Source records, but for their references, which are in `lists` as rows of `texts`.
        self.sources = Shelf(store, "sources", 25_000)
        self.lists = Shelf(store, "lists", 250_000)
        self.texts = Shelf(store, "texts", 100_000)

    def whole(self, keys: pl.Series) -> pl.DataFrame:
        """The stored records that have these keys."""
        rows = self.records.before.filter(pl.col("key").is_in(keys.implode()))["row"]
        return whole_records(self.sources.fetch(rows), self.lists, self.texts).select(KEYED_RECORD)

    def change(self, current: pl.DataFrame, offered: pl.DataFrame) -> None:
        """Make `current` (key, context) the only records, taking from `offered` those that are missing."""
        # A join would copy the records, which are most of a load's memory.
        new = self.records.unknown(offered.filter(_FIRST, pl.col("key").is_in(current["key"].implode())))
        context = pl.col("key").is_in(current.filter("context")["key"].implode())
        new = new.with_columns(context=context).with_row_index("at")
        self.records.admit(
            pl.concat(in_batches(papers.describe_records, new, _RECORDS_AT_ONCE)), papers.OUTCOMES
        )
        known = self.records.before.select("row", "key").drop_nulls().join(current, on="key", how="left")
        self.records.settle(known.select("row", "context").drop_nulls())
        self._gone = known.filter(pl.col("context").is_null())["row"]
        lists = pl.DataFrame({"references": self._add_references(new), "authors": self._add_authors(new)})
        sources = (
            new.select(KEYED_RECORD).drop("references").with_columns(cited=lists["references"].list.len())
        )
        self.lists.add(lists, self.records.before.height)
        self.sources.add(sources, self.records.before.height)
        count_spellings(self.keywords, new, self.sources.fetch(self._gone))

    def resolve(self) -> None:
        """Resolve anew all that the records that came or went touch."""
        gone, (uncited, unlisted) = self._gone, self._orphans()
        records, cited = neighbourhood(
            (self.records.after, papers.KEYS, self.records.stirred(gone)),
            (self.references.after, references.KEYS, self.references.stirred(uncited)),
        )
        records, cited = _without(records, gone), _without(cited, uncited)
        identified = papers.identify_papers(records)
        self.records.settle(identified)
        records = records.with_columns(identified["node"])
        self._refuse_unclear_ids(records, cited)
        come = records.filter(pl.col("row") >= self.records.before.height)
        self.corrected = papers.successors(self.records.before[gone], come)
        self.references.settle(works.identify_references(cited, records))
        [signatures] = neighbourhood((self.authors.after, authors.KEYS, self.authors.stirred(unlisted)))
        self.authors.settle(authors.identify_authors(_without(signatures, unlisted)))
        for table in (self.records, self.sources):
            table.erase(gone)
        for table in (self.references, self.texts):
            table.erase(uncited)
        self.authors.erase(unlisted)

    def save(self) -> Iterator[Keep]:
        """The writes. Only outcomes stay in memory, which leaves room for the graph's own tables."""
        for table in (
            self.records,
            self.references,
            self.authors,
            self.keywords,
            self.sources,
            self.lists,
            self.texts,
        ):
            yield from table.save()
        self.records.narrow(papers.OUTCOMES)
        self.references.narrow(works.OUTCOMES)

    def _orphans(self) -> list[pl.Series]:
        """The rows of references, and of authors, that only the records that go mention."""
        gone = self._gone
        if gone.is_empty():
            return [gone, gone]
        staying = self.lists.fetch(_without(self.records.after.drop_nulls("key"), gone)["row"])
        orphans = []
        for column, ledger in [("references", self.references), ("authors", self.authors)]:
            orphaned = np.zeros(ledger.after.height, bool)
            for lists, mark in [(self.lists.fetch(gone), True), (staying, False)]:
                orphaned[lists[column].explode().drop_nulls().to_numpy()] = mark
            orphans.append(pl.Series(np.flatnonzero(orphaned), dtype=pl.UInt32))
        return orphans

    def _add_references(self, records: pl.DataFrame) -> pl.Series:
        mentions, distinct = map(pl.concat, zip(*in_batches(_cited, records, _RECORDS_AT_ONCE), strict=True))
        distinct = self.references.unknown(distinct.filter(_FIRST))
        described = pl.concat(in_batches(references.describe_references, distinct, _REFERENCES_AT_ONCE))
        if described["vague"].any():
            mentions, described = self._part_vague(mentions, described)
        self.texts.add(described.select(references.DETAILS), self.references.before.height)
        self.references.admit(described.drop(references.DETAILS), works.OUTCOMES)
        return _lists(mentions, self.references, records.height)

    def _part_vague(
        self, mentions: pl.DataFrame, described: pl.DataFrame
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Make each vague text a different reference in each paper that cites it."""
        vague = described.filter("vague")
        citer = pl.lit(self.records.after["same_name"][self.records.before.height :]).gather("at")
        own_key, is_vague = key("key", "key", citer), pl.col("key").is_in(vague["key"].implode())
        private = mentions.filter(is_vague).join(vague, on="key", maintain_order="left").with_columns(own_key)
        return (
            mentions.with_columns(key=pl.when(is_vague).then(own_key).otherwise("key")),
            pl.concat(
                [
                    described.filter(~pl.col("vague")),
                    self.references.unknown(private.drop("at").filter(_FIRST)),
                ]
            ),
        )

    def _add_authors(self, records: pl.DataFrame) -> pl.Series:
        ids = pl.col("author_ids").list.gather(pl.int_ranges(pl.col("authors").list.len()), null_on_oob=True)
        mentions = (
            records.select("at", name="authors", ids=ids)
            .explode("name", "ids")
            .filter(pl.col("name").str.contains(r"[\p{L}\p{N}]"), ~pl.col("name").str.contains(ANONYMOUS))
            .pipe(authors.describe_authors)
        )
        self.authors.admit(self.authors.unknown(mentions.filter(_FIRST).drop("at")), authors.OUTCOMES)
        return _lists(mentions, self.authors, records.height)

    def _refuse_unclear_ids(self, records: pl.DataFrame, cited: pl.DataFrame) -> None:
        holders = records.select("row", "table_id", "node").drop_nulls("table_id")
        holders = holders.filter(pl.col("table_id").is_duplicated()).unique(
            ["table_id", "node"], keep="first"
        )
        unclear = holders.filter(
            pl.col("table_id").is_duplicated(), pl.col("table_id").is_in(cited["key"].implode())
        )
        if unclear.height:
            first, second = self.sources.fetch(unclear.sort("table_id", "row")["row"].head(2)).to_dicts()
            raise FrontwatchError(
                f"The id '{first['source_id']}' names two different papers, at {first['file']} line "
                f"{first['line']} and {second['file']} line {second['line']}, so references to it are "
                f"unclear (ids like this: {unclear['table_id'].n_unique():,}). Nothing was changed. "
                "If one table corrects the other, load it afterwards, by itself. If not, give each paper an "
                "id of its own, in the id and references columns alike, or load this table into another "
                "store with --db."
            )
