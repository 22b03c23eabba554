"""Dumps, within and between the stores."""

import json
import random
from pathlib import Path

import pytest

from frontwatch.commands.dump import dump, restore
from frontwatch.errors import FrontwatchError
from frontwatch.store import open_store
from frontwatch.store.changes import Add, Keep
from frontwatch.store.neo4j import writer
from frontwatch.store.schema.corpus import PAPER
from tests.store.contents import graph_contents
from tests.store.model import Model, random_commit
from tests.store.samples import SMALL_GRAPH, nodes
from tests.store.servers import wipe


@pytest.fixture
def source(tmp_path):
    with open_store(tmp_path / "source.lbdb") as store:
        store.commit(SMALL_GRAPH)
        yield store


@pytest.fixture
def folder(source, tmp_path):
    dump(source, tmp_path / "dump [1]")
    return tmp_path / "dump [1]"


def test_a_graph_goes_to_a_store_and_back_unchanged(store, tmp_path):
    model = Model()
    with open_store(tmp_path / "first.lbdb") as first, open_store(tmp_path / "last.lbdb") as last:
        first.commit(random_commit(model, random.Random(3), size=10, length=50))
        dump(first, tmp_path / "out")
        restore(store, tmp_path / "out")
        dump(store, tmp_path / "back")
        restore(last, tmp_path / "back")
        assert graph_contents(store) == graph_contents(last) == model.contents()


def test_a_store_in_use_is_replaced_only_on_request(store, source, folder):
    store.commit([Add(PAPER, nodes("other")), Keep("other", nodes("x"))])
    with pytest.raises(FrontwatchError, match="is not empty"):
        restore(store, folder)
    assert "8 nodes and 8 relationships" in restore(store, folder, replace=True).headline
    assert graph_contents(store) == graph_contents(source)
    assert "already holds" in restore(store, folder).headline


@pytest.mark.parametrize("batch", [10_000, 3])
def test_users_additions_come_back_even_by_way_of_the_embedded_store(
    neo4j_store, neo4j_driver, embedded_store, tmp_path, monkeypatch, batch
):
    def everything():
        found = neo4j_driver.execute_query(
            "MATCH (a:!FrontwatchStore&!FrontwatchChunk) OPTIONAL MATCH (a)-[r]->(b) "
            "RETURN labels(a), properties(a), type(r), properties(r), properties(b)"
        )
        return sorted(
            repr([sorted(labels), kind, *(sorted((part or {}).items()) for part in (a, link, b))])
            for labels, a, kind, link, b in found.records
        )

    neo4j_store.commit(SMALL_GRAPH)
    neo4j_driver.execute_query(
        "MATCH (p:Paper {id: 'p2'})-[cites:CITES]->(:Paper) "
        "SET p:`To read`, p.tags = ['a'], cites.why = 'method' "
        "CREATE (note:Note {id: 1, on: date('2020-01-02'), "
        "at: datetime('2020-01-02T03:04:05.123456789[Europe/Oslo]'), "
        "hours: [time('10:00+02:00')], local: localdatetime('2020-01-02T03:04'), "
        "took: duration('P1M2DT3.5S'), "
        "place: point({latitude: 1, longitude: 2}), raw: $raw, "
        "ratio: 1.0})-[:`IS ABOUT` {weight: 2}]->(p), "
        "(note)-[:NEXT]->(), (p)-[:LIKES]->(p), (p)-[:CITES]->(:Paper {title: 'Mine'})",
        raw=b"\x00\xff",
    )
    before = everything()
    dump(neo4j_store, tmp_path / "out")
    assert "next dump carries them" in restore(embedded_store, tmp_path / "out").notes[0]
    dump(embedded_store, tmp_path / "back")
    wipe(neo4j_driver)
    monkeypatch.setattr(writer, "BATCH", batch)
    restore(neo4j_store, tmp_path / "back")
    assert everything() == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            lambda folder: (folder / "Paper.parquet").write_bytes(b"PAR1"),
            "Paper.parquet is missing or damaged",
        ),
        (lambda folder: (folder / "Author.parquet").unlink(), "Author.parquet is missing or damaged"),
        (lambda folder: (folder / "dump.json").unlink(), "is not a dump"),
        (lambda folder: (folder / "dump.json").write_text("{"), "is damaged"),
        (lambda folder: (folder / "dump.json").write_text(json.dumps({"format": 99})), "format 99"),
    ],
)
def test_a_bad_dump_restores_nothing(folder, embedded_store, damage, message):
    damage(folder)
    with pytest.raises(FrontwatchError, match=message):
        restore(embedded_store, folder)
    assert not Path(embedded_store.location).exists()


def test_a_dump_overwrites_neither_other_files_nor_a_backup_with_nothing(
    source, folder, embedded_store, tmp_path
):
    with pytest.raises(FrontwatchError, match="is not a dump"):
        dump(source, tmp_path)
    with pytest.raises(FrontwatchError, match="nothing to dump"):
        dump(embedded_store, folder)


@pytest.mark.parametrize("moves", [0, 1, 5])
def test_an_interrupted_dump_leaves_the_old_one_or_the_new(
    source, folder, embedded_store, monkeypatch, moves
):
    old = graph_contents(source)
    source.commit([Add(PAPER, nodes("p4"))])
    move, allowed = Path.replace, iter(range(moves))

    def move_or_stop(path, target):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        return move(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", move_or_stop)
        dump(source, folder)
    restore(embedded_store, folder)
    assert graph_contents(embedded_store) == (graph_contents(source) if moves else old)
    dump(source, folder)
    assert not list(folder.glob(".*"))
