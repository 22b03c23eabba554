"""What the report shows of the fronts: a panel for each, and the newest window's list."""

from collections import defaultdict

import polars as pl

from frontwatch.analytics.fronts.summary import newest_fronts
from frontwatch.analytics.fronts.trends import RISING
from frontwatch.report.lineages import evolution_diagram
from frontwatch.report.rows import Row, grouped, rows, rows_by, share_bars
from frontwatch.result import Result

MOST_WINDOWS, MOST_FRONTS, MOST_NEWEST = 16, 400, 100
LEADING, LARGEST, MOST_KIN, MOST_KEYWORDS = 6, 4, 8, 10
NEWEST_PAPERS, EARLIER_PAPERS = 10, 5


def fronts_section(result: Result) -> Row:
    every, followed = result.tables["fronts"], _followed(result)
    shown, present = shown_fronts(result), newest_fronts(followed)
    panels = _panels(result, shown)
    links = rows(
        result.tables["evolution"].filter(
            pl.col("source", "target").is_in(shown["id"].implode()).pipe(pl.all_horizontal)
        )
    )
    links = [
        link for link in links if panels[link["target"]]["window"] - panels[link["source"]]["window"] == 1
    ]
    _add_kin(panels, links)
    newest = [panels[front] for front in newest_fronts(shown)["id"]]
    windows = rows(result.tables["windows"].filter(pl.col("start_year") >= shown["start_year"].min()))
    leading = _leading(newest)
    return {
        "panels": list(panels.values()),
        "total": every.height,
        "newest": newest,
        "newest_total": present.height,
        "rising_total": present["state"].is_in(RISING).sum(),
        "noun": "front" if followed is every else "major front",
        "rising": [front for front in leading if front["state"] in RISING],
        "largest": sorted(newest, key=_rank)[:LARGEST],
        "is_old": "late_per_year" not in every.columns,
        "names": {id: front["name"] for id, front in panels.items()},
        "first_chosen": min(leading, key=lambda front: (front["state"] not in RISING, front["rank"]))["id"],
        "window": next(window for window in windows if window["start_year"] == newest[0]["start_year"]),
        "windows": windows,
        "diagram": evolution_diagram(list(panels.values()), links, leading),
    }


def _followed(result: Result) -> pl.DataFrame:
    every = result.tables["fronts"]
    return every.filter("major") if result.parameters["method"] == "paper" and every["major"].any() else every


def shown_fronts(result: Result) -> pl.DataFrame:
    """The fronts that get a panel: the largest of each recent window, oldest first."""
    age = pl.col("start_year").rank("dense", descending=True)
    recent = _followed(result).filter(age <= MOST_WINDOWS, pl.col("rank") <= MOST_NEWEST)
    return (
        recent.sort(age > 1, "rank", age)
        .head(MOST_FRONTS)
        .sort("start_year", "rank")
        .with_columns(window=pl.col("start_year").rank("dense") - 1, is_newest=age == 1)
    )


def _panels(result: Result, shown: pl.DataFrame) -> dict[str, Row]:
    keywords = rows_by(result.tables["front_keywords"], "front_id", shown["id"], MOST_KEYWORDS)
    papers = rows_by(result.tables["front_papers"], "front_id", shown["id"], NEWEST_PAPERS)
    shares = result.tables["front_years"].with_columns(share=pl.col("papers") / pl.sum("papers").over("year"))
    yearly = shares.join(shown.select("lineage", front_id="id"), on="front_id").sort("year")
    histories, known_years = grouped(rows(yearly), "lineage"), shares["year"].unique().sort().to_list()
    panels, last_year = {front["id"]: front for front in rows(shown)}, result.parameters["last_year"]
    for front in panels.values():
        first, last, history = front["start_year"], front["end_year"], histories[front["lineage"]]
        share_in = {row["year"]: row["share"] for row in history}
        front |= {
            "years": f"{first}–{last}" if first < last else f"{first}",
            "keywords": [row["keyword"] for row in keywords[front["id"]]],
            "papers": papers[front["id"]][: NEWEST_PAPERS if front["is_newest"] else EARLIER_PAPERS],
            "shares": [
                share_in.get(year, 0) for year in known_years if first <= year <= min(last, last_year)
            ],
            "history": share_bars(
                history, first, last, {"marked": "this front", "other": "the rest of its line"}
            ),
        }
    return panels


def _add_kin(panels: dict[str, Row], links: list[Row]) -> None:
    """Give each front its `parents` and `children`, strongest first, and its later `descendants`."""
    strongest_first = sorted(links, key=lambda link: -link["strength"])
    incoming, outgoing = grouped(strongest_first, "target"), grouped(strongest_first, "source")
    later: defaultdict[str, set[str]] = defaultdict(set)
    for name, front in reversed(panels.items()):
        children = {link["target"] for link in outgoing[name]}
        later[name] = children.union(*(later[child] for child in children))
        distant = sorted(
            later[name] - children, key=lambda other: (-panels[other]["window"], panels[other]["rank"])
        )
        front |= {
            "parents": [(panels[link["source"]], link["level"]) for link in incoming[name][:MOST_KIN]],
            "children": [(panels[link["target"]], link["level"]) for link in outgoing[name][:MOST_KIN]],
            "descendants": [(panels[other], None) for other in distant[:MOST_KIN]],
            "more_descendants": len(distant[MOST_KIN:]),
        }


def _leading(newest: list[Row]) -> list[Row]:
    """The new and growing fronts, then the largest others. New ones leave room for some that are growing."""
    by_state = grouped(newest, "state")
    new = by_state["new"][: max(LEADING // 2, LEADING - len(by_state["growing"]))]
    others = sorted((front for front in newest if front["state"] not in RISING), key=_rank)
    return [*new, *by_state["growing"], *others][:LEADING]


def _rank(front: Row) -> int:
    return int(front["rank"])
