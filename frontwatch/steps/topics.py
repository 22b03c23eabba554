"""Keeping `Topic` and `HAS_TOPIC` a function of the papers, the ontology and the thesaurus."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from itertools import chain

import numpy as np
import polars as pl

from frontwatch import progress
from frontwatch.executor import release_memory
from frontwatch.ontology.counts import MENTIONS, NAMINGS, counted_year, mentions, namings, total
from frontwatch.ontology.rules import Rules
from frontwatch.ontology.tagging import SEARCHED, find, sought_as, tags
from frontwatch.ontology.vocabulary import TERMS, TOPICS, Candidates, Vocabulary
from frontwatch.steps.curation import LOADED_THESAURUS
from frontwatch.steps.topic_ledger import NAMING_COLUMNS, SEGMENT_ROWS, TopicLedger
from frontwatch.store.base import Store
from frontwatch.store.changes import Add, Change, Keep, Put, Remove, Replace
from frontwatch.store.schema.topics import HAS_TOPIC, TOPIC
from frontwatch.text.words import with_words

_RULES = ("topics/concepts", "topics/labels", "topics/thesaurus")
ONTOLOGY_LINKS = "topics/links"
_PAPER = pl.Schema({"id": pl.String(), "abstract": pl.String(), **NAMING_COLUMNS})
_NO_PAPERS = pl.DataFrame(schema=_PAPER)
_NO_IDS = pl.Series("id", dtype=pl.String)
_NO_TAGS = pl.DataFrame(schema=dict.fromkeys(("source", "target", "origin"), pl.String))
_TO_SEARCH = ("id", "year", "context", *SEARCHED)


@dataclass(frozen=True)
class TopicUpdate:
    """`changes` are worked out batch by batch as the store applies them, and can be read once."""

    changes: Iterable[Change]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _State:
    """What one load leaves for the next, each as the kept table of its name."""

    namings: pl.DataFrame = field(default_factory=NAMINGS.to_frame)
    counted: pl.DataFrame = field(default_factory=pl.Schema({"term": pl.String}).to_frame)
    mentions: pl.DataFrame = field(default_factory=MENTIONS.to_frame)
    terms: pl.DataFrame = field(default_factory=TERMS.to_frame)
    topics: pl.DataFrame = field(default_factory=TOPICS.to_frame)

    @classmethod
    def of(cls, store: Store) -> _State:
        tables = {each.name: store.kept(f"topics/{each.name}") for each in fields(cls)}
        return cls(**{name: table for name, table in tables.items() if table is not None})

    def save(self) -> Iterator[Keep]:
        return (Keep(f"topics/{name}", table) for name, table in vars(self).items())


def topic_changes(
    store: Store, papers: pl.DataFrame, removed: Iterable[str], rules: Rules | None = None
) -> TopicUpdate:
    """The changes to topics when `papers` are added or altered and the ids `removed` cease to exist.

    `papers` has id, year, title, abstract, keywords and index_keywords (spellings), context and type. The
    store still shows the state before the load, and the changes go after those that write the papers.
    New `rules` are kept, and every paper is read again by them.
    """
    ledger = TopicLedger(store, pl.concat([papers["id"], pl.Series(list(removed), dtype=pl.String)]))
    state, papers = _State.of(store), _without_notices(papers)
    if rules is None:
        return TopicUpdate(_changes(state, ledger, papers, stored_rules(store)))
    count = ledger.index().height + papers.height
    return TopicUpdate(
        chain(_starting_over(rules), _changes(replace(state, terms=TERMS.to_frame()), ledger, papers, rules)),
        (f"The topics of {count:,} papers were found again.",) if count else (),
    )


def rule_changes(store: Store, rules: Rules) -> TopicUpdate:
    """The changes that keep a new ontology or thesaurus, and read every paper again by it."""
    return topic_changes(store, _NO_PAPERS.with_columns(type=pl.lit(None, pl.String)), (), rules)


def stored_rules(store: Store) -> Rules:
    """The ontology and the thesaurus that the store holds."""
    return Rules.of(*map(store.kept, _RULES))


def loaded_thesaurus(store: Store) -> pl.DataFrame:
    """The thesaurus without what the user's corrections add to it."""
    apart = store.kept(LOADED_THESAURUS)
    return stored_rules(store).thesaurus if apart is None else apart


