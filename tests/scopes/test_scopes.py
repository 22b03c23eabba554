from collections import Counter

import polars as pl
import pytest

import frontwatch as fw
from frontwatch.analytics.settings import ScopeSettings
from frontwatch.cypher.named import named_queries
from frontwatch.steps.corpus import CorpusReader
from frontwatch.steps.scopes import within
from tests.product.commands import frontwatch, rows
from tests.resolve.records import load_records, record
from tests.scopes.conftest import TABLE
from tests.store.contents import graph_contents

REVIEWS_AND_ARTICLES = "type-article+review"


def having(column, item):
    return pl.col(column).str.split("; ").list.contains(item)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    def paper(number, title, venue, address, **more):
        return record(f"WOS:{number}", title, 2000 + number, venue=venue, addresses=[address], **more)

    store = fw.open_store(tmp_path_factory.mktemp("small") / "small.lbdb")
    load_records(
        store,
        [
            paper(1, "Ancient DNAs of sheep", "ANTIQUITY", "Univ Oxford, Oxford, England", type="article"),
            paper(2, "Ancient, DNA and more", "Antiquity", "Univ York, York, England", type="review"),
            paper(3, "Kilns", "Art, Craft & Design", "Univ Bonn, Bonn, Germany", keywords=["ancient-DNA"]),
            paper(4, "Pots", "Journal of Field Science", "Univ Bonn, Bonn, Germany", abstract="Ancient DNA."),
            paper(5, "Urns", "Journal of Soil Science", "Seoul Natl Univ, Seoul, South Korea", type="book"),
        ],
    )
    with store:
        yield store


def kept(store, **scope):
    view = within(store, ScopeSettings(**scope))
    return (CorpusReader(view).read().years - 2000).tolist(), view.name


@pytest.mark.parametrize(
    ("scope", "papers", "name"),
    [
        ({"about": "Ancient DNA"}, [1, 3, 4], "about-ancient-dna"),
        ({"about": "urn, kilns"}, [3, 5], "about-kiln+urn"),
        ({"venue": "antiquity"}, [1, 2], "venue-antiquity"),
        ({"venue": "J. Field Sci."}, [4], "venue-journal-field-science"),
        ({"venue": "Art, Craft and Design"}, [3], "venue-art-craft-design"),
        ({"venue": "soil science,Antiquity"}, [1, 2, 5], "venue-antiquity+journal-soil-science"),
        ({"type": "Reviews, article"}, [1, 2], REVIEWS_AND_ARTICLES),
        ({"country": ["UK", "Korea, Republic of"]}, [1, 2, 5], "country-gb+kr"),
        ({"country": "Germany, Peru"}, [3, 4], "country-de+pe"),
        ({"institution": "Bonn University"}, [3, 4], "institution-university-bonn"),
        ({"about": "ancient dna", "country": "de"}, [3, 4], "about-ancient-dna.country-de"),
    ],
)
def test_names_are_taken_as_people_type_them(small, scope, papers, name):
    assert kept(small, **scope) == (papers, name)


@pytest.mark.parametrize(
    ("scope", "message"),
    [
        ({"venue": "Antiqiuty"}, "(?i)No paper has the venue 'Antiqiuty'. The nearest: Antiquity"),
        ({"venue": "journal"}, "fits 2 venues"),
        ({"type": "essay"}, "These papers have: article, book, review"),
        ({"country": "Germny"}, "(?s)nearest.*Germany"),
        ({"institution": "Univ Oxfrod"}, "(?s)nearest.*Oxford"),
        ({"about": "Glasses"}, "No paper has 'Glasses'"),
        ({"country": "Peru"}, "no papers from Peru"),
        ({"about": " "}, "takes 1 to"),
        ({"about": "kiln", "country": "UK"}, "no papers about 'kiln', from United Kingdom"),
        ({"scope": "other"}, "no results of a scope named 'other'"),
    ],
)
def test_a_name_that_matches_nothing_gets_the_nearest(small, scope, message):
    with pytest.raises(fw.FrontwatchError, match=message):
        kept(small, **scope)


def answers(store):
    return {name: fw.query(store, name).tables["rows"].rows() for name in named_queries()}


def test_scoped_results_replace_nothing_and_can_be_dropped(restored):
    store = restored
    before, answered = graph_contents(store), answers(store)
    fronts = fw.find_fronts(store, type="article,review", window=3)
    fw.forecast(store, type="review,article", track_years=1)
    fw.forecast(store, type="review,article", track_years=1, method="augur")

    after = graph_contents(store)
    assert [name for name in before if not set(map(repr, before[name])) <= set(map(repr, after[name]))] == []
    assert {name for name in before if before[name] != after[name]} <= {
        name for name in before if any(label in name for label in ("Front", "Area", "Run"))
    }
    assert answers(store) == answered
    assert "scope" not in fw.latest_result(store, "fronts").parameters
    marked = fw.query(store, "MATCH (f:Front) WHERE f.scope IS NOT NULL RETURN f.id, f.scope").tables["rows"]
    assert sorted(marked.rows()) == [
        (id, REVIEWS_AND_ARTICLES) for id in fronts.tables["fronts"]["id"].sort()
    ]

    fw.drop_scope(store, REVIEWS_AND_ARTICLES)
    assert graph_contents(store) == before


