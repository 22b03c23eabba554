import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.stats import false_discovery_control

import frontwatch as fw
from frontwatch.analytics import clumps
from frontwatch.analytics.forecast.clumps import beyond_chance
from frontwatch.analytics.forecast.forecaster import likeliest_shift
from frontwatch.analytics.forecast.subjects import could_be_subjects
from tests.forecast.corpora import LAST, RISE, field

PLANTED = field(
    ("quantum sensors", RISE),
    ("saltmarsh restoration", {2019: 24}, {"venue": "Journal 2"}),
    ("steppe kurgans", RISE | {2016: 0, 2017: 0}, {"venue": "A newly indexed journal"}),
    ("laser welding", RISE, {"authors": "Prolific, P.; Student, S."}),
    ("peat fires", {2014: 20, 2015: 20, 2016: 20, 2017: 20, 2018: 8, 2019: 4, 2020: 1}),
)


@pytest.fixture(scope="module")
def forecast():
    return fw.forecast_table(PLANTED)


def test_a_planted_rise_leads_with_its_true_counts(forecast):
    area = forecast.tables["areas"].row(0, named=True)
    assert (area["id"], area["name"], area["tier"]) == (
        "2020:auto:quantum-sensor",
        "quantum sensors",
        "strong",
    )
    assert (area["earlier_papers"], area["papers"], area["first_year"]) == (3, 38, 2016)
    assert area["probability"] > 0.5
    assert forecast.headline.startswith("Taking off up to 2020: quantum sensors.")
    years = forecast.tables["area_years"].filter(pl.col("papers") > 0, area_id=area["id"])
    assert dict(years.select("year", "papers").rows()) == RISE


def test_clumps_are_set_aside_with_their_cause(forecast):
    causes = {
        "saltmarsh restoration": clumps.ONE_ISSUE,
        "steppe kurgans": clumps.NEW_VENUES,
        "laser welding": clumps.ONE_TEAM,
    }
    assert causes.items() <= dict(forecast.tables["set_aside"].rows()).items()
    listed = " ".join(forecast.tables["areas"]["name"])
    assert not any(word in listed for name in (*causes, "peat fires") for word in name.split())


def test_every_area_has_risen_and_its_authors_and_papers_are_its_own(forecast):
    tables = forecast.tables
    assert (tables["areas"]["growth"] > 1).all()
    assert tables["areas"]["score"].is_sorted(descending=True)
    members = tables["area_members"].join(PLANTED, left_on="paper_id", right_on="id")
    assert tables["area_papers"].join(members, on=["area_id", "paper_id"], how="anti").is_empty()
    for author in tables["area_authors"].to_dicts():
        own = members.filter(
            pl.col("authors").str.contains(author["name"]),
            pl.col("year") > LAST - 6,
            area_id=author["area_id"],
        )
        assert sorted(own["paper_id"]) == sorted(author["paper_ids"].split("; "))
        assert own.height == author["papers"] > 0


def test_papers_after_the_year_and_the_order_of_rows_change_nothing():
    later = fw.forecast_table(PLANTED.sample(fraction=1, shuffle=True, seed=1), year=2019)
    earlier = fw.forecast_table(PLANTED.filter(pl.col("year") <= 2019))
    assert later.headline == earlier.headline
    for name, table in earlier.tables.items():
        assert_frame_equal(later.tables[name], table)


def test_the_track_record_holds_the_lists_of_past_years(forecast):
    columns = "rank", "name", "tier", "probability", "earlier_papers", "papers"
    past = forecast.tables["past_areas"].filter(year=2017)
    assert_frame_equal(
        past.select(columns), fw.forecast_table(PLANTED, year=2017).tables["areas"].select(columns)
    )
    assert past.filter(name="peat fires").select("later_papers", "emerged").rows() == [(13, False)]


