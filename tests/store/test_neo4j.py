"""What is particular to Neo4j: shared databases, the journal, logins and the managed server."""

import json
import socket
import sys
import time
from contextlib import contextmanager
from copy import deepcopy
from random import Random
from urllib.request import urlopen

import polars as pl
import psutil
import pytest
from neo4j.exceptions import SessionExpired

from frontwatch.errors import FrontwatchError
from frontwatch.store import base, open_store
from frontwatch.store.changes import Add, Amend, Annotate, Keep, Put, Replace, Supersede
from frontwatch.store.neo4j import runner, writer
from frontwatch.store.neo4j.pipeline import Pipeline
from frontwatch.store.schema import NODES
from frontwatch.store.schema.corpus import AUTHORED, CITES_PAPER, KEYWORD, PAPER, REFERENCE
from frontwatch.store.schema.fronts import FRONT, IN_FRONT
from frontwatch.store.server import Server, process
from tests.store.contents import graph_contents
from tests.store.model import Model, assert_same, random_commit
from tests.store.samples import SMALL_GRAPH, links, nodes

LATER = [
    Put(PAPER, nodes("p3", "p4", "p5", year=2005)),
    Replace(FRONT, nodes("f2", "f3")),
    Add(IN_FRONT, links("p3>f3", "p4>f3", "p5>f2")),
]


@pytest.fixture
def ask(neo4j_driver):
    return lambda cypher: [tuple(row) for row in neo4j_driver.execute_query(cypher).records]


@pytest.fixture
def expected(embedded_store):
    embedded_store.commit(SMALL_GRAPH + LATER)
    return graph_contents(embedded_store)


@contextmanager
def after_step(monkeypatch, number, action):
    """Send commits through the journal, and call `action` inside the transaction of one step."""
    run, count = runner.Runner.run, iter(range(1, 10_000))

    def interrupted(self, transaction, step):
        outcome = run(self, transaction, step)
        if next(count) == number:
            action()
        return outcome

    with monkeypatch.context() as patch:
        patch.setattr(writer, "BATCH", 2)
        patch.setattr(runner.Runner, "run", interrupted)
        yield


def interrupt():
    raise KeyboardInterrupt


def test_ids_are_unique_and_indexes_exist(neo4j_store, ask):
    neo4j_store.commit(SMALL_GRAPH)
    unique = ask("SHOW CONSTRAINTS YIELD labelsOrTypes, properties RETURN labelsOrTypes[0], properties[0]")
    indexed = ask("SHOW INDEXES YIELD labelsOrTypes, properties RETURN labelsOrTypes[0], properties[0]")
    assert {(node.name, "id") for node in NODES} <= set(unique)
    assert {(node.name, name) for node in NODES for name in node.indexed} <= set(indexed)


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ("(:Paper {id: 'p1'})", "Paper nodes that Frontwatch did not write"),
        ("(:Author {name: 'Ada'})", "Author nodes that Frontwatch did not write"),
        ("(:FrontwatchStore {id: 'manifest', format: 99})", "format 99"),
    ],
)
def test_a_foreign_or_newer_database_is_refused_untouched(neo4j_store, ask, node, message):
    ask(f"CREATE {node}")
    before = ask("MATCH (n) RETURN labels(n), properties(n)")
    with pytest.raises(FrontwatchError, match=message):
        neo4j_store.commit(SMALL_GRAPH)
    assert ask("MATCH (n) RETURN labels(n), properties(n)") == before


