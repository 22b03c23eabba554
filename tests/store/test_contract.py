"""What both stores must do alike."""

import random
import threading

import polars as pl
import pytest

from frontwatch.errors import FrontwatchError
from frontwatch.store import base, open_store, packs
from frontwatch.store.changes import Add, Keep, Put
from frontwatch.store.neo4j import writer
from frontwatch.store.schema.corpus import PAPER
from tests.store.contents import graph_contents
from tests.store.model import Model, assert_same, random_commit
from tests.store.samples import SMALL_GRAPH, nodes

COUNT = "MATCH (p:Paper) RETURN count(p) AS papers"


def test_a_new_store_reads_as_empty(store):
    assert store.read(COUNT).item() == 0
    assert store.read("MATCH (p:Paper) RETURN p.id AS id").shape == (0, 1)
    assert store.kept("anything") is None
    assert store.kept_names() == []


@pytest.mark.parametrize(("seed", "batch"), [(1, 10_000), (2, 11)])
def test_random_changes_give_what_a_literal_store_gives(store, monkeypatch, seed, batch):
    # The small batch sends Neo4j's commits through the journal.
    monkeypatch.setattr(writer, "BATCH", batch)
    model, generator = Model(), random.Random(seed)
    for _ in range(4):
        store.commit(random_commit(model, generator, size=10, length=16))
        assert_same(store, model)


def test_answers_have_the_same_types(store):
    store.commit(SMALL_GRAPH)
    answer = store.read(
        "MATCH (p:Paper) WHERE p.year >= $first AND p.id IN $ids "
        "RETURN sum(p.year) AS total, avg(p.year) AS mean, collect(p.year) AS years, min(p.title) AS title",
        {"first": 2002, "ids": ["p1", "p2"], "unused": 1},
    )
    expected = pl.DataFrame({"total": [2002], "mean": [2002.0], "years": [[2002]], "title": ["Pots"]})
    assert (answer.schema, answer.rows()) == (expected.schema, expected.rows())


def test_a_missing_parameter_is_an_error(store):
    with pytest.raises(FrontwatchError, match=r"needs a value for \$year"):
        store.read("// not $this\nMATCH (p:Paper) WHERE p.year = $year AND p.title <> '$that' RETURN p.id")


def test_a_commit_that_fails_changes_nothing_and_its_generator_sees_the_old_state(store):
    store.commit(SMALL_GRAPH)
    before, seen = graph_contents(store), []

    def changes():
        yield Add(PAPER, nodes("p4"))
        yield Keep("new", nodes("x"))
        seen.append((store.read(COUNT).item(), store.kept("new")))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.commit(changes())
    assert seen == [(3, None)]
    assert graph_contents(store) == before


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        (nodes("a", colour="red"), "declares no colour"),
        (nodes("a", None), "no id"),
        (nodes("a", "a"), "repeat"),
    ],
)
def test_rows_are_checked_against_the_schema(embedded_store, rows, fault):
    with pytest.raises(ValueError, match=fault):
        embedded_store.commit([Put(PAPER, rows)])


def test_kept_tables_span_chunks_and_packs_and_free_them(store, monkeypatch):
    monkeypatch.setattr(packs, "_CHUNK_BYTES", 500)
    monkeypatch.setattr(packs, "_PACK_BYTES", 6000)
    monkeypatch.setattr(packs, "_SHARED_BYTES", 10_000)
    generator = random.Random(1)
    table = pl.DataFrame(
        {"noise": [generator.randbytes(100) for _ in range(150)], "parts": [[{"a": 1, "b": None}]] * 150}
    ).with_columns(kind=pl.lit("x", pl.Enum(["x", "y"])), small=pl.lit(1, pl.UInt8))
    store.commit([Keep("a/1", table), Keep("a/2", table.clear()), Keep("b", pl.DataFrame())])
    assert store.kept_names("a/") == ["a/1", "a/2"]
    assert store.kept("a/1").equals(table)
    assert store.kept("a/1", ["small", "noise"]).equals(table.select("small", "noise"))
    assert store.kept("a/2").schema == table.schema
    assert store.kept("b").shape == (0, 0)
    store.commit([Keep("a/1", None), Keep("a/2", None)])
    assert store.read("MATCH (n) RETURN count(n)").item() == 1


def test_a_second_writer_is_told_and_readers_go_on(store, monkeypatch):
    monkeypatch.setattr(base, "PATIENCE_SECONDS", 0.1)
    store.commit(SMALL_GRAPH)
    with open_store(store.location) as other:
        with store.writing(), store.writing():
            with pytest.raises(FrontwatchError, match="Another Frontwatch command is writing"):
                other.commit([Add(PAPER, nodes("p4"))])
            assert other.read(COUNT).item() == 3
        other.commit([Add(PAPER, nodes("p4"))])
    assert store.read(COUNT).item() == 4


def test_writers_that_race_lose_no_update(store):
    def add_one():
        with open_store(store.location) as own, own.writing():
            own.commit([Add(PAPER, nodes(f"p{own.read(COUNT).item()}"))])

    store.commit([])
    threads = [threading.Thread(target=add_one) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert store.read(COUNT).item() == 3


def test_reading_never_mixes_two_states(store):
    store.commit(SMALL_GRAPH)
    with open_store(store.location) as other, store.reading():
        assert store.read(COUNT).item() == 3
        other.commit([Add(PAPER, nodes("p4"))])
        if store.shows_additions:
            with pytest.raises(FrontwatchError, match=r"changed .* meanwhile"):
                store.read(COUNT)
        else:
            assert store.read(COUNT).item() == 3
    assert store.read(COUNT).item() == 4
