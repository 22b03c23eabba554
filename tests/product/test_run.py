import polars as pl
import pytest
from distributed import LocalCluster

import frontwatch as fw
from tests.product.commands import frontwatch
from tests.store.contents import graph_contents

PAPERS = fw.generate_corpus(900).table


def assert_same_findings(ours, theirs):
    for kind in ("fronts", "forecast", "augur"):
        assert ours[kind].headline == theirs[kind].headline
        for name, table in ours[kind].tables.items():
            assert table.equals(theirs[kind].tables[name]), f"{kind}: {name}"


def test_archaeology_gives_the_same_findings_on_both_stores(real_data, embedded_store, neo4j_store, tmp_path):
    corpus = real_data / "corpora/archaeology"
    embedded = fw.run(embedded_store, corpus, out=tmp_path / "embedded")
    neo4j = fw.run(neo4j_store, corpus, out=tmp_path / "neo4j")
    assert embedded["load"].tables["files"]["records"].sum() == 27_500
    for store in (embedded_store, neo4j_store):
        assert store.read("MATCH (:Paper)-[:CITES]->(:Paper) RETURN count(*) AS links").item() >= 70_000
    assert_same_findings(embedded, neo4j)
    areas = set(embedded["forecast"].tables["areas"]["name"])
    assert {"machine learning", "LiDAR"} <= areas
    assert not areas & {"Institute of Archaeology", "Moscow"}
    assert (tmp_path / "embedded/report.html").stat().st_size < 8e6


def test_a_dask_cluster_gives_the_same_findings(embedded_store, tmp_path):
    with fw.open_store(tmp_path / "local.lbdb") as store:
        local = fw.run(store, PAPERS, out=tmp_path)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        shared = fw.run(embedded_store, PAPERS, out=tmp_path, scheduler=cluster.scheduler_address)
    assert_same_findings(local, shared)


def test_a_repeated_run_computes_nothing_until_something_changes(embedded_store, tmp_path):
    def made():
        return embedded_store.read("MATCH (r:Run) RETURN max(r.sequence)").item()

    first, before = fw.run(embedded_store, PAPERS, out=tmp_path), made()
    assert_same_findings(first, fw.run(embedded_store, PAPERS, out=tmp_path))
    assert made() == before
    assert fw.run(embedded_store, PAPERS, out=tmp_path, last_year=2022)["forecast"].parameters["year"] == 2022


def test_a_short_corpus_gets_fronts_and_the_reason_for_no_forecast(embedded_store, tmp_path):
    steps = fw.run(embedded_store, PAPERS.filter(pl.col("year") > 2021), out=tmp_path)
    assert list(steps.results) == ["load", "fronts", "overview", "report"]
    assert "years" in steps.skipped["forecast"]


def test_a_later_load_marks_results_outdated_until_the_next_run(store, tmp_path):
    def marks():
        return {
            store.read(f"MATCH (n:{label}) RETURN DISTINCT n.outdated").item() for label in ("Front", "Area")
        }

    fw.run(store, PAPERS[1:], out=tmp_path)
    fw.load(store, PAPERS[1:])
    assert marks() == {False}
    fw.load(store, PAPERS[:1])
    assert marks() == {True}
    assert "has changed" in fw.query(store, "current-fronts").notes[0]
    fw.run(store, PAPERS, out=tmp_path)
    assert marks() == {False}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["notes.txt"], "notes.txt"),
        (["missing.csv"], "missing.csv"),
        (["good.csv", "cut.txt"], "cut.txt"),
        (["good.csv", "--ontology", "notes.txt"], "notes.txt"),
        (["notes.txt", "--ontology", "methods.ttl"], "notes.txt"),
        (["good.csv", "--out", "notes.txt"], "notes.txt"),
    ],
)
def test_bad_input_is_named_and_leaves_the_store_as_it_was(
    embedded_store, tmp_path, ontology_file, words, cause
):
    (tmp_path / "notes.txt").write_text("Remember to export the rest.\n")
    (tmp_path / "cut.txt").write_text("FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nTI Half a reco")
    PAPERS[50:].write_csv(tmp_path / "good.csv")
    fw.load(embedded_store, PAPERS[:50])
    before = graph_contents(embedded_store)
    done = frontwatch("run", *words, "--db", embedded_store.location, cwd=tmp_path, ok=False)
    assert cause in done.stderr
    assert done.stdout == ""
    assert graph_contents(embedded_store) == before


@pytest.mark.parametrize(
    "command", ["fronts", "windows", "forecast", "backtest", "dynamics", "report", "export"]
)
def test_an_empty_store_is_explained(command, tmp_path):
    assert "frontwatch " in frontwatch(command, cwd=tmp_path, ok=False).stderr


def test_every_public_name_resolves():
    assert [name for name in fw.__all__ if getattr(fw, name).__name__ != name] == []