def test_what_users_add_survives(neo4j_store, ask):
    ask("CREATE (:Front {name: 'weather'}), (:Front {id: 'cold', rank: 9}), (:Front {id: 'f1', mine: true})")
    neo4j_store.commit(SMALL_GRAPH)
    ask(
        "MATCH (p:Paper {id: 'p1'}), (f:Front {id: 'f2'}), (r:Reference {id: 'r1'}), "
        "(cold:Front {id: 'cold'}) "
        "SET p.stars = 5, p:Read, f.owner = 'me', r.stars = 1, r.shelf = 'B', r:Wanted "
        "CREATE (note:Note)-[:ABOUT {since: 1}]->(r), (r)-[:SEE]->(r), (note)-[:ABOUT {since: 2}]->(f), "
        "(p)-[:IN_FRONT]->(cold), (:Paper {title: 'Mine', pagerank: 0.5})"
    )
    supersede = Supersede(REFERENCE, PAPER, pl.DataFrame({"old": ["r1"], "new": ["p1"]}))
    neo4j_store.commit([*LATER, supersede, Annotate(PAPER, nodes("p2", pagerank=1.0))])
    assert ask("MATCH (p:Paper:Read:Wanted)-[:SEE]->(p) RETURN p.id, p.stars, p.shelf, p.text") == [
        ("p1", 5, "B", None)
    ]
    assert ask("MATCH (:Note)-[a:ABOUT]->(n) RETURN n.id, n.owner ORDER BY a.since") == [
        ("p1", None),
        ("f2", "me"),
    ]
    assert ask("MATCH (f:Front) RETURN count(f)") == [(5,)]
    assert ask("MATCH (:Paper {id: 'p1'})-[:IN_FRONT]->(f) RETURN f.id, f.rank") == [("cold", 9)]
    assert ask("MATCH (p:Paper {title: 'Mine'}) RETURN p.pagerank") == [(0.5,)]
    assert ask("MATCH (r:Reference) RETURN r.id") == [("r2",)]


@pytest.mark.parametrize("step", [1, 4, 9])
def test_an_interrupted_commit_shows_as_running_and_the_next_reader_finishes_it(
    neo4j_store, ask, expected, monkeypatch, step
):
    neo4j_store.commit(SMALL_GRAPH)
    with after_step(monkeypatch, step, interrupt), pytest.raises(KeyboardInterrupt):
        neo4j_store.commit(LATER)
    assert ask("MATCH (r:Run) RETURN r.status") == [("running",)]
    with open_store(neo4j_store.location) as reader:
        assert graph_contents(reader) == expected
    assert ask("MATCH (r:Run) RETURN r.status") == []
    assert ask("MATCH (c:FrontwatchChunk) RETURN count(DISTINCT split(c.id, '/')[0])") == [(1,)]


@pytest.mark.parametrize("lost", ["before the commit", "after the commit"])
@pytest.mark.parametrize("place", [1, 3, 5])
def test_a_step_that_is_retried_while_the_next_runs_is_applied_once(
    neo4j_store, embedded_store, monkeypatch, place, lost
):
    changes = [
        Add(PAPER, nodes(*(f"p{number}" for number in range(6)))),
        Add(CITES_PAPER, links(*(f"p{number}>p0" for number in range(1, 6)), "p1>p2", "p2>p3")),
    ]
    attempt, failed = Pipeline._attempt, []

    def failing_once(self, step, at, has_run, attempts, transaction):
        finished = attempt(self, step, at, has_run, attempts, transaction)
        if at == place and not failed:
            failed.append(at)
            time.sleep(0.2)
            if lost == "after the commit":
                transaction._commit()
            raise SessionExpired("The connection was lost.")
        return finished

    monkeypatch.setattr(writer, "BATCH", 2)
    monkeypatch.setattr(Pipeline, "_attempt", failing_once)
    neo4j_store.commit(changes)
    embedded_store.commit(changes)
    assert failed == [place]
    assert graph_contents(neo4j_store) == graph_contents(embedded_store)


def test_a_reader_refuses_a_commit_under_way(neo4j_store, monkeypatch):
    monkeypatch.setattr(base, "PATIENCE_SECONDS", 0.1)
    refused = []

    def read():
        with open_store(neo4j_store.location) as reader, pytest.raises(FrontwatchError) as raised:
            reader.read("MATCH (p:Paper) RETURN count(p)")
        refused.append(str(raised.value))

    with after_step(monkeypatch, 2, read):
        neo4j_store.commit(SMALL_GRAPH)
    assert "Another Frontwatch command is writing" in refused[0]


