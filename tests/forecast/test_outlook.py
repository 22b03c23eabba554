"""Whole forecasts, without a store."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from frontwatch import FrontwatchError, NotEnoughDataError
from frontwatch.analytics.forecast.settings import METHODS
from frontwatch.analytics.forecast.summary import forecast_table
from frontwatch.analytics.forecast.track_record import AREAS
from frontwatch.analytics.topic_corpus import TopicCorpus
from tests.forecast.corpora import QUICK, corpus, keyword_sets, outlook_of, planted, random_table


@pytest.fixture(scope="module")
def result():
    return forecast_table(planted().table)


def topic_sets(result):
    return [set(topics.split("; ")) for topics in result.tables["areas"]["topics"]]


def test_the_planted_areas_are_found_and_the_record_says_so(result):
    for ancestors in planted().debuts.filter(year=2025)["ancestors"]:
        assert max(len(area & set(ancestors)) for area in topic_sets(result)) >= 3
    assert (result.parameters["method_used"], result.parameters["beats_null"]) == ("learned", True)
    assert "beating the null" in result.headline
    assert result.tables["track_record"]["skill"].min() > 0


def test_areas_are_emerging_distinct_and_ranked(result):
    papers, areas = keyword_sets(planted().table), result.tables["areas"]

    def count(first, topics=None):
        return sum(
            first <= year < first + 3 and (not topics or len(own & topics) > 1) for year, own in papers
        )

    for topics, stated in zip(topic_sets(result), areas["papers"], strict=True):
        assert count(2022, topics) == stated >= 5
        assert stated / count(2022) >= count(2019, topics) / count(2019)
    assert all(len(one & other) <= len(one | other) / 2 for one, other in combinations(topic_sets(result), 2))
    assert areas["name"].is_unique().all()
    assert areas["score"].is_sorted(descending=True)
    assert areas["reasons"].str.starts_with("papers went from").all()


def test_listed_meetings_are_of_strangers(result):
    papers = keyword_sets(planted().table)
    pairs = result.tables["meetings"].select("source", "target").rows()
    assert len(pairs) == 100
    assert not any(own >= set(pair) for pair in pairs for _, own in papers)


def test_stated_probabilities_come_true(result):
    bands = result.tables["calibration"]
    assert bands["task"].n_unique() == 3
    common = bands.filter(pl.col("cases") >= 50)
    assert common.height > 10
    assert (common["stated"] - common["observed"]).abs().max() < 0.1


def test_with_the_years_shuffled_no_skill_is_claimed():
    outlook = outlook_of(corpus().shuffled(2), 2024, "auto")
    assert outlook.track_record.height == 4
    assert outlook.track_record["low"].max() <= 0
    assert not outlook.beats_null


@pytest.mark.parametrize("method", ["auto", "augur"])
def test_later_papers_and_row_order_change_nothing(method):
    # Later topics sort first here, so that they would shift the numbers of all the others.
    later = (
        pl.when(pl.col("year") > 2018)
        .then("a topic of " + pl.col("year").cast(str) + "; ")
        .otherwise(pl.lit(""))
    )
    whole = planted().table.with_columns(keywords=later + pl.col("keywords"))
    cut = whole.filter(pl.col("year") <= 2018).sample(fraction=1, shuffle=True, seed=0)
    one, other = (forecast_table(table, method=method, year=2018, **QUICK) for table in (whole, cut))
    assert one.headline == other.headline
    assert one.tables["areas"].height
    for name, table in one.tables.items():
        assert_frame_equal(table, other.tables[name], check_exact=True)


def test_a_backtested_forecast_does_not_see_its_outcome():
    """The probabilities stated for 2018 stay the same when the papers after it get other papers' keywords."""
    table = planted().table
    later = table.filter(pl.col("year") > 2018).with_columns(pl.col("keywords").shuffle(0))
    altered = TopicCorpus.from_table(pl.concat([table.filter(pl.col("year") <= 2018), later]))
    one, other = (outlook_of(each, 2021, memory=5, track_years=1).trials for each in (corpus(), altered))
    for real, false in zip(one, other, strict=True):
        np.testing.assert_allclose(real.stated, false.stated, rtol=1e-5)
        assert real.score != false.score