def test_the_whole_corpus_replaces_no_scope_and_a_load_outdates_both(whole):
    found = fw.find_fronts(whole, country="US").tables["fronts"]
    fw.find_fronts(whole, window=3)
    members = "MATCH (p:Paper)-[:IN_FRONT]->(f:Front {scope: 'country-us'}) RETURN p.id"
    ids = fw.query(whole, members).tables["rows"][:, 0]
    assert len(ids) == found["size"].sum()
    assert set(ids) <= set(TABLE.filter(having("countries", "US"))["id"])
    assert found["id"][-1] in fw.front_history(whole, found["id"][-1].lower()).headline
    fw.load(whole, pl.DataFrame({"title": ["A later paper"], "year": [2024]}))
    assert fw.status(whole).tables["scopes"].select("results", "outdated").rows() == [("fronts", True)]
    assert fw.latest_result(whole, "fronts", scope="country-us").outdated


def test_a_scope_is_analysed_as_if_the_other_papers_were_context(whole, embedded_store):
    is_in = pl.col("type") == "article"
    fw.load(embedded_store, TABLE.filter(is_in))
    fw.load(embedded_store, TABLE.filter(~is_in), context=True)
    scoped, alone = fw.find_fronts(whole, type="article"), fw.find_fronts(embedded_store)
    assert scoped.tables["windows"].equals(alone.tables["windows"])
    assert (
        scoped.notes[0]
        == f"The scope keeps {TABLE.filter(is_in).height:,} of 1,200 papers: those of type article."
    )
    assert (
        fw.detect_fronts(TABLE, type="article")
        .tables["windows"]["papers"]
        .equals(alone.tables["windows"]["papers"])
    )


def test_about_keeps_the_papers_that_topic_counts(whole):
    papers = fw.topic(whole, "Climate changes").tables["area_members"].height
    assert papers == TABLE.filter(having("keywords", "climate change")).height
    assert fw.overview(whole, about="Climate changes").tables["years"]["papers"].sum() == papers


def test_counts_that_the_graph_makes_for_the_whole_are_the_scopes_own(embedded_store):
    def paper(number, year, venue, references):
        about = {"keywords": f"{venue} one; {venue} two; {venue} {number % 3}", "references": references}
        return {
            "id": f"{venue}{year}-{number}",
            "title": f"Study {number}",
            "year": year,
            "venue": venue,
            **about,
        }

    cited = {"A": "Lee A, 1990, SOILS", "B": "Kim B, 1970, ROCKS"}
    table = [
        paper(number, year, venue, cited[venue] if year > 2007 or number == 0 else "Oh C, 1999, CLAY")
        for year in range(2000, 2011)
        for venue in cited
        for number in range(12)
    ]
    fw.load(embedded_store, pl.DataFrame(table))
    for scope, works in [({}, {*cited.values()}), ({"venue": "A"}, {cited["A"]})]:
        bursts = fw.forecast(embedded_store, track_years=1, **scope).tables["bursts"]
        assert set(bursts.filter(kind="work", end_year=2010)["name"]) == works
    lags = Counter(
        row["year"] - int(row["references"].split(", ")[1]) for row in table if row["venue"] == "A"
    )
    found = fw.compare_windows(embedded_store, venue="A", lengths=[5], method="auto").tables["lags"]
    assert dict(found.select("lag", "citations").rows()) == lags


def test_the_whole_corpus_decides_which_year_is_complete():
    counts = {("A", 2020): 40, ("A", 2021): 40, ("A", 2022): 12, ("A", 2023): 30}
    counts |= {("B", 2020): 200, ("B", 2021): 200, ("B", 2022): 250, ("C", 2020): 35}
    papers = [
        (venue, year, f"k{n % 2}; j{n % 2}") for (venue, year), count in counts.items() for n in range(count)
    ]
    table = pl.DataFrame(papers, ["venue", "year", "keywords"], orient="row").with_row_index("id")
    assert [fw.detect_fronts(table, venue=venue).parameters["last_year"] for venue in "AC"] == [2022, 2020]


def test_a_scoped_run_reports_beside_the_whole(whole, tmp_path):
    TABLE.write_parquet(tmp_path / "papers.parquet")
    fw.write_report(whole, tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_bytes()
    done = frontwatch(
        "run",
        "papers.parquet",
        "--country",
        "United States",
        "--out",
        "out",
        "--db",
        whole.location,
        cwd=tmp_path,
    )
    papers = TABLE.filter(having("countries", "US"))
    assert f"The scope keeps {papers.height} of 1,200 papers: those from United States." in done.stderr
    assert (tmp_path / "out" / "report.html").read_bytes() == page
    scoped = (tmp_path / "out" / "country-us" / "report.html").read_text("utf-8")
    assert "papers from United States" in scoped
    assert rows("status", "--show", "scopes", "--db", whole.location)[0]["scope"] == "country-us"

    for _ in range(2):
        fw.export(whole, tmp_path / "own", scope="country-us", file_format="parquet")
    exported = pl.read_parquet(tmp_path / "own" / "papers.parquet")
    assert set(exported["paper_id"]) == set(papers["id"])
    assert exported["front_id"].drop_nulls().str.ends_with("@country-us").all()
    assert not (tmp_path / "own" / "country-us").exists()
    fw.export(whole, tmp_path / "all", file_format="parquet", networks=False)
    assert pl.read_parquet(tmp_path / "all" / "paper_fronts.parquet")["paper_id"].is_unique().all()