def papers_with(store: Store, terms: pl.Series) -> list[int]:
    """How many papers contain each of these distinct terms."""
    counts = np.zeros(len(terms), int)
    for rows in TopicLedger(store, _NO_IDS).rows(_TO_SEARCH):
        counts += np.bincount(find(rows, terms)["number"], minlength=len(terms))
    return list(map(int, counts))


def known_terms(store: Store) -> pl.Series:
    """Every term of the ontology and the thesaurus, synonyms and stop terms included."""
    return stored_rules(store).meanings()["term"]


def _without_notices(papers: pl.DataFrame) -> pl.DataFrame:
    return papers.filter(pl.col("type").ne_missing("notice")).select(_PAPER.names()).cast(_PAPER)


def _starting_over(rules: Rules) -> Iterator[Change]:
    yield from map(Keep, _RULES, (rules.concepts, rules.labels, rules.thesaurus))
    yield Replace(HAS_TOPIC, _NO_TAGS)


def _changes(before: _State, ledger: TopicLedger, papers: pl.DataFrame, rules: Rules) -> Iterator[Change]:
    """New papers are read once. Those that stay are searched only for the terms that are new or changed."""
    batches = list(papers.iter_slices(SEGMENT_ROWS))
    named = total(NAMINGS, [before.namings, *map(namings, batches)], map(namings, ledger.left()))
    years = pl.concat(rows.select(counted_year()) for rows in (ledger.index(), papers))["year"]
    candidates = Candidates(named, years, rules)
    counted, sought = candidates.counted, candidates.sought()
    counts, hits = [_mentions_that_stay(before, ledger, counted)], list[tuple[pl.Series, pl.DataFrame]]()
    yield from ledger.rewritten()
    with progress.step("Finding topics", papers.height) as advance:
        del papers
        while batches:
            read = with_words(batches.pop(0))
            yield ledger.appended(read, len(hits))
            found = find(read, sought)
            hits.append((read["id"], found))
            counts.append(mentions(read, found.filter(pl.col("number") < len(counted)), counted))
            advance(read.height)
            del read
            release_memory()
    mentioned = total(MENTIONS, counts, [])
    old, new = Vocabulary(before.terms, before.topics), candidates.vocabulary(mentioned)
    yield from _State(named, counted.to_frame(), mentioned, new.terms, new.topics).save()
    yield from _node_changes(old.topics, new.topics)

    changed = pl.col("topic").is_in(old.changed_topics(new).implode())
    stale = old.terms.filter(changed).join(new.topics, left_on="topic", right_on="id", how="semi")
    for ends in (stale.select(target=pl.col("topic").unique().sort()), ledger.leaving().to_frame("source")):
        if ends.height:
            yield Remove(HAS_TOPIC, ends)
    links = [
        *_tags_that_stay(ledger, new.terms.filter(changed)),
        *(tags(*hits.pop(0), sought, new.terms) for _ in range(len(hits))),
    ]
    # The embedded engine rewrites a topic's links each time some are added.
    yield Add(HAS_TOPIC, pl.concat([_NO_TAGS, *links]))


def _mentions_that_stay(before: _State, ledger: TopicLedger, counted: pl.Series) -> pl.DataFrame:
    """The mentions of the `counted` terms in the papers that the load leaves as they are."""
    was_counted = counted.is_in(before.counted["term"].implode())
    old, new = counted.filter(was_counted), counted.filter(~was_counted)
    added = [mentions(rows, find(rows, new), new) for rows in (ledger.rows(_TO_SEARCH) if len(new) else ())]
    taken = [mentions(rows, find(rows, old), old) for rows in ledger.left()]
    return total(MENTIONS, [before.mentions.filter(pl.col("term").is_in(old.implode())), *added], taken)


def _tags_that_stay(ledger: TopicLedger, terms: pl.DataFrame) -> Iterator[pl.DataFrame]:
    sought = sought_as(terms)
    for rows in ledger.rows(_TO_SEARCH) if terms.height else ():
        yield tags(rows["id"], find(rows, sought), sought, terms)


def _node_changes(before: pl.DataFrame, after: pl.DataFrame) -> Iterator[Change]:
    gone = before.join(after, on="id", how="anti")
    altered = after.join(before, on=after.columns, how="anti", nulls_equal=True)
    if gone.height:
        yield Remove(TOPIC, gone.select("id").sort("id"))
    if altered.height:
        yield Put(TOPIC, altered.sort("id"))
