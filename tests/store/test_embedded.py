"""The embedded store's file, under faults."""

import subprocess
import sys
from contextlib import closing

import polars as pl
import pytest

from frontwatch.errors import FrontwatchError
from frontwatch.store import open_store
from frontwatch.store.changes import Add
from frontwatch.store.embedded import engine
from frontwatch.store.schema.corpus import AUTHORED, PAPER
from tests.store.contents import graph_contents
from tests.store.samples import SMALL_GRAPH, links, nodes

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits, modes and links")


@pytest.fixture
def path(tmp_path):
    file = (
        tmp_path / "it's a [störe] *" / "graph.lbdb" if sys.platform != "win32" else tmp_path / "graph.lbdb"
    )
    with open_store(file) as store:
        store.commit(SMALL_GRAPH)
    return file


def refusals(path):
    """The messages for a read and for a write, neither of which may touch the file."""
    before, messages = path.read_bytes(), set()
    for use in (lambda store: store.kept_names(), lambda store: store.commit([])):
        with open_store(path) as store, pytest.raises(FrontwatchError) as raised:
            use(store)
        messages.add(str(raised.value))
    assert path.read_bytes() == before
    (message,) = messages
    return message


def test_reading_creates_no_file(tmp_path):
    with open_store(tmp_path / "new" / "graph.lbdb") as store:
        assert store.kept_names() == []
    assert list(tmp_path.iterdir()) == []


def test_a_commit_never_writes_to_the_live_file(path):
    before, old = path.read_bytes(), path.with_name("same file")
    old.hardlink_to(path)
    with open_store(path) as store:
        store.commit([Add(PAPER, nodes("p4"))])
    assert old.read_bytes() == before != path.read_bytes()


def test_a_change_that_the_engine_refuses_leaves_the_file_as_it_was(path):
    before = path.read_bytes()
    with open_store(path) as store, pytest.raises(FrontwatchError, match="as it was"):
        store.commit([Add(PAPER, nodes("p4")), Add(AUTHORED, links("nobody>p4"))])
    assert path.read_bytes() == before
    assert not list(path.parent.glob("*.draft"))


def test_commits_made_together_are_read_back_at_once_and_published_at_the_end(path):
    def papers(store):
        return store.read("MATCH (p:Paper) RETURN count(*)").item()

    with open_store(path) as store, open_store(path) as other:
        before = papers(other)
        with pytest.raises(KeyboardInterrupt), store.together():
            for count, name in enumerate(["new", "newer"], 1):
                store.commit([Add(PAPER, pl.DataFrame({"id": [name]}))])
                assert (papers(store), papers(other)) == (before + count, before)
            raise KeyboardInterrupt
        assert papers(other) == before + 2
        with pytest.raises(FrontwatchError, match="as it was"), store.together():
            store.commit([Add(PAPER, pl.DataFrame({"id": ["newest"]}))])
            store.commit([Add(PAPER, pl.DataFrame({"id": ["new"]}))])
        assert papers(store) == papers(other) == before + 2
    assert not list(path.parent.glob("*.draft"))


def test_other_files_are_refused_untouched(tmp_path):
    (tmp_path / "papers.csv").write_text("id,title\n")
    assert "not a Frontwatch store" in refusals(tmp_path / "papers.csv")
    with closing(engine.Engine(tmp_path / "other.lbdb")) as other:
        other.run("CREATE NODE TABLE Paper(id STRING PRIMARY KEY)")
    assert "not a Frontwatch store" in refusals(tmp_path / "other.lbdb")
    with open_store(tmp_path) as store, pytest.raises(FrontwatchError, match="not a Frontwatch store"):
        store.commit([])
    assert not list(tmp_path.glob("*.lock"))


@pytest.mark.parametrize("share", [0.001, 0.1, 0.9])
def test_a_cut_file_is_refused_untouched(path, share):
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    assert "if it is damaged" in refusals(path)


def test_a_newer_format_is_refused_untouched(path):
    with closing(engine.Engine(path)) as later:
        later.run("MATCH (s:FrontwatchStore) SET s.format = 99, s.manifest = 'unknown'")
    assert "format 99" in refusals(path)


def test_a_store_gains_what_the_schema_has_gained(tmp_path, monkeypatch):
    earlier = {name: text for name, text in engine.declarations().items() if "PIONEERED" not in name}
    del earlier["Paper.pagerank"]
    with monkeypatch.context() as patch, open_store(tmp_path / "old.lbdb") as store:
        patch.setattr(engine, "declarations", lambda: earlier)
        store.commit(SMALL_GRAPH)
    with open_store(tmp_path / "old.lbdb") as old, open_store(tmp_path / "new.lbdb") as new:
        new.commit(SMALL_GRAPH)
        assert graph_contents(old) == graph_contents(new)


@posix_only
def test_a_commit_keeps_the_mode_and_follows_a_link(path):
    path.chmod(0o600)
    link = path.with_name("link.lbdb")
    link.symlink_to(path)
    with open_store(link) as store:
        store.commit([Add(PAPER, nodes("p4"))])
    assert link.is_symlink()
    assert path.stat().st_mode & 0o777 == 0o600


@posix_only
@pytest.mark.parametrize("room", [0.5, 1.2, 4])
def test_a_full_disk_gets_a_message_and_damages_nothing(path, room):
    before = path.read_bytes()
    script = f"""
import resource, sys
import polars as pl
from frontwatch.errors import FrontwatchError
from frontwatch.store import open_store
from frontwatch.store.changes import Add
from frontwatch.store.schema.corpus import PAPER
resource.setrlimit(resource.RLIMIT_FSIZE, ({int(room * len(before))},) * 2)
try:
    open_store(sys.argv[1]).commit([Add(PAPER, pl.select(id=pl.int_range({len(before) // 6})))])
except FrontwatchError as error:
    sys.exit(str(error))
"""
    done = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert (done.returncode, "the disk is full" in done.stderr) == (1, True), done.stderr
    assert path.read_bytes() == before
    assert not list(path.parent.glob("*.draft"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on addresses")
def test_a_load_works_under_a_limit_on_addresses(tmp_path):
    (tmp_path / "a.csv").write_text("id,title,year\n1,Tides,2001\n2,Dunes,2002\n3,Kelp,2003\n")
    command = ["sh", "-c", 'ulimit -v 16000000 && exec "$@"', "sh", sys.executable, "-m", "frontwatch"]
    arguments = ["load", tmp_path / "a.csv", "--db", tmp_path / "a.lbdb"]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True)
    assert "3 new papers" in done.stdout, done.stderr
