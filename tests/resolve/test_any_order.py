"""The graph is a function of the set of records."""

import random

import polars as pl
import pytest

from frontwatch import open_store, status
from frontwatch.loaders.resolve import ledger
from frontwatch.loaders.resolve.keys import key, short_id
from frontwatch.loaders.resolve.references import reference_key
from tests.resolve.records import graph, load_records, record

NAMES = ["Lee, A", "Lee, Ann", "Lee, Amy", "A. Lee", "Roy, Bo", "Roy, B", "Kim, Cho"]
TITLES = ["Salt marsh accretion", "Dune grasses", "Editorial", "Tidal flats", "Spits and bars", None]


def tangled_records(rng, count):
    """Records drawn from so few values that they merge, conflict and cite each other in every way."""

    def maybe(value):
        return rng.choice([value, None])

    def cited():
        name, year, page = (
            rng.choice(["Lee A", "Roy B", "[Anonymous]"]),
            rng.randint(2010, 2011),
            rng.randint(1, 3),
        )
        doi = f"10.5555/{rng.randrange(8)}"
        return rng.choice(
            [
                f"{name}, {year}, J COAST RES, V1, P{page}",
                f"{name}, {year}, J COAST RES, V1, P{page}, DOI {doi}",
                f"{name}, {year}, J COAST RES, V1",
                f"{name}., {rng.choice(TITLES)}, Journal of Coastal Research, 1, ({year})",
                f"https://openalex.org/W100{rng.randrange(4)}",
                f"t{rng.randrange(count)}",
                "[No title captured]",
                doi,
            ]
        )

    records = []
    for number in range(count):
        source_id = rng.choice([f"WOS:{rng.randrange(6)}", f"W100{rng.randrange(4)}", f"t{number}", None])
        authors = rng.sample(NAMES, rng.randrange(3))
        records.append(
            record(
                source_id,
                rng.choice(TITLES),
                rng.choice([2010, 2010, 2011, None]),
                authors,
                author_ids=[rng.choice(["", "", f"orcid:{rng.randrange(3)}"]) for _ in authors],
                doi=maybe(f"10.5555/{rng.randrange(8)}"),
                venue="J COAST RES",
                volume=maybe("1"),
                first_page=maybe(str(rng.randint(1, 3))),
                keywords=rng.sample(
                    ["Dunes", "dune", "DUNES", "salt marsh", "Salt-marshes"], rng.randrange(3)
                ),
                references=[cited() for _ in range(rng.randrange(6))],
            )
        )
    return records


def outcome(store):
    tables = status(store).tables
    return graph(store), tables["counts"].rows(), tables["coverage"].rows()


@pytest.mark.parametrize("seed", range(2))
def test_any_split_into_loads_equals_one_load(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(ledger, "_MOST_PARTS", 2)
    rng = random.Random(seed)
    records = tangled_records(rng, 30)
    with open_store(tmp_path / "whole") as whole, open_store(tmp_path / "split") as split:
        load_records(whole, records)
        rng.shuffle(records)
        load_records(split, rng.sample(records, 6), context=True)
        for start in range(0, 30, 10):
            load_records(split, records[start : start + 12])
        expected, counts, _ = outcome(whole)
        assert outcome(split) == outcome(whole)
    assert dict(counts)["papers"] == len(expected["papers"]) < 30
    assert dict(counts)["citations between papers"] == len(expected["cites"]) > 0


def test_the_same_load_keeps_the_same_tables(tmp_path):
    records = tangled_records(random.Random(9), 30)
    with open_store(tmp_path / "one") as one, open_store(tmp_path / "other") as other:
        load_records(one, records)
        load_records(other, records)
        names = one.kept_names("corpus/")
        assert names == other.kept_names("corpus/") != []
        assert [name for name in names if not one.kept(name).equals(other.kept(name))] == []


def test_stored_hashes_never_change():
    """Stores hold these values, so changing them needs a new format version."""
    hashes = pl.select(reference_key(pl.lit("Lee A, 2010"), pl.lit(False)), key("doi", pl.lit(7)))
    assert hashes.row(0) == (17253084196447785072, 3639022849538657896)
    assert short_id("R", pl.Series([0, 61, 2**64 - 1], dtype=pl.UInt64)).to_list() == [
        "R00000000000",
        "R0000000000Z",
        "RlYGhA16ahyf",
    ]
