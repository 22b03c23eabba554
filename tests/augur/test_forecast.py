"""The command, and what it leaves in the graph."""

import shutil

import polars as pl
import pytest
from distributed import LocalCluster
from polars.testing import assert_frame_equal

import frontwatch as fw
from frontwatch.analytics.augur.settings import METHODS
from tests.product.commands import frontwatch
from tests.store.contents import graph_contents

QUICK = {"method": "augur", "track_years": 3}
TABLE = fw.generate_corpus(1500).table


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    path = tmp_path_factory.mktemp("forecast") / "loaded.lbdb"
    with fw.open_store(path) as store:
        fw.load(store, TABLE)
    return path


@pytest.fixture
def own_store(loaded, tmp_path):
    with fw.open_store(shutil.copy(loaded, tmp_path)) as store:
        yield store


@pytest.fixture(scope="module")
def reference(loaded, tmp_path_factory):
    with fw.open_store(shutil.copy(loaded, tmp_path_factory.mktemp("reference"))) as store:
        return fw.forecast(store, year=2021, **QUICK)


def assert_same(one, other):
    assert one.headline == other.headline
    for name, table in one.tables.items():
        assert_frame_equal(table, other.tables[name], check_exact=True)


def test_either_store_gives_the_same_forecast_without_later_papers_and_holds_it(store, reference):
    fw.load(store, TABLE.filter(pl.col("year") <= 2021))
    result = fw.forecast(store, **QUICK)
    assert_same(result, reference)

    def assert_written(query, table, *columns):
        rows = (
            result.tables[table].select(columns).rows()
            if isinstance(table, str)
            else table.select(columns).rows()
        )
        assert rows
        assert sorted(store.read(query).rows()) == sorted(rows)

    assert_written(
        "MATCH (a:Area {year: 2021, method: 'augur'}) RETURN a.id, a.rank, a.name, a.score, a.probability",
        "areas",
        *("id", "rank", "name", "score", "probability"),
    )
    assert_written(
        "MATCH (a:Area)-[:INCLUDES]->(t:Topic) RETURN a.id, t.name", "area_topics", "area_id", "topic"
    )
    assert_written(
        "MATCH (a:Area)-[r:ACTIVE_AUTHOR]->(b:Author) RETURN a.id, r.rank, b.name",
        *("area_authors", "area_id", "rank", "name"),
    )
    assert_written(
        "MATCH (a:Area)-[r:RELEVANT_PAPER]->(p:Paper) RETURN a.id, r.rank, p.title",
        *("area_papers", "area_id", "rank", "title"),
    )
    bursts = result.tables["bursts"].unique("id", keep="first", maintain_order=True)
    for kind, labels in (("topic", ["Topic"]), ("work", ["Paper", "Reference"])):
        query = "MATCH (n:{}) WHERE n.burst_end > 0 RETURN n.id AS id, n.burst_start AS a, n.burst_end AS b"
        everywhere = " UNION ALL ".join(map(query.format, labels))
        assert_written(everywhere, bursts.filter(kind=kind), "id", "start_year", "end_year")
    links = store.read(
        "MATCH (a:Topic)-[r:COLLABORATES_WITH {year: 2021}]->(b:Topic) RETURN a.id, b.id, r.pace, r.papers"
    )
    assert set(result.tables["area_links"].drop("area_id").rows()) <= set(links.rows())


def test_a_forecast_replaces_only_that_of_its_year_and_method(own_store):
    fw.forecast(own_store, method="fast-greedy", track_years=1)
    fw.forecast(own_store, method="fast-greedy", year=2020, track_years=1, listed=2)
    fw.forecast(own_store, method="augur", listed=3, track_years=1)
    fw.forecast(own_store, method="fast-greedy", track_years=1, listed=4)
    counts = own_store.read("MATCH (a:Area) RETURN a.year, a.method, count(a)")
    assert sorted(counts.rows()) == [(2020, "fast-greedy", 2), (2024, "augur", 3), (2024, "fast-greedy", 4)]
    assert fw.latest_result(own_store, "forecast").parameters["listed"] == 4


@pytest.mark.parametrize("method", METHODS)
def test_each_published_method_is_shown_with_its_track_record(own_store, method):
    result = fw.forecast(own_store, method=method, track_years=3, listed=5)
    assert result.tables["track_record"].select("measure", "method", "years").rows() == [
        ("hits", method, 3),
        ("growth", method, 3),
    ]
    assert result.tables["areas"].height
    assert result.tables["area_papers"]["title"].null_count() == 0
    assert "In 3 past years" in result.headline


def test_a_dask_cluster_gives_the_same_forecast(own_store, reference):
    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert_same(
            fw.forecast(own_store, year=2021, scheduler=cluster.scheduler_address, **QUICK), reference
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"year": 2025}, "after the last complete year"),
        ({"year": 2002}, "six years"),
        ({"year": 2002, "method": "augur"}, "five years"),
        ({"method": "x"}, "--method cannot be"),
    ],
)
def test_a_refusal_leaves_the_store_as_it_was(own_store, options, message):
    before = graph_contents(own_store)
    with pytest.raises(fw.FrontwatchError, match=message):
        fw.forecast(own_store, **options)
    assert graph_contents(own_store) == before


def test_the_command_leads_with_its_verdict(own_store, reference, tmp_path):
    options = (
        "forecast",
        "--db",
        own_store.location,
        "--year",
        "2021",
        "--method",
        "augur",
        "--track-years",
        "3",
    )
    printed = frontwatch(*options, cwd=tmp_path).stdout
    assert printed.splitlines()[0] == reference.headline
    assert "Track record" in printed
    assert reference.tables["areas"]["name"][0] in printed