def test_a_commit_rides_out_a_crash_of_the_server(neo4j_server, neo4j_store, expected, monkeypatch):
    def crash():
        running = neo4j_server.running()
        psutil.Process(running.pid).kill()
        psutil.wait_procs([psutil.Process(running.pid)], timeout=5)
        neo4j_server.start(port=running.port, http_port=running.http_port, memory=1.5)

    with after_step(monkeypatch, 4, crash):
        neo4j_store.commit(SMALL_GRAPH + LATER)
    assert graph_contents(neo4j_store) == expected


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
def test_a_full_disk_gets_a_message_and_the_commit_is_finished_after_a_restart(
    neo4j_server, neo4j_store, expected, monkeypatch
):
    running = neo4j_server.running()

    def fill_disk():
        psutil.Process(running.pid).rlimit(psutil.RLIMIT_FSIZE, (1, 1))

    try:
        with after_step(monkeypatch, 4, fill_disk), pytest.raises(FrontwatchError, match="make room"):
            neo4j_store.commit(SMALL_GRAPH + LATER)
    finally:
        monkeypatch.setattr(process, "_STOP_SECONDS", 1)
        neo4j_server.stop()
        neo4j_server.start(port=running.port, http_port=running.http_port, memory=1.5)
    with open_store(neo4j_store.location) as reader:
        assert graph_contents(reader) == expected


def test_a_writer_that_lost_its_lock_cannot_overwrite_the_next(neo4j_store, ask):
    with neo4j_store.writing():
        neo4j_store.commit(SMALL_GRAPH)
        ask(
            "SHOW TRANSACTIONS YIELD transactionId AS held, metaData WHERE metaData.frontwatch = 'writer' "
            "TERMINATE TRANSACTIONS held YIELD message RETURN message"
        )
        with open_store(neo4j_store.location) as other:
            other.commit([Put(PAPER, nodes("p1", title="Theirs"))])
        with pytest.raises(FrontwatchError, match="Run this again"):
            neo4j_store.commit([Put(PAPER, nodes("p1", title="Stale"))])
    assert ask("MATCH (p:Paper {id: 'p1'}) RETURN p.title") == [("Theirs",)]


def test_a_small_commit_that_the_server_refuses_changes_nothing(neo4j_store, ask):
    neo4j_store.commit(SMALL_GRAPH)
    before = graph_contents(neo4j_store)
    ask("CREATE CONSTRAINT one_title FOR (p:Paper) REQUIRE p.title IS UNIQUE")
    try:
        with pytest.raises(FrontwatchError, match="already exists"):
            neo4j_store.commit([*LATER, Add(PAPER, nodes("p9", title="Bones"))])
    finally:
        ask("DROP CONSTRAINT one_title")
    assert graph_contents(neo4j_store) == before


@contextmanager
def one_name_for_each_keyword(ask):
    ask("CREATE CONSTRAINT one_name FOR (k:Keyword) REQUIRE k.name IS UNIQUE")
    try:
        yield Add(KEYWORD, nodes("k1", "k2", "k3", name=["pot", "bone", "pot"]))
    finally:
        ask("DROP CONSTRAINT one_name")


@pytest.mark.parametrize("seed", range(2))
def test_a_large_commit_that_the_server_refuses_is_taken_back(neo4j_store, ask, monkeypatch, seed):
    model, random = Model(), Random(seed)
    with one_name_for_each_keyword(ask) as refused:
        for _ in range(2):
            neo4j_store.commit(random_commit(model, random, 8, length=20))
            changes = random_commit(
                deepcopy(model, {id(shape): shape for shape in model.rows}), random, 8, 20
            )
            changes.insert(random.randint(12, 20), refused)
            with monkeypatch.context() as patch:
                patch.setattr(writer, "BATCH", 2 if seed == 0 else 12)
                with pytest.raises(FrontwatchError, match=r"refused the write.*already exists.*as it was"):
                    neo4j_store.commit(changes)
            assert_same(neo4j_store, model)
    assert ask("MATCH (s:FrontwatchStore) RETURN s.journal, s.writer") == [(None, None)]


@pytest.mark.parametrize("interrupted", ["on the way there", "on the way back"])
def test_a_reader_takes_back_a_refused_journal_and_users_keep_their_notes(
    neo4j_store, ask, monkeypatch, caplog, interrupted
):
    neo4j_store.commit(SMALL_GRAPH)
    before = graph_contents(neo4j_store)
    ask(
        "MATCH (r:Reference {id: 'r1'}), ()-[a:AUTHORED]->() "
        "SET r.stars = 1, a.stars = 2 CREATE (:Note)-[:ON]->(r)"
    )
    changes = [
        Add(PAPER, nodes("p4")),
        Amend(AUTHORED, links("a1>p1", position=1)),
        Supersede(REFERENCE, PAPER, pl.DataFrame({"old": ["r1"], "new": ["p4"]})),
    ]
    with one_name_for_each_keyword(ask) as refused:
        step = 3 if interrupted == "on the way there" else 0
        with after_step(monkeypatch, step, interrupt), monkeypatch.context() as patch:
            patch.setattr(writer, "_close", lambda *_: interrupt())
            with pytest.raises(KeyboardInterrupt):
                neo4j_store.commit([*changes, refused])
        assert ask("MATCH (r:Run) RETURN r.status") == [("running",)]
        with open_store(neo4j_store.location) as reader:
            assert graph_contents(reader) == before
    assert "taken back" in caplog.text
    assert ask("MATCH (:Note)-->(r:Reference), ()-[a:AUTHORED]->() RETURN r.id, r.stars, a.stars") == [
        ("r1", 1, 2)
    ]
    assert ask("MATCH (r:Run) RETURN r.status") == []


