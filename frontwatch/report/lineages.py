"""The evolution diagram's rows: which lineages are drawn at first, and in what order."""

from math import sqrt

from frontwatch.report.rows import Row, grouped

MAIN_ROWS, MAIN_LIVING_ROWS = 30, 24


def evolution_diagram(fronts: list[Row], links: list[Row], leading: list[Row]) -> Row:
    """The figure's data, from fronts in order of time and the links between those of adjacent windows."""
    lineages = grouped(fronts, "lineage")
    lineage_of = {front["id"]: front["lineage"] for front in fronts}
    by_weight = sorted(lineages, key=lambda lineage: -sum(map(_weight, lineages[lineage])))
    crossings = [
        (lineage_of[link["source"]], lineage_of[link["target"]])
        for link in sorted(links, key=lambda link: -link["strength"])
    ]
    main = _main_lineages(lineages, by_weight, leading)
    return {
        "windows": sorted({(front["start_year"], front["end_year"]) for front in fronts}),
        "rows": [
            {
                "name": lineages[lineage][-1]["name"],
                "main": lineage in main,
                "ended": not lineages[lineage][-1]["is_newest"],
                "fronts": [_circle(front) for front in lineages[lineage]],
            }
            for lineage in side_by_side(by_weight, crossings)
        ],
        "links": [{key: link[key] for key in ("source", "target", "level")} for link in links],
    }


def _weight(front: Row) -> float:
    # Size alone would favour recent windows, and share alone those with a handful of papers.
    return sqrt(front["size"] * front["share"])


def _main_lineages(lineages: dict[str, list[Row]], by_weight: list[str], leading: list[Row]) -> set[str]:
    """Those of the `leading` fronts, those that are large today, and then those that weigh most."""
    living = [fronts[-1] for fronts in lineages.values() if fronts[-1]["is_newest"]]
    living.sort(key=lambda front: front["rank"])
    chosen = list(dict.fromkeys(front["lineage"] for front in [*leading, *living]))[:MAIN_LIVING_ROWS]
    return set(list(dict.fromkeys([*chosen, *by_weight]))[:MAIN_ROWS])


def side_by_side(items: list[str], pairs: list[tuple[str, str]]) -> list[str]:
    """The items, reordered so that those of each pair are close. Earlier pairs matter more.

    >>> side_by_side(["a", "b", "c", "d"], [("a", "d"), ("c", "a")])
    ['c', 'a', 'd', 'b']
    """
    chain_of = {item: [item] for item in items}
    for one, other in pairs:
        first, second = chain_of[one], chain_of[other]
        if first is not second:
            # Turn each chain so that its end of the pair faces the other chain.
            first = first if 2 * first.index(one) >= len(first) - 1 else first[::-1]
            second = second if 2 * second.index(other) <= len(second) - 1 else second[::-1]
            joined = first + second
            chain_of |= dict.fromkeys(joined, joined)
    return list(dict.fromkeys(member for item in items for member in chain_of[item]))


def _circle(front: Row) -> Row:
    return {
        "id": front["id"],
        "window": front["window"],
        "size": front["size"],
        "state": front["state"] if front["is_newest"] else None,
        "tip": f"{front['name']}, {front['years']}: {front['size']:,} papers",
    }