def test_threads_give_the_same_forecast():
    with ThreadPoolExecutor(3) as executor:
        threaded = outlook_of(corpus(), 2016, executor=executor, **QUICK)
    plain = outlook_of(corpus(), 2016, **QUICK)
    assert_frame_equal(threaded.yearly_scores, plain.yearly_scores, check_exact=True)
    assert threaded.areas.scores.tolist() == plain.areas.scores.tolist()


def test_areas_need_their_share_of_ontology_topics():
    in_ontology = np.arange(corpus().topic_count) % 3 == 0
    areas = outlook_of(replace(corpus(), in_ontology=in_ontology), 2024, "trend", track_years=1).areas.topics
    assert min(in_ontology[area].mean() for area in areas) >= 0.3


def test_phrases_that_spread_and_are_no_topic_are_named():
    table = planted().table.with_columns(
        title=pl.when(pl.col("year") > 2022)
        .then(pl.lit("Quantum sieving for nitrate leaching"))
        .otherwise(pl.lit("Notes on nitrate leaching"))
    )
    phrases = forecast_table(table, method="trend", track_years=1).tables["areas"]["phrases"]
    assert phrases[0] == "quantum sieving"
    known = table.with_columns(
        keywords=pl.when(id="G0000001").then(pl.lit("quantum sieving")).otherwise("keywords")
    )
    assert set(forecast_table(known, method="trend", track_years=1).tables["areas"]["phrases"]) == {""}


def test_a_short_history_is_extrapolated_and_the_first_line_says_so():
    result = forecast_table(planted().table.filter(pl.col("year") >= 2019).to_pandas())
    assert (result.parameters["method_used"], result.parameters["beats_null"]) == ("trend", False)
    assert "too short" in result.headline
    assert len(result["areas"])


def test_with_no_trend_the_first_line_says_that_no_null_is_beaten():
    result = forecast_table(random_table(2, papers=1500, topics=60, years=14), **QUICK)
    assert "does not beat the null" in result.headline
    assert "no other did clearly better" in result.notes[0]
    assert result.tables["track_record"].filter(task=AREAS)["low"].item() <= 0


AWKWARD = {
    "five papers": pl.DataFrame(
        {"year": range(2000, 2005), "keywords": ["a; b", "c; d", "e; f", "g; h", "i; j"]}
    ),
    "always the same": pl.DataFrame({"year": [*range(2000, 2016)] * 6, "keywords": "a; b; c"}),
    "gaps and a stray date": random_table(3, years=22)
    .filter(~pl.col("year").is_between(2008, 2013))
    .vstack(pl.DataFrame({"year": [1066], "keywords": "topic 1; topic 2"})),
    "keywords come late": random_table(4, years=16).with_columns(
        keywords=pl.when(pl.col("year") > 2009).then("keywords")
    ),
    "thin": random_table(5, papers=60, years=20, most=3),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["auto", "augur"])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_corpora_give_whole_results(name, method, result):
    found = forecast_table(AWKWARD[name], method=method, year=AWKWARD[name]["year"].max(), **QUICK)
    assert not found.parameters["beats_null"]
    assert {key: table.schema for key, table in found.tables.items()} == {
        key: table.schema for key, table in result.tables.items()
    }


@pytest.mark.parametrize(
    ("table", "options", "error", "message"),
    [
        (random_table(1, years=4), {}, NotEnoughDataError, "at least five years"),
        (random_table(1), {"year": 1990}, NotEnoughDataError, "at least five years"),
        (random_table(1, most=1), {}, NotEnoughDataError, "has two topics"),
        (random_table(1), {"year": 2030}, FrontwatchError, "2030"),
        (random_table(1), {"method": "tea"}, FrontwatchError, ", ".join(METHODS)),
        (random_table(1), {"horizon": 0}, FrontwatchError, "--horizon"),
        (random_table(1), {"horizons": 2}, FrontwatchError, "no option"),
        (random_table(1).drop("year"), {}, FrontwatchError, "column named year"),
    ],
)
def test_what_cannot_be_forecast_is_refused_with_its_cause(table, options, error, message):
    with pytest.raises(error, match=message):
        forecast_table(table, **options)
