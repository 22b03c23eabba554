"""Stores and dumps that earlier releases made, from generated data."""

import polars as pl
import pytest

import frontwatch
from frontwatch.store.contents import declared_table
from frontwatch.store.schema import FORMAT_VERSION, LOADED, fronts
from frontwatch.store.schema.corpus import PAPER
from tests.store.contents import graph_contents
from tests.store.released.old import put_in_neo4j, unpack

KINDS = "MATCH (p:Paper {year: 2015, venue: 'SHORE NOTES'})-[h:HAS_KEYWORD]->() RETURN h.kind ORDER BY h.kind"
NOTED = """
MATCH (n) WHERE n.note IS NOT NULL RETURN n.note AS note
UNION ALL MATCH ()-[n]->() WHERE n.note IS NOT NULL RETURN n.note AS note
"""
# The matching rules of format 2 join two of these references, and give the keywords other ids.
NOTES = """
MATCH (:Author {name: 'Marlo, Ines'})-[a:AUTHORED]->(p)-[h:HAS_KEYWORD]->(:Keyword {id: 'seal'})
MATCH (library:Paper {title: 'Counting seals from the air'}), (k:Keyword {id: 'lib'})
SET a.note = 'authored', h.note = 'has keyword', library.note = 'no id', k.note = 'keyword'
CREATE (:Reader)-[:READ {note: 'read'}]->(library)
WITH p MATCH (p)-[:CITES]->(r:Reference {year: 1980}) CREATE (:Reader)-[:WANTS {note: 'wanted'}]->(r)
"""
ALL_NOTES = ["authored", "has keyword", "keyword", "no id", "read", "wanted", "wanted"]


@pytest.fixture(autouse=True)
def released(tmp_path, monkeypatch):
    """The folder of format 1, which is also the current one."""
    monkeypatch.chdir(folder := unpack(1, tmp_path))
    return folder


def what_loads_write(store):
    results = ["front_id", "pagerank", "silhouette"]
    return {shape.table: declared_table(store, shape).drop(results, strict=False).rows() for shape in LOADED}


def notes(driver):
    return sorted(note for (note,) in driver.execute_query(NOTED).records)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_an_old_store_opens_whole_and_equals_its_dump(version, embedded_store, tmp_path, caplog):
    folder = unpack(version, tmp_path)
    frontwatch.restore(embedded_store, folder / "dump")
    with frontwatch.open_store(folder / "store.lbdb") as old:
        assert old.read_untrusted("MATCH (p:Paper) RETURN count(p)").item() == 122
        assert ("was upgraded to format" in caplog.text) == (version < FORMAT_VERSION)
        contents = graph_contents(old)
        assert contents == graph_contents(embedded_store)
        saved = frontwatch.latest_result(old, "fronts")
        assert (saved.tables["fronts"].height, saved.outdated) == (len(contents["Front"]), False)
    for shape in (fronts.FRONT, fronts.IN_FRONT, fronts.SIMILAR_TO):
        assert (
            len(contents[shape.table]) == pl.read_parquet(folder / f"dump/{shape.table}.parquet").height > 0
        )
    papers = pl.read_parquet(folder / "dump/Paper.parquet").select("id", "title", "front_id", "pagerank")
    assert declared_table(embedded_store, PAPER).select(papers.columns).equals(papers)


def test_loading_again_fills_in_an_old_store_as_a_new_one(embedded_store):
    frontwatch.load_ontology(embedded_store, "ontology.ttl")
    frontwatch.load_thesaurus(embedded_store, "thesaurus.txt")
    frontwatch.load(embedded_store, ["loaded", "later.parquet"])
    with frontwatch.open_store("store.lbdb") as old:
        assert old.read(KINDS).to_series().to_list() == [None] * 4
        assert "Load the same files again" in frontwatch.status(old).notes[-1]
        assert "0 new papers" in frontwatch.load(old, "loaded").headline
        assert old.read(KINDS).to_series().to_list() == ["author", "author", "index", "index"]
        status = frontwatch.status(old)
        assert status.tables["files"].height == 3
        assert not any("earlier release" in note for note in status.notes)
        frontwatch.load(old, "later.parquet")
        assert what_loads_write(old) == what_loads_write(embedded_store)


def test_an_old_store_unloads_by_name():
    with frontwatch.open_store("store.lbdb") as old:
        assert "holds 121 papers" in frontwatch.unload(old, "loaded/wos.txt").headline


def test_users_additions_outlast_the_upgrade_of_neo4j_and_a_new_load(
    neo4j_store, neo4j_driver, embedded_store
):
    put_in_neo4j("dump", neo4j_store.location, neo4j_driver)
    neo4j_driver.execute_query(NOTES)
    assert notes(neo4j_driver) == ALL_NOTES
    frontwatch.restore(embedded_store, "dump")
    assert graph_contents(neo4j_store) == graph_contents(embedded_store)
    assert (neo4j_store.format_version(), notes(neo4j_driver)) == (FORMAT_VERSION, ALL_NOTES)
    frontwatch.load(neo4j_store, "loaded")
    assert notes(neo4j_driver) == ALL_NOTES


def test_additions_in_an_old_dump_follow_their_nodes(neo4j_store, neo4j_driver, monkeypatch):
    put_in_neo4j("dump", neo4j_store.location, neo4j_driver)
    neo4j_driver.execute_query(NOTES)
    with monkeypatch.context() as as_format_1, frontwatch.open_store(neo4j_store.location) as old:
        for module in ("store.base", "commands.dump"):
            as_format_1.setattr(f"frontwatch.{module}.FORMAT_VERSION", 1)
        frontwatch.dump(old, "noted")
    neo4j_driver.execute_query("MATCH (n) DETACH DELETE n")
    assert "Load the same files again" in frontwatch.restore(neo4j_store, "noted").notes[-1]
    assert notes(neo4j_driver) == ALL_NOTES
    assert "already holds" in frontwatch.restore(neo4j_store, "noted").headline
