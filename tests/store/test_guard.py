"""Users' queries can only read the graph."""

import pytest

from frontwatch.errors import FrontwatchError
from frontwatch.store import guard
from tests.store.contents import graph_contents
from tests.store.samples import SMALL_GRAPH

WRITES = [
    "CREATE (:Paper {id: 'x'})",
    "MATCH (p:Paper) SET p.title = 'x'",
    "match (p:Paper) detach delete p",
    "MERGE (:Author {id: 'x'})",
]
REFUSED = [
    *WRITES,
    "MATCH (p:Paper) WITH p, 1.0 AS x WHERE x=1.SET p.year = 1",
    "MATCH (p:Paper) WITH p LIMIT 1DELETE p",
    "MATCH (p:Paper) REMOVE p.title",
    "LOAD CSV FROM 'file:///FILE' AS line RETURN line",
    "WITH 1 AS x /* read */ load/**/csv FROM 'file:///FILE' AS line RETURN line",
    "UNWIND [1] AS x LOAD FROM 'FILE' RETURN *",
    "MATCH (p) WHERE p.year = $1LOAD FROM 'FILE' RETURN *",
    "MATCH (p) CALL (p) { LOAD CSV FROM 'file:///FILE' AS line RETURN line } RETURN line",
    "RETURN 1 AS x UNION ALL LOAD FROM 'FILE' RETURN 1 AS x",
    "WITH 1 AS x CALL read_csv_serial('FILE') RETURN *",
    "WITH 'a\\u0027 AS x LOAD CSV FROM \"file:///FILE\" AS line RETURN line //' AS y RETURN y",
    "WITH 1 AS x // note\rLOAD FROM 'FILE' RETURN *",
    "WITH 1 AS x /* a **/ ' */ LOAD FROM \"FILE\" RETURN * //'",
    "WITH 1 AS x\u00a0LOAD\u00a0FROM 'FILE' RETURN *",
    "COPY (MATCH (p:Paper) RETURN p.id) TO 'FILE'",
    "COPY Paper FROM 'FILE'",
    "EXPORT DATABASE 'FILE'",
    "IMPORT DATABASE 'FILE'",
    "ATTACH 'FILE' AS other (dbtype lbug)",
    "INSTALL json",
    "LOAD EXTENSION 'FILE'",
    "PROFILE COPY (RETURN 1) TO 'FILE'",
    "DROP TABLE Paper",
    "CHECKPOINT",
    "CALL dbms.listConfig()",
    "SHOW USERS",
    "USE system RETURN 1",
    "RETURN 1; COPY (RETURN 1) TO 'FILE'",
    "RETURN apoc.cypher.runFirstColumnSingle('RETURN 1', {})",
    "RETURN `apoc` . /**/ `text.join` (['a'], '')",
    "RETURN `apoc.version`()",
    "RETURN plügin.run()",
    'RETURN s"{apoc.version()}"',
    "CYPHER 25 SHOW USERS",
    "CYPHER 25 LET a = apoc.version() RETURN a",
]


@pytest.mark.parametrize("cypher", REFUSED)
def test_what_does_more_than_read_is_refused_before_it_reaches_an_engine(embedded_store, tmp_path, cypher):
    with pytest.raises(FrontwatchError, match="Queries are read-only"):
        embedded_store.read_untrusted(cypher.replace("FILE", (tmp_path / "file.csv").as_posix()))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "cypher", ["RETURN coll.sort([2, 1])", "cypher 25 LET a = string.join(['a'], ',') RETURN a"]
)
def test_what_cypher_25_adds_is_let_through(cypher):
    assert guard.require_read_only(cypher) is None


def test_the_engines_refuse_writes_too(store, monkeypatch):
    store.commit(SMALL_GRAPH)
    before = graph_contents(store)
    monkeypatch.setattr(guard, "require_read_only", lambda cypher: None)
    for cypher in WRITES:
        with pytest.raises(FrontwatchError, match=r"(?i)read.only|read access"):
            store.read_untrusted(cypher)
    assert graph_contents(store) == before


def test_words_in_text_names_and_comments_are_not_clauses(store):
    store.commit(SMALL_GRAPH)
    answer = store.read_untrusted(
        "// DELETE; nothing\nMATCH (p:Paper {id: $set}) /* CREATE */ WITH p, {load: 'SET; \\' CALL'} AS m "
        "RETURN m.load AS `delete`, p.title AS title;",
        {"set": "p1"},
    )
    assert answer.to_dicts() == [{"delete": "SET; ' CALL", "title": "Bones"}]


def test_nodes_links_and_paths_come_back_alike_as_plain_values(store):
    store.commit(SMALL_GRAPH)
    answer = store.read_untrusted(
        "MATCH path = (a:Author)-[link:AUTHORED]->(p) "
        "RETURN a, link, path, [p.year] AS years, {of: a} AS map, date('2020-02-03') AS day"
    )
    author = {"_label": "Author", "id": "a1", "name": "Ada"}
    paper = {"_label": "Paper", "id": "p1", "title": "Bones", "year": 2001}
    link = {"_type": "AUTHORED"}
    path = {"nodes": [author, paper], "relationships": [link]}
    assert answer.rows() == [(author, link, path, [2001], {"of": author}, "2020-02-03")]


@pytest.mark.parametrize(
    ("cypher", "message"), [("MATCH (p RETURN p", "query failed"), (" // x", "is empty")]
)
def test_a_mistake_gets_a_message(store, cypher, message):
    with pytest.raises(FrontwatchError, match=message):
        store.read_untrusted(cypher)
