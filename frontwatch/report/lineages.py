"""The evolution diagram's rows: which lineages are drawn at first, and in what order."""

from frontwatch.report.rows import Row, grouped

MAIN_ROWS, MAIN_LIVING_ROWS, MAIN_RISING_ROWS = 30, 24, 10
RISING = ("new", "growing")


def evolution_diagram(fronts: list[Row], links: list[Row]) -> Row:
    """The figure's data, from fronts in order of time and the links between those of adjacent windows."""
    lineages = grouped(fronts, "lineage")
    lineage_of = {front["id"]: front["lineage"] for front in fronts}
    by_weight = sorted(lineages, key=lambda lineage: -sum(front["share"] for front in lineages[lineage]))
    crossings = [
        (lineage_of[link["source"]], lineage_of[link["target"]])
        for link in sorted(links, key=lambda link: -link["strength"])
    ]
    main = _main_lineages(lineages, by_weight)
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


def _main_lineages(lineages: dict[str, list[Row]], by_weight: list[str]) -> set[str]:
    """Those that are new, growing or large today, and then those that have had most of the field."""
    living = [fronts[-1] for fronts in lineages.values() if fronts[-1]["is_newest"]]
    living.sort(key=lambda front: front["rank"])
    rising = [front for front in living if front["state"] in RISING][:MAIN_RISING_ROWS]
    chosen = list(dict.fromkeys(front["lineage"] for front in [*rising, *living]))[:MAIN_LIVING_ROWS]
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
