import pandas as pd
import pytest

from frontwatch import FrontwatchError, Result, audit, find_fronts, load, status
from frontwatch.commands.status import coverage
from frontwatch.steps import runs
from tests.resolve.records import load_records, record, rows
from tests.store.contents import graph_contents

TITLE = "Salt marsh accretion under rising seas"


def test_a_later_load_turns_references_into_papers_and_merges_fields(store):
    cited = "Lee A, 2010, J COAST RES, V12, P45"
    load_records(
        store,
        [
            record("WOS:9", references=[cited, f"{cited}, DOI 10.5555/a", "10.5555/b"]),
            record(
                "2-s2.0-5",
                TITLE,
                doi="10.5555/b",
                abstract="Mud.",
                keywords=["Marshes"],
                references=["10.5555/c"],
            ),
        ],
    )
    assert sorted(rows(store, "references", "doi")) == [("10.5555/a",), ("10.5555/c",)]
    result = load_records(
        store,
        [
            record("WOS:1", doi="10.5555/a", references=["10.5555/a"]),
            record("WOS:5", TITLE.upper(), doi="10.5555/b", keywords=["tides"], references=["10.5555/a"]),
        ],
    )
    assert rows(store, "cites") == [("WOS:5", "WOS:1"), ("WOS:9", "WOS:1"), ("WOS:9", "WOS:5")]
    assert rows(store, "references", "doi") == [("10.5555/c",)]
    assert rows(store, "cites_outside", "source") == [("WOS:5",)]
    assert rows(store, "papers", "id", "title", "abstract")[1] == ("WOS:5", TITLE.upper(), "Mud.")
    assert rows(store, "has_keyword", "source", "target") == [("WOS:5", "marsh"), ("WOS:5", "tide")]
    assert "1 new papers, 1 duplicates merged" in result.headline


def test_loading_again_changes_nothing_and_new_papers_outdate_results(embedded_store):
    records = [record("1", references=["2"]), record("2")]
    load_records(embedded_store, records)
    embedded_store.commit(runs.record(embedded_store, "fronts", Result("fronts", "Two fronts.")))
    before = graph_contents(embedded_store)
    assert "nothing changed" in load_records(embedded_store, records[::-1], context=True).headline
    assert graph_contents(embedded_store) == before
    load_records(embedded_store, [record("3")])
    assert "fronts. Run them again" in status(embedded_store).notes[-1]


def test_a_paper_gets_its_fields_author_order_and_kinds_of_keyword(embedded_store):
    names, same = ["Roy, Bo", "Li, J", "Li, J"], {"title": TITLE, "doi": "10.5555/a"}
    first = record(
        "WOS:1", authors=names, index_keywords=["DUNES", "TIDES"], times_cited=3, type="review", **same
    )
    load_records(
        embedded_store, [first, record("W1001", keywords=["dune"], times_cited=5, language="en", **same)]
    )
    assert rows(embedded_store, "papers", "type", "times_cited", "language") == [("review", 5, "en")]
    assert rows(embedded_store, "has_keyword", "target", "kind") == [("dune", "author"), ("tide", "index")]
    people = dict(rows(embedded_store, "authors"))
    listed = sorted(rows(embedded_store, "authored", "position", "source"))
    assert [(place, people[author]) for place, author in listed] == list(enumerate(names, 1))


def test_later_papers_change_nothing_for_fronts_as_of_a_year(embedded_store):
    by_page, by_doi = "Ott D, 1990, SHORE NOTES, V2, P5", "Ott D, 1989, KELP, DOI 10.5555/a"
    early = [record(f"WOS:{n}", references=[(by_page, by_doi)[n % 2]]) for n in range(8)]
    load_records(embedded_store, early)
    before = find_fronts(embedded_store, as_of=2010).tables["fronts"]
    load_records(embedded_store, [record("WOS:9", year=2020, references=[f"{by_page}, DOI 10.5555/a"])])
    assert len(rows(embedded_store, "references")) == 1
    assert find_fronts(embedded_store, as_of=2010).tables["fronts"].rows() == before.rows()
    assert before["size"].to_list() == [4, 4]


def test_a_paper_is_context_only_if_all_its_records_are(embedded_store):
    load_records(embedded_store, [record("1"), record("2"), record("3", doi="10.5555/a")], context=True)
    load_records(embedded_store, [record("1"), record("WOS:3", doi="10.5555/a")])
    assert rows(embedded_store, "papers", "id", "context") == [("1", False), ("2", True), ("3", False)]
    assert coverage(embedded_store).rows() == [(2010, 2, 0, 0, 0)]


def test_a_later_load_joins_initials_however_the_surname_is_spaced(embedded_store):
    load_records(embedded_store, [record("1", authors=["van Dam, Jan"])])
    load_records(embedded_store, [record("2", authors=["vanDam, J"])])
    assert rows(embedded_store, "authors", "name") == [("van Dam, Jan",)]


