"""Renaming, merging and hiding fronts and areas."""

import numpy as np
import polars as pl
import pytest

import frontwatch as fw
from tests.scopes.conftest import TABLE
from tests.store.contents import graph_contents


def newest(store, **scope):
    fronts = fw.latest_result(store, "fronts", **scope).tables["fronts"]
    return fronts.filter(pl.col("start_year") == pl.max("start_year"))


def answer(store, query):
    return fw.query(store, query).tables["rows"]


def test_fronts_and_areas_are_corrected_at_once_and_after_a_rerun(restored, curate, tmp_path):
    store, before = restored, graph_contents(restored)
    kept, joined, hidden, named = newest(store).head(4).to_dicts()
    areas = fw.latest_result(store, "forecast").tables["areas"]
    result = curate(
        store,
        f"merge front {joined['id']} = {kept['id'].lower()}",
        f"rename front {named['id']} = Bees & <wasps>",
        f"hide front {hidden['id']}",
        f"hide area {areas['name'][0].upper()}",
        f"rename area {areas['id'][1]} = Our bet",
        "hide front F1900-01",
    )
    assert result.tables["rules"]["matched"].to_list() == [1, 1, 1, 1, 1, 0]

    def shown():
        fronts, forecast = newest(store), fw.latest_result(store, "forecast")
        assert fronts.select("id", "size", "rank").row(0) == (kept["id"], kept["size"] + joined["size"], 1)
        assert fronts.select("name", "rank").row(1) == ("Bees & <wasps>", 2)
        assert not {joined["id"], hidden["id"]} & set(fronts["id"])
        assert (
            answer(store, "current-fronts").select("front", "name").rows()
            == fronts.select("id", "name").rows()
        )
        placed = answer(store, "MATCH (p:Paper) WHERE p.year > 2019 RETURN p.front_id, count(p)").drop_nulls()
        assert sorted(placed.rows()) == sorted(fronts.select("id", "size").rows())
        assert forecast.tables["areas"].select("rank", "name").row(0) == (1, "Our bet")
        assert areas["id"][0] not in forecast.tables["area_members"]["area_id"]
        assert answer(store, "emerging-areas").select("rank", "name").row(0) == (1, "Our bet")
        assert not forecast.outdated
        return fronts

    at_once = shown()
    fw.write_report(store, tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert f"rename front {named['id']} = Bees &amp; &lt;wasps&gt;" in page
    assert "<wasps>" not in page
    fw.curate(store, clear=True)
    assert graph_contents(store) == before

    fw.curate(store, tmp_path / "corrections.txt")
    assert "The correction 'hide front F1900-01' changes nothing." in " ".join(fw.find_fronts(store).notes)
    fw.forecast(store, track_years=1)
    assert shown().equals(at_once)
    with pytest.raises(fw.FrontwatchError, match=f"corrections.*{kept['id']}"):
        fw.front_history(store, joined["id"])
    fw.curate(store, clear=True)
    after = graph_contents(store)
    assert [after[name] for name in ("Front", "Paper", "Area")] == [
        before[name] for name in ("Front", "Paper", "Area")
    ]


def test_a_merged_front_has_the_trend_of_its_papers(whole, curate):
    first, second = newest(whole)["id"].head(2)
    curate(whole, f"merge front {second} = {first}")
    papers = answer(
        whole, "MATCH (p:Paper)-[:IN_FRONT]->(f:Front) WHERE p.year > 2019 RETURN p.year AS year, f.id AS id"
    )
    is_its = (papers["id"] == first).to_numpy()
    slope = np.polyfit(papers["year"], is_its, 1)[0]
    assert newest(whole).filter(id=first)["trend"].item() == pytest.approx(slope / is_its.mean())
    years = fw.latest_result(whole, "fronts").tables["front_years"].filter(front_id=first)
    assert years["papers"].sum() == is_its.sum()


def test_rules_outlast_a_load_and_reach_lineages_and_scopes(whole, curate):
    fw.find_fronts(whole, type="article")
    last = answer(whole, f"MATCH (p:Paper {{id: '{TABLE['id'][-1]}'}}) RETURN p.front_id").item()
    front, scoped = (
        newest(whole).filter(id=last).row(0, named=True),
        newest(whole, scope="type-article")["id"][0],
    )
    oldest = fw.latest_result(whole, "fronts").tables["fronts"]["id"][0]
    rules = curate(
        whole,
        f"rename front {front['id']} = Late",
        f"rename front {front['lineage']} = Ours",
        f"rename front {scoped} = Theirs",
        f"merge front {oldest} = {front['id']}",
        f"exclude paper {TABLE['id'][0]}",
    ).tables["rules"]
    assert rules["problem"].drop_nulls().to_list() == ["Only fronts of one window can be merged."]
    assert newest(whole, scope="type-article")["name"][0] == "Theirs"
    assert answer(whole, "MATCH (f:Front) RETURN DISTINCT f.outdated").item()
    fw.load(
        whole,
        TABLE.tail(3).with_columns(
            id="new" + pl.col("id"), title="More on " + pl.col("title"), authors=pl.lit("Ng, Al")
        ),
    )
    line = fw.find_fronts(whole).tables["fronts"].filter(lineage=front["lineage"])
    assert line["name"].to_list() == ["Ours"] * (line.height - 1) + ["Late"]
    assert "Late" in fw.changes(whole).tables["new_papers_by_front"]["name"]


def test_merged_areas_are_counted_as_one(whole, curate):
    areas = fw.latest_result(whole, "forecast").tables["areas"]
    first, second = (
        set(fw.topic(whole, name).tables["area_members"]["paper_id"]) for name in areas["name"][:2]
    )
    curate(whole, f"merge area {areas['id'][1]} = {areas['name'][0]}")
    assert fw.latest_result(whole, "forecast").outdated
    assert (
        set(fw.topic(whole, areas["name"][0]).tables["area_members"]["paper_id"]) == first | second != first
    )
