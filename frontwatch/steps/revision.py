"""Bringing the graph into line with the files that the store holds, after some have come or gone."""

from __future__ import annotations

from collections.abc import Iterator

import polars as pl

from frontwatch import progress
from frontwatch.curation.places import PlaceJoins
from frontwatch.curation.records import RecordCorrections
from frontwatch.curation.rules import Matches, Rule
from frontwatch.loaders.record import RECORD
from frontwatch.loaders.resolve.corpus import Corpus
from frontwatch.loaders.resolve.difference import Difference
from frontwatch.loaders.resolve.holdings import Holdings
from frontwatch.loaders.resolve.ledger import Attic
from frontwatch.loaders.resolve.merging import AFFILIATIONS
from frontwatch.loaders.resolve.summary import Summary
from frontwatch.loaders.resolve.versions import KEYED_RECORD, keyed
from frontwatch.ontology.rules import Rules
from frontwatch.steps import runs
from frontwatch.steps.affiliations import affiliation_changes
from frontwatch.steps.curation import corpus_matches, corrections, idle_notes, keep_matches
from frontwatch.steps.successions import noting_successions
from frontwatch.steps.topics import topic_changes
from frontwatch.store.base import Store
from frontwatch.store.changes import Change, Keep, Replace

_FOR_TOPICS = ("id", "year", "title", "abstract", "keywords", "index_keywords", "context", "type")


class Revision:
    """One change to the set of files: alter `holdings`, call `enter` and `resolve`, then commit `changes`.

    The store's corrections are applied, or new `rules` in their place; likewise new `topic_rules`.
    """

    def __init__(
        self, store: Store, rules: list[Rule] | None = None, topic_rules: Rules | None = None
    ) -> None:
        self._store, self._topic_rules, self._is_recorrected = store, topic_rules, rules is not None
        self._rules = corrections(store) if rules is None else rules
        self.matches: Matches = {}
        self.graph_changed = False
        self.holdings, self.corpus, self.summary = Holdings(store), Corpus(store), Summary(store)
        self.notes: list[str] = []
        self._attic = Attic(store, "displaced", 25_000)
        self._totals_before = self.summary.totals.copy()

    def enter(self, read: pl.DataFrame | None = None) -> None:
        """Choose the versions that count. `read` has the records just added to the holdings."""
        read = (keyed(RECORD.to_frame()) if read is None else read).select(KEYED_RECORD)
        self.versions = self.holdings.versions().rename({"record": "key"})
        current, earlier = self.versions.filter("current"), self.versions.filter(~pl.col("current"))["key"]
        with progress.step("Reading references and names"):
            self.corpus.change(
                current.select("key", "context"), pl.concat([read, *self._attic.fetch(current["key"])])
            )
        displaced = pl.concat(
            [self.corpus.whole(earlier), read.filter(pl.col("key").is_in(earlier.implode()))]
        )
        self._stowed = list(self._attic.save(earlier, displaced.unique("key", maintain_order=True)))

    def resolve(self) -> None:
        with progress.step("Matching papers, references and authors"):
            self._corrections = RecordCorrections(self._store, self.corpus, self._rules)
            self._corrections.lift()
            self.corpus.resolve()
            self._corrections.lay()

    def gained(self, what: str) -> int:
        """How one of the summary's totals has changed, once the changes have been given out."""
        return self.summary.totals[what] - self._totals_before[what]

    def changes(self) -> Iterator[Change]:
        yield from self.holdings.save()
        yield from self._stowed
        if self.corpus.records.altered.is_empty() and not self._is_recorrected:
            return
        difference = Difference(self.corpus)
        yield from self.corpus.save()
        yield from self._corrections.save()
        for change in noting_successions(self._store, self._graph_changes(difference)):
            if isinstance(change, Keep | Replace) or change.rows.height:
                self.graph_changed |= not isinstance(change, Keep)
                yield change
        if self.graph_changed:
            yield from runs.outdate(self._store)
        self.summary.grow(difference.growth)
        yield from self.summary.save()

    def _graph_changes(self, difference: Difference) -> Iterator[Change]:
        yield from difference.additions()
        # Each column of the papers is let go of once it has been used, since they are most of the memory.
        papers = difference.take_papers()
        self.summary.replace_papers(*papers)
        papers, places = papers.select(*_FOR_TOPICS), papers.select("id", *AFFILIATIONS)
        topics = topic_changes(self._store, papers.written, papers.gone, self._topic_rules)
        del papers
        self.notes += topics.notes
        yield from topics.changes
        joins = PlaceJoins(self._rules, self._is_recorrected)
        yield from affiliation_changes(self._store, places.written, places.gone, joins)
        yield from difference.removals()
        self.matches = corpus_matches(self._store, self._rules) | self._corrections.matches | joins.matches
        yield from keep_matches(self._store, self.matches)
        self.notes += [] if self._is_recorrected else idle_notes(self.matches)