def test_vague_references_are_never_shared(embedded_store):
    cited = ["[No title captured]", "[Anonymous], 1999, THESIS", "Kim C, 1999, THESIS"]
    load_records(embedded_store, [record("WOS:1", references=cited), record("WOS:2", references=cited)])
    assert len(rows(embedded_store, "cites_outside")) == 6
    assert len(rows(embedded_store, "references")) == 5


def test_a_reused_table_id_keeps_papers_apart_and_may_not_be_cited(embedded_store):
    load_records(embedded_store, [record("1", TITLE)])
    result = load_records(embedded_store, [record("1", "Dunes", authors=["Roy, Bo"], file="b.csv")])
    assert [name[:2] for (name,) in rows(embedded_store, "papers", "id")] == ["1~", "1~"]
    assert "share an id" in result.notes[0]
    before = graph_contents(embedded_store)
    with pytest.raises(
        FrontwatchError, match=r"'1' names two different papers, at test line 1 and b\.csv line 1"
    ):
        load_records(embedded_store, [record("2", references=["1"])])
    assert graph_contents(embedded_store) == before


def test_a_paper_may_have_thousands_of_authors_and_references(embedded_store):
    many = range(5000)
    cited = [f"Wang Y, 2020, SCI REP-UK, V10, DOI 10.5555/{n}" for n in many]
    load_records(embedded_store, [record("WOS:1", authors=[f"Wang, Y{n}" for n in many], references=cited)])
    assert len(rows(embedded_store, "authored")) == len(rows(embedded_store, "cites_outside")) == 5000


def test_a_dataframe_loads_and_status_says_how_to_add_references(embedded_store):
    assert "holds no papers" in status(embedded_store).headline
    load(embedded_store, pd.DataFrame({"id": [1, 2], "title": ["Tides", "Dunes"], "year": [2001, None]}))
    result = status(embedded_store)
    assert result.tables["coverage"].rows() == [(2001, 1, 0, 0, 0), (None, 1, 0, 0, 0)]
    assert "add a column `references`" in result.notes[0]
    assert "no year" in result.notes[1]


def test_the_audit_accounts_for_merges_matches_and_skips(embedded_store, tmp_path):
    folder = tmp_path / "exports"
    folder.mkdir()
    (folder / "notes.txt").write_text("Remember the milk.")
    (folder / "a.csv").write_text(
        "id,title,year,doi,references\n1,Tides,2001,10.5555/a,\n1,Tides,2001,10.5555/a,\n"
        "2,Tides,2001,10.5555/a,\n3,Dunes,2002,,2; 10.5555/z\n4,,,,\n"
    )
    assert any("notes.txt" in note for note in load(embedded_store, folder).notes)
    tables = audit(embedded_store, out=tmp_path / "audit").tables
    assert tables["merges"].select("paper_id", "rule", "line").rows() == [
        ("1", "DOI", 2),
        ("1", "identical record", 3),
        ("1", "DOI", 4),
    ]
    assert tables["references"].select("reference", "label", "rule").rows() == [
        ("2", "Paper", "table id"),
        ("10.5555/z", "Reference", "its own text"),
    ]
    assert tables["skipped"]["line"].to_list() == [6, None]
    assert "identical record" in (tmp_path / "audit" / "audit_merges.csv").read_text(encoding="utf-8-sig")


def test_what_users_add_in_neo4j_follows_a_node_to_its_successor(neo4j_store, neo4j_driver):
    first = record("W1001", TITLE, authors=["Lee, A"], doi="10.5555/b", references=["10.5555/a"])
    load_records(neo4j_store, [first])
    neo4j_driver.execute_query("MATCH (n:Paper|Reference|Author) SET n.note = labels(n)[0]")
    load_records(
        neo4j_store,
        [record("WOS:1", authors=["Lee, Amy"], doi="10.5555/a"), record("WOS:2", TITLE, doi="10.5555/b")],
    )
    noted = neo4j_driver.execute_query(
        "MATCH (n) WHERE n.note IS NOT NULL RETURN n.note, coalesce(n.name, n.id)"
    )
    assert dict(map(tuple, noted.records)) == {"Reference": "WOS:1", "Paper": "WOS:2", "Author": "Lee, Ann"}


@pytest.mark.parametrize("editions", [[(2001, 2001), (2002, 2002)], [(2001, 2004), (2004, 2001)]])
def test_edits_that_mirror_each_other_in_one_file_are_loaded(embedded_store, tmp_path, editions):
    file = tmp_path / "papers.csv"
    for years in editions:
        file.write_text("id,title,year,authors\na,Tidal flats,{},Ito K\nb,Spits,{},Roy B\n".format(*years))
        load(embedded_store, file)
        assert tuple(embedded_store.read("MATCH (p:Paper) RETURN p.year ORDER BY p.id")[:, 0]) == years
