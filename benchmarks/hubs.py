"""Add hubs to a generated corpus, each of which would make a naive step quadratic.

Usage: python -m benchmarks.hubs FOLDER WITH-HUBS.parquet
"""

import sys

import polars as pl

CITERS, LONG_LIST = 50_000, 5_000


def with_hubs(table):
    """The newest papers all cite one work, half of all share a keyword, and the last has very long lists."""
    place, count = pl.int_range(pl.len()), table.height

    def extended(column, where, more):
        return pl.concat_str(column, pl.when(where).then(pl.lit(more)), separator="; ", ignore_nulls=True)

    last = place == count - 1
    return (
        table.sort("year", maintain_order=True)
        .with_columns(
            extended("references", place >= count - CITERS, "10.5555/hub"),
            extended("keywords", place % 2 == 0, "environment"),
            extended("authors", last, "; ".join(f"Member {number}" for number in range(LONG_LIST))),
        )
        .with_columns(extended("references", last, "; ".join(table["id"].sample(LONG_LIST, seed=1))))
    )


if __name__ == "__main__":
    with_hubs(pl.read_parquet(sys.argv[1])).write_parquet(sys.argv[2])
