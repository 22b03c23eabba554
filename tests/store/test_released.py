"""Stores and dumps that earlier releases made, from generated data."""

import tarfile

import pytest

import frontwatch
from frontwatch.store.contents import declared_table, graph_contents
from frontwatch.store.schema import FORMAT_VERSION, corpus
from tests.store.released.make import FOLDER


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def released(request, tmp_path):
    with tarfile.open(FOLDER / f"format-{request.param}.tar.xz") as archive:
        archive.extractall(tmp_path / "released", filter="data")
    return tmp_path / "released"


def test_an_old_store_opens_and_equals_its_dump(released, embedded_store):
    frontwatch.restore(embedded_store, released / "dump")
    with frontwatch.open_store(released / "store.lbdb") as old:
        assert len(graph_contents(old)["Paper"]) == 120
        assert graph_contents(old) == graph_contents(embedded_store)
        assert frontwatch.latest_result(old, "fronts").tables["fronts"].height > 0


def test_an_old_store_takes_more_papers_as_a_new_one_would(released, embedded_store):
    frontwatch.load(embedded_store, [released / "loaded.parquet", released / "later.parquet"])
    with frontwatch.open_store(released / "store.lbdb") as old:
        frontwatch.load(old, released / "later.parquet")
        for link in (corpus.CITES_PAPER, corpus.CITES_REFERENCE, corpus.AUTHORED, corpus.HAS_KEYWORD):
            assert declared_table(old, link).equals(declared_table(embedded_store, link))
