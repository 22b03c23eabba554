import re

import polars as pl
import pytest

import frontwatch as fw
from frontwatch.analytics.corpus import Corpus
from frontwatch.analytics.forecast.outlook import look_ahead
from frontwatch.analytics.forecast.phrases import Phrases
from frontwatch.analytics.forecast.settings import ForecastSettings
from tests.forecast.corpora import RISE, field
from tests.product.commands import frontwatch

PAPERS = field(
    ("quantum sensors", RISE),
    ("atomic magnetometers", {2020: 3}),
    ("laser welding", RISE, {"authors": "Prolific, P.; Student, S."}),
    first=2010,
    yearly=90,
).with_columns(retracted=pl.col("title").str.contains("quantum") & (pl.col("year") == 2016))


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    with fw.open_store(tmp_path_factory.mktemp("field") / "field.lbdb") as store:
        fw.load(store, PAPERS)
        yield store


def test_the_graph_holds_the_forecast(store):
    fw.load(store, PAPERS)
    area = fw.forecast(store).tables["areas"].row(0, named=True)
    stored = store.read(
        "MATCH (p:Paper)-[:IN_AREA]->(a:Area {rank: 1}) WHERE p.year >= 2018 "
        "RETURN a.id, a.method, a.tier, a.probability, a.earlier_papers, a.papers, count(p)"
    )
    assert stored.rows() == [(area["id"], "auto", "strong", area["probability"], 3, 38, 38)]
    rising = fw.query(store, "rising-topics").tables["rows"].row(0, named=True)
    assert (rising["name"], rising["rise_score"]) == ("quantum sensors", area["probability"])
    reading = store.read("MATCH (:Area {rank: 1})-[:RELEVANT_PAPER]->(p:Paper) RETURN p.year AS year")
    assert (reading.height, reading["year"].min()) == (10, 2017), "the first paper, of 2016, is retracted"


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("Quantum-Sensor", "Quantum sensors: 3 papers in 2015-2017, then 38 in 2018-2020.* beyond chance"),
        ("laser welding", "no trend: the rise comes from one team"),
        ("atomic magnetometer", "0 papers in 2015-2017, then 3 .* too few"),
        ("is of note", "not taking off"),
        ("') DETACH DELETE n //", "No paper has"),
    ],
)
def test_any_phrase_can_be_asked_about(loaded, typed, says):
    assert re.search(says, fw.topic(loaded, typed).headline)


def test_a_topic_says_what_the_forecast_says(loaded):
    columns = "id", "name", "tier", "probability", "earlier_papers", "papers", "growth"
    listed = fw.forecast(loaded).tables["areas"].select(columns).head(1)
    assert fw.topic(loaded, "quantum sensors").tables["areas"].select(columns).equals(listed)
    fw.forecast(loaded, year=listed["id"].str.head(4).cast(int).item() - 1)
    assert fw.topic(loaded, "quantum sensors").tables["areas"].select(columns).equals(listed)


def test_a_thesaurus_joins_phrases(embedded_store, tmp_path):
    (tmp_path / "terms.txt").write_text("atomic magnetometer = quantum sensor")
    fw.load(embedded_store, PAPERS)
    fw.load_thesaurus(embedded_store, tmp_path / "terms.txt")
    area = fw.forecast(embedded_store).tables["areas"].row(0, named=True)
    assert (area["name"], area["variants"], area["papers"]) == ("quantum sensors", "atomic magnetometer", 41)


def test_a_keyword_counts_as_its_paper_wrote_it(embedded_store):
    keywords = ["Light detection and ranging (LiDAR)", "light detection and ranging", "airborne lidar"]
    fw.load(
        embedded_store,
        pl.DataFrame({"title": ["Hills", "Caves", "Dunes"], "year": 2020, "keywords": keywords}),
    )
    assert fw.topic(embedded_store, "lidar").tables["areas"]["papers"].to_list() == [2]


def test_the_default_method_can_be_backtested(loaded):
    tables = fw.backtest(loaded, methods="auto").tables
    assert tables["skill"].select("method", "measure").rows() == [("auto", "hits")]


def test_the_commands(loaded):
    shown = frontwatch("topic", "quantum sensors", "--db", loaded.location).stdout
    assert all(part in shown for part in ("Papers by year", "Leading authors", "first"))
    assert "three years" in frontwatch("forecast", "--horizon", 5, "--db", loaded.location, ok=False).stderr
    assert "1 to 20 words" in frontwatch("topic", "?", "--db", loaded.location, ok=False).stderr


def test_real_counts_equal_a_search_and_vanish_with_the_years_shuffled(real_data):
    table = pl.read_csv(real_data / "corpora/machine-learning.csv.gz").filter(pl.col("year") >= 2003)
    corpus, settings = Corpus.from_table(table), ForecastSettings()
    areas = look_ahead(Phrases.of(corpus), 2018, settings)[0]["areas"]
    assert {"generative adversarial networks", "reinforcement learning"} <= set(areas["name"].head(10))
    text = pl.concat_str("title", "abstract", separator=". ", ignore_nulls=True).str.normalize("NFKD")
    text = text.str.replace_all(r"(?i)\bsub-", "sub")  # A subgradient is no gradient.
    for area in areas.to_dicts():
        forms = (form.removesuffix("s") for form in (area["name"], *area["variants"].split("; ")) if form)
        words = ([re.sub("^(auto|meta)-?", r"\1-? ?", word) for word in form.split()] for form in forms)
        pattern = "|".join(r"s?[-‐–—\s/]+".join(each) for each in words)
        years = table.filter(text.str.contains(rf"(?i)\b(?:{pattern})(?-i:s)?\b"))["year"]
        counts = years.is_between(2013, 2015).sum(), years.is_between(2016, 2018).sum()
        assert (area["earlier_papers"], area["papers"]) == counts, area["name"]
    shuffled = look_ahead(Phrases.of(corpus.shuffled(1)), 2018, settings)[0]
    assert "better" not in shuffled["track_record"]["verdict"]
    assert shuffled["areas"].filter(tier="strong").height <= 1