def test_browser_shows_papers_first_and_little_of_kept_tables(neo4j_store, embedded_store, ask):
    papers = [f"p{number}" for number in range(60)]
    noise = Keep("noise", pl.DataFrame({"bytes": [Random(1).randbytes(1 << 20)]}))
    graph = [
        Add(PAPER, nodes(*papers)),
        Add(CITES_PAPER, links(*(f"{paper}>{other}" for paper in papers for other in papers[20:50:6]))),
    ]
    for store in (neo4j_store, embedded_store):
        store.commit([noise])
        store.commit(graph)
    assert ask("MATCH (n) WITH n LIMIT 25 RETURN DISTINCT labels(n)") == [(["Paper"],)]
    assert graph_contents(neo4j_store) == graph_contents(embedded_store)
    shown = [held for (held,) in ask("MATCH (c:FrontwatchChunk) RETURN properties(c) LIMIT 25")]
    assert len(json.dumps(shown)) < 1_200_000


def test_a_routing_address_works(neo4j_store, expected):
    with open_store(neo4j_store.location.replace("bolt:", "neo4j:")) as routed:
        routed.commit(SMALL_GRAPH + LATER)
        assert graph_contents(routed) == expected


@pytest.mark.parametrize(
    ("variable", "message"),
    [("NEO4J_PASSWORD", "refused the user name or password"), ("NEO4J_DATABASE", "no database")],
)
def test_a_wrong_login_gets_a_message(neo4j_store, monkeypatch, variable, message):
    monkeypatch.setenv(variable, "mistaken")
    with open_store(neo4j_store.location) as store, pytest.raises(FrontwatchError, match=message) as raised:
        store.kept_names()
    assert variable != "NEO4J_PASSWORD" or "mistaken" not in str(raised.value)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j+s"])
def test_an_unreachable_server_gets_a_message(scheme):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{silent.getsockname()[1]}"
        with open_store(address) as store, pytest.raises(FrontwatchError, match="No Neo4j server answers"):
            store.kept_names()


@pytest.mark.parametrize(
    "address",
    [
        "bolt://neo4j:s3c/r#t@db.invalid",
        "http://neo4j:s3c@db.invalid",
        "bolt://neo4j:s3c",
        "bolt://",
        "db.invalid:7687",
    ],
)
def test_a_bad_address_is_refused_without_showing_its_password(address):
    with pytest.raises(FrontwatchError, match="--db") as raised:
        open_store(address)
    assert "s3c" not in str(raised.value)


def test_the_server_is_on_loopback_serves_browser_and_keeps_its_password_private(neo4j_server):
    running, password = neo4j_server.start(), neo4j_server.password()
    java = psutil.Process(running.pid)
    listening = {held.laddr.ip for held in java.net_connections() if held.status == psutil.CONN_LISTEN}
    assert listening <= {"127.0.0.1", "::ffff:127.0.0.1"}
    assert password not in repr([java.cmdline(), java.environ()])
    assert not any(password.encode() in log.read_bytes() for log in neo4j_server.home.rglob("*.log"))
    assert sys.platform == "win32" or neo4j_server.password_file.stat().st_mode & 0o077 == 0
    assert neo4j_server.password_for("db.invalid", running.port) is None
    assert neo4j_server.password_for("localhost", running.port + 1) is None
    with urlopen(running.browser) as page:
        assert b"Neo4j Browser" in page.read()


def test_a_server_is_not_started_among_other_files(tmp_path):
    (tmp_path / "thesis.txt").touch()
    with pytest.raises(FrontwatchError, match="holds other files"):
        Server(tmp_path).start()
    assert not Server(tmp_path).stop()