def test_six_years_of_titles_are_enough():
    titles = field(("quantum sensors", RISE), first=2015).select("year", "title")
    result = fw.forecast_table(titles)
    assert result.tables["areas"]["name"][0] == "quantum sensors"
    assert "unproven" in result.headline
    with pytest.raises(fw.NotEnoughDataError, match="six years"):
        fw.forecast_table(titles.filter(pl.col("year") > 2015))


def test_a_subject_that_has_swept_a_small_field_is_named():
    area = (
        fw.forecast_table(field(("quantum sensors", RISE), first=2015, yearly=40))
        .tables["areas"]
        .row(0, named=True)
    )
    assert (area["name"], area["tier"], area["papers"]) == ("quantum sensors", "strong", 38)


def test_a_subject_that_only_keywords_name_is_found():
    papers = field(("Quantum sensors", RISE)).with_columns(title=pl.col("id"), abstract=None)
    assert fw.forecast_table(papers).tables["areas"].row(0, named=True)["name"] == "Quantum sensors"


def test_abstracts_that_come_in_are_counted_but_are_no_rise():
    papers = field(("quantum sensors", dict.fromkeys(range(2015, 2021), 4))).drop("keywords")
    mention = (
        pl.when(pl.int_range(pl.len()) % 9 == 0).then(pl.lit(" See quantum sensors.")).otherwise(pl.lit(""))
    )
    papers = papers.with_columns(abstract=pl.when(pl.col("year") >= 2018).then(pl.col("abstract") + mention))
    result = fw.forecast_table(papers)
    assert "quantum sensors" not in result.tables["areas"]["name"]
    assert "judged without them" in result.notes[-1]


def test_an_acronym_is_not_given_to_a_part_of_its_long_form():
    defined = {"abstract": "A convolutional neural network (CNN) is used. We find that the CNN is of note."}
    areas = fw.forecast_table(field(("convolutional neural network", RISE, defined))).tables["areas"]
    assert areas.select("name", "variants").row(0) == ("convolutional neural network", "CNN")


def test_an_acronym_counts_with_its_long_form():
    defined = {"abstract": "A ground penetrating radar (GPR) is used. We find that GPR is of note."}
    papers = field(("ground penetrating radar", RISE, defined), ("GPR", {2019: 3, 2020: 4}))
    area = fw.forecast_table(papers).tables["areas"].row(0, named=True)
    assert (area["name"], area["variants"], area["papers"]) == ("ground penetrating radar", "GPR", 45)


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("columns", [["title", "abstract"], ["title", "keywords", "authors", "venue"]])
def test_with_the_years_shuffled_nothing_is_found(columns, seed):
    shuffled = PLANTED.select(*columns, pl.col("year").shuffle(seed))
    tables = fw.forecast_table(shuffled).tables
    assert "better" not in tables["track_record"]["verdict"]
    assert tables["areas"].filter(tier="strong").height <= 1


def test_dates_and_openings_of_titles_are_no_subjects():
    stray = [
        "2019",
        "vii",
        "wmt19",
        "semeval 2016 task 4",
        "4th century bc",
        "outcome",
        "evidence on kiln",
        "pot and pan",
    ]
    subjects = ["covid 19", "h index", "5g", "gpt 3", "internet of thing", "machine learning"]
    assert could_be_subjects(pl.Series(stray + subjects)).tolist() == [False] * len(stray) + [True] * len(
        subjects
    )


def test_the_bar_of_chance_is_benjamini_and_hochbergs():
    chances = np.random.default_rng(1).random(200) ** 4
    adjusted = false_discovery_control(np.append(chances, np.ones(300)))[:200]
    assert ((chances <= beyond_chance(chances, 500)) == (adjusted <= 0.05)).all()


def test_a_long_past_moves_the_stated_chance_to_what_came_true():
    shift = likeliest_shift(np.zeros(4000), np.arange(4000) < 1000)
    assert 1 / (1 + np.exp(-shift)) == pytest.approx(0.25, abs=0.005)
