"""All that loads have read, and what it resolves to."""

from collections.abc import Callable, Iterator

import polars as pl

from frontwatch.errors import FrontwatchError
from frontwatch.loaders.record import RECORD
from frontwatch.loaders.resolve import authors, papers, references
from frontwatch.loaders.resolve.clusters import neighbourhood
from frontwatch.loaders.resolve.fields import ANONYMOUS
from frontwatch.loaders.resolve.keys import key
from frontwatch.loaders.resolve.keywords import count_spellings
from frontwatch.loaders.resolve.ledger import Ledger, Shelf
from frontwatch.store.base import Store
from frontwatch.store.changes import Keep


_RECORDS_AT_ONCE, _REFERENCES_AT_ONCE = 50_000, 250_000


def _in_batches(work: Callable[[pl.DataFrame], pl.DataFrame], rows: pl.DataFrame, size: int) -> pl.DataFrame:
    """Working columns are many times the size of the result, so only one batch's exist at a time."""
    return pl.concat(work(rows.slice(start, size)) for start in range(0, max(rows.height, 1), size))


def _lists(mentions: pl.DataFrame, ledger: Ledger, records: int) -> pl.Series:
    """For each of the new records, the ledger rows that it mentions. Mentions are in order of record."""
    rows = mentions.select("at", row=ledger.rows_of(mentions["key"])).set_sorted("at")
    grouped = rows.group_by("at").agg("row")
    everyone = pl.select(at=pl.int_range(records, dtype=pl.UInt32))
    return everyone.join(grouped, on="at", how="left", maintain_order="left")["row"].fill_null([])


class Corpus:
    """The ledgers and shelves of one store. `add` takes one load's records, and `save` gives the writes."""

    def __init__(self, store: Store) -> None:
        self.records = Ledger(store, "records")
        self.references = Ledger(store, "references")
        self.authors = Ledger(store, "authors")
        self.keywords = Ledger(store, "keywords")
        # Source records, but for their references, which are in `lists` as rows of `texts`.
        self.sources = Shelf(store, "sources", 25_000)
        self.lists = Shelf(store, "lists", 250_000)
        self.texts = Shelf(store, "texts", 100_000)

    def add(self, records: pl.DataFrame, *, context: bool) -> None:
        """Take in distinct records with their `key`, and resolve anew all that they touch."""
        new = self.records.unknown(records).with_columns(context=context)
        self.records.admit(_in_batches(papers.describe_records, new, _RECORDS_AT_ONCE), papers.OUTCOMES)
        if not context:
            self.records.settle(pl.DataFrame({"row": self.records.rows_of(records["key"]), "context": False}))
        lists = pl.DataFrame({"references": self._add_references(new), "authors": self._add_authors(new)})
        start = self.records.before.height
        self.lists.add(lists, start)
        kept = (
            new.select("key", *RECORD).drop("references").with_columns(cited=lists["references"].list.len())
        )
        self.sources.add(kept, start)
        count_spellings(self.keywords, new["keywords"])
        self._resolve()

    def save(self) -> Iterator[Keep]:
        ledgers = (self.records, self.references, self.authors, self.keywords)
        for table in (*ledgers, self.sources, self.lists, self.texts):
            yield from table.save()

    def _add_references(self, records: pl.DataFrame) -> pl.Series:
        found: list[pl.DataFrame] = []

        def keys_of(batch: pl.DataFrame) -> pl.DataFrame:
            keyed = batch.explode("text").with_columns(
                references.reference_key(pl.col("text"), pl.col("in_table"))
            )
            keyed = keyed.drop_nulls("key")
            found.append(keyed.drop("at").filter(pl.col("key").is_first_distinct()))
            return keyed.select("at", "key")

        texts = records.select(text="references", in_table=pl.col("source") == "table").with_row_index("at")
        mentions = _in_batches(keys_of, texts, _RECORDS_AT_ONCE)
        distinct = self.references.unknown(pl.concat(found).filter(pl.col("key").is_first_distinct()))
        described = _in_batches(references.describe_references, distinct, _REFERENCES_AT_ONCE)
        # A vague text is a different work in each paper that cites it.
        vague = described.filter("vague")
        citer = pl.lit(self.records.after["same_name"][self.records.before.height :]).gather("at")
        own_key = key("key", "key", citer)
        is_vague = pl.col("key").is_in(vague["key"].implode())
        private = mentions.filter(is_vague).join(vague, on="key").with_columns(own_key).drop("at")
        if vague.height:
            mentions = mentions.select("at", key=pl.when(is_vague).then(own_key).otherwise("key"))
        described = pl.concat(
            [described.filter(~pl.col("vague")), self.references.unknown(private.unique("key"))]
        )
        self.texts.add(described.select(references.DETAILS), self.references.before.height)
        self.references.admit(described.drop(references.DETAILS), references.OUTCOMES)
        return _lists(mentions, self.references, records.height)

    def _add_authors(self, records: pl.DataFrame) -> pl.Series:
        ids = pl.col("author_ids").list.gather(pl.int_ranges(pl.col("authors").list.len()), null_on_oob=True)
        mentions = (
            records.select(name="authors", ids=ids)
            .with_row_index("at")
            .explode("name", "ids")
            .filter(pl.col("name").str.contains(r"[\p{L}\p{N}]"), ~pl.col("name").str.contains(ANONYMOUS))
            .with_columns(authors.signature_key(pl.col("name"), pl.col("ids")))
        )
        distinct = self.authors.unknown(mentions.filter(pl.col("key").is_first_distinct()))
        self.authors.admit(authors.describe_authors(distinct), authors.OUTCOMES)
        return _lists(mentions, self.authors, records.height)

    def _resolve(self) -> None:
        records, cited = neighbourhood(
            (self.records.after, papers.KEYS, self.records.before.height),
            (self.references.after, references.KEYS, self.references.before.height),
        )
        identified = papers.identify_papers(records)
        self.records.settle(identified)
        records = records.with_columns(identified["node"])
        self._refuse_unclear_ids(records, cited)
        self.references.settle(references.identify_references(cited, records))
        [signatures] = neighbourhood((self.authors.after, authors.KEYS, self.authors.before.height))
        self.authors.settle(authors.identify_authors(signatures))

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
                f"{first['line']} and {second['file']} line {second['line']}, so references to it are unclear "
                f"(ids like this: {unclear['table_id'].n_unique():,}). Nothing was loaded. Give each paper an id of its "
                "own, in the id and references columns alike, or load this table into another store with --db."
            )
