"""A result is computed again only when something that it rests on has changed."""

import polars as pl
import pytest

import frontwatch as fw
from frontwatch.steps.runs import every_run

PAPERS = fw.generate_corpus(600).table
ANALYSES = [
    (fw.find_fronts, {"seed": 2}),
    (fw.forecast, {"areas": 7}),
    (fw.overview, {"top": 3}),
    (lambda store, **more: fw.backtest(store, methods=["augur"], **more), {"top": 5}),
]


def computes(store, command):
    before = every_run(store)["sequence"].max()
    command()
    return every_run(store)["sequence"].max() > before


@pytest.mark.parametrize(("analyse", "other"), ANALYSES)
def test_an_analysis_is_reused_until_its_settings_or_papers_change(embedded_store, analyse, other):
    store = embedded_store
    fw.load(store, PAPERS.tail(-1))
    first, again = analyse(store), []
    assert not computes(store, lambda: again.append(analyse(store)))
    assert (again[0].headline, again[0].notes) == (first.headline, first.notes)
    assert all(table.equals(again[0].tables[name]) for name, table in first.tables.items())
    assert computes(store, lambda: analyse(store, **other))
    assert computes(store, lambda: analyse(store))
    fw.load(store, PAPERS.head(1))
    assert computes(store, lambda: analyse(store))


def test_new_fronts_are_followed_by_a_new_forecast_but_not_in_a_scope(embedded_store):
    store = embedded_store
    fw.load(store, PAPERS)
    for scope in ({}, {"type": "article"}):
        fw.forecast(store, **scope)
    fw.find_fronts(store)
    assert not computes(store, lambda: fw.forecast(store, type="article"))
    assert computes(store, lambda: fw.forecast(store))
    assert not computes(store, lambda: fw.find_fronts(store))


def test_what_is_edited_by_hand_in_neo4j_counts_as_a_change(neo4j_store, neo4j_driver):
    fw.load(neo4j_store, PAPERS.filter(pl.col("year") > 2019))
    fw.find_fronts(neo4j_store)
    for edit in (
        "MATCH (p:Paper) WITH p LIMIT 1 SET p.retracted = true",
        "MATCH (p:Paper) WITH p LIMIT 1 SET p.year = p.year + 1",
        "MATCH ()-[c:CITES]->() WITH c LIMIT 1 DELETE c",
        "MATCH (f:Front) WITH f LIMIT 1 DETACH DELETE f",
    ):
        assert not computes(neo4j_store, lambda: fw.find_fronts(neo4j_store))
        neo4j_driver.execute_query(edit)
        assert computes(neo4j_store, lambda: fw.find_fronts(neo4j_store)), edit
