"""From a forecast's tables to the graph, and what the graph adds to a forecast."""

from __future__ import annotations

from collections.abc import Iterator

import polars as pl

from frontwatch.analytics import bursts
from frontwatch.analytics.corpus import Corpus
from frontwatch.analytics.forecast.settings import BurstSettings
from frontwatch.analytics.rolling import Tables
from frontwatch.cypher import statement
from frontwatch.result import Result
from frontwatch.steps.corpus import Part
from frontwatch.steps.topics import stored_rules
from frontwatch.store.base import Store
from frontwatch.store.changes import Add, Annotate, Change, Replace
from frontwatch.store.schema import forecasts as schema
from frontwatch.store.schema.corpus import PAPER, REFERENCE
from frontwatch.store.schema.topics import TOPIC

PHRASE_PARTS: tuple[Part, ...] = ("keywords", "authors")


def meanings(store: Store) -> pl.DataFrame:
    """The synonyms and stop terms of the thesaurus and the ontology, as far as they hold in running text."""
    known = stored_rules(store).meanings().filter(reach="abstract")
    return known.select("term", "topic").sort("term")


def with_front_names(store: Store, tables: Tables) -> Tables:
    names = store.read(statement("extract/front_names")).cast(pl.String)
    named = tables["area_fronts"].join(names, on="front_id", maintain_order="left")
    return tables | {"area_fronts": named.select("area_id", "front_id", "name", "papers")}


def find_bursts(store: Store, corpus: Corpus, year: int, settings: BurstSettings) -> pl.DataFrame:
    """The bursts of all topics and the heaviest of cited works, each with the `label` of its node."""
    found = bursts.topic_bursts(corpus, year, settings).with_columns(label=pl.lit(TOPIC.name))
    if corpus.whole:
        works, citers = bursts.cited_works(corpus.until(year), settings.burst_papers)
    else:
        years = {"first_year": corpus.first_year, "year": year}
        works = store.read(statement("extract/burst_works"), {**years, "fewest": settings.burst_papers})
        citers = store.read(statement("extract/burst_citers"), years)
    if works.is_empty():
        return found
    labels = works.select(
        "id", label=pl.when("loaded").then(pl.lit(PAPER.name)).otherwise(pl.lit(REFERENCE.name))
    )
    heaviest = bursts.heaviest_bursts(bursts.work_bursts(corpus, year, works, citers, settings), year)
    return pl.concat([found, heaviest.join(labels, on="id", maintain_order="left")])


def area_changes(result: Result) -> Iterator[Change]:
    """The areas with their links, in place of those of the same year and method."""
    tables, where = result.tables, {name: result.parameters[name] for name in ("year", "method")}
    where["scope"] = result.parameters.get("scope")
    areas = tables["areas"].select(
        "id", *(name for name in schema.AREA.properties if name in tables["areas"])
    )
    yield Replace(schema.AREA, areas.drop("year").with_columns(outdated=False), where)
    yield Add(schema.INCLUDES, tables["area_topics"].select(source="area_id", target="topic_id"))
    yield Add(
        schema.ACTIVE_AUTHOR,
        tables["area_authors"].select("rank", "papers", source="area_id", target="author_id"),
    )
    yield Add(
        schema.RELEVANT_PAPER, tables["area_papers"].select("rank", source="area_id", target="paper_id")
    )
    yield Add(schema.IN_AREA, tables["area_members"].select(source="paper_id", target="area_id"))


def topic_changes(result: Result) -> Iterator[Change]:
    """What the default forecast says of single topics and of pairs."""
    tables = result.tables
    yield Annotate(TOPIC, tables["rising_topics"].select(id="topic_id", rise_score="probability"))
    pairs = tables["meetings"].select("source", "target", "score")
    yield Replace(schema.LIKELY_TO_MEET, pairs, {"year": result.parameters["year"]})


def burst_changes(found: pl.DataFrame) -> Iterator[Change]:
    for node in (TOPIC, PAPER, REFERENCE):
        heaviest = found.filter(label=node.name).unique("id", keep="first", maintain_order=True)
        yield Annotate(node, heaviest.select("id", burst_start="start_year", burst_end="end_year"))
