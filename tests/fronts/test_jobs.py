"""Fronts through the stores and the command line."""

import json

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

import frontwatch
from frontwatch.cli.app import app

TABLE = frontwatch.generate_corpus(600).table


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    with frontwatch.open_store(tmp_path_factory.mktemp("fronts") / "test.lbdb") as store:
        frontwatch.load(store, TABLE)
        yield store


def assert_same(first, second):
    assert first.headline == second.headline
    for name, table in first.tables.items():
        assert_frame_equal(table, second.tables[name], check_exact=True)


def memberships(store):
    query = "MATCH (p:Paper)-[:IN_FRONT]->(f:Front) RETURN p.id AS id, f.id AS front, p.pagerank AS pagerank"
    return sorted(store.read(query).rows())


def test_a_run_is_written_back_and_replaces_the_last(store):
    context = pl.DataFrame([{"id": "later", "title": "A review", "year": 2024, "references": "G0000001"}])
    frontwatch.load(store, TABLE)
    frontwatch.load(store, context, context=True)
    frontwatch.find_fronts(store, method="paper", window=3)
    result = frontwatch.find_fronts(store, from_year=2010)
    fronts, links = result.tables["fronts"], result.tables["evolution"]
    columns = "id", "start_year", "end_year", "rank", "size", "major", "theme", "lineage", "stability"
    saved = store.read(f"MATCH (f:Front) RETURN {', '.join(f'f.{name} AS {name}' for name in columns)}")
    assert sorted(saved.rows()) == sorted(fronts.select(columns).rows())
    saved = store.read(
        "MATCH (a:Front)-[e:EVOLVES_TO]->(b:Front) RETURN a.id, b.id, e.citations, e.strength, e.level"
    )
    assert sorted(saved.rows()) == sorted(links.drop("gap").rows())
    marked = store.read("MATCH (p:Paper) WHERE p.front_id IS NOT NULL RETURN p.id, p.front_id, p.pagerank")
    assert sorted(marked.rows()) == memberships(store)
    assert set(marked[:, 0]) == set(TABLE.filter(pl.col("year") >= 2010)["id"])
    nearest = store.read("MATCH (p:Paper)-[s:SIMILAR_TO]->(:Paper) RETURN p.id AS id, count(*) AS links")
    assert set(nearest["id"]) == set(marked[:, 0])
    assert nearest["links"].max() == nearest["links"].median() == 10
    assert_same(result, frontwatch.latest_result(store, "fronts"))


def test_both_stores_give_the_same_fronts(loaded, neo4j_store):
    frontwatch.load(neo4j_store, TABLE)
    for options in {}, {"method": "paper", "as_of": 2018}:
        assert_same(frontwatch.find_fronts(loaded, **options), frontwatch.find_fronts(neo4j_store, **options))
        assert memberships(loaded) == memberships(neo4j_store)
    assert_same(frontwatch.compare_windows(loaded), frontwatch.compare_windows(neo4j_store))


def test_as_of_equals_a_store_without_the_later_papers(embedded_store, loaded):
    frontwatch.load(embedded_store, TABLE.filter(pl.col("year") <= 2016))
    for method in "auto", "paper":
        then = frontwatch.find_fronts(embedded_store, method=method)
        assert_same(then, frontwatch.find_fronts(loaded, method=method, as_of=2016))
        assert memberships(embedded_store) == memberships(loaded)


def test_a_dask_cluster_gives_the_same_fronts(loaded):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        remote = frontwatch.find_fronts(loaded, scheduler=cluster.scheduler_address)
    assert_same(remote, frontwatch.find_fronts(loaded))


def test_a_refusal_leaves_no_fronts(embedded_store):
    with pytest.raises(frontwatch.NotEnoughDataError, match="no papers"):
        frontwatch.find_fronts(embedded_store)
    frontwatch.load(embedded_store, TABLE.drop("references"))
    with pytest.raises(frontwatch.NotEnoughDataError, match="no references"):
        frontwatch.find_fronts(embedded_store, method="paper")
    with pytest.raises(frontwatch.NotEnoughDataError, match="no references"):
        frontwatch.compare_windows(embedded_store)
    with pytest.raises(frontwatch.FrontwatchError, match="no fronts yet"):
        frontwatch.front_history(embedded_store, "F2020-01")


def test_a_fronts_history_and_descendants(loaded):
    splitting = frontwatch.find_fronts(loaded).tables["fronts"].filter(fate="split")["id"].item()
    history = frontwatch.front_history(loaded, splitting.lower()).tables["history"]
    relations = [("ancestor", 2000), ("ancestor", 2005), ("itself", 2010)]
    relations += [("descendant", year) for year in (2015, 2015, 2020, 2020)]
    assert history.select("relation", "start_year").rows() == relations
    with pytest.raises(frontwatch.FrontwatchError, match="no front 'F1'"):
        frontwatch.front_history(loaded, "F1")


def test_windows_compares_lengths_and_equations(loaded):
    tables = frontwatch.compare_windows(loaded).tables
    assert tables["summary"].select("length", "equation").rows() == [
        (n, e) for n in (3, 5, 10) for e in (6, 5)
    ]
    for equation in 5, 6:
        windows = frontwatch.find_fronts(loaded, method="paper", similarity=equation).tables["windows"]
        compared = tables["windows"].filter(length=5, equation=equation)
        assert compared["silhouette"].to_list() == windows["silhouette"].to_list()
    citations = (
        TABLE.select("year", id=pl.col("references").str.split("; ")).explode("id").join(TABLE, on="id")
    )
    lags = citations.group_by(lag=pl.col("year") - pl.col("year_right")).len().sort("lag")
    assert tables["lags"].select("lag", "citations").rows() == lags.rows()


def test_the_commands(loaded):
    def printed(*arguments):
        outcome = CliRunner().invoke(app, [*arguments, "--db", loaded.location], catch_exceptions=False)
        assert outcome.exit_code == 0
        return outcome.stdout

    fronts = json.loads(printed("fronts", "--window", "10", "--from", "2005", "--format", "json"))
    assert {front["start_year"] for front in fronts} == {2005, 2015}
    assert fronts[0]["name"] in printed("front", fronts[0]["id"])
    assert "F2020-01" in printed("fronts", "--method", "paper")
    assert "4-year windows suit" in printed("windows", "--length", "4", "--method", "auto")
