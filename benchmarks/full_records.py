"""Generate a corpus whose records are as heavy as real ones: abstracts of about 150 words, and addresses.

Usage: python -m benchmarks.full_records PAPERS FOLDER. The files go into FOLDER/papers, and 500 newer
papers into FOLDER/later.

The text is nonsense made of terms of one to three invented words, joined by English grammar. Words and terms
are both heavy-tailed, so the vocabulary keeps growing with the corpus, as that of real abstracts does.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl

from frontwatch import generate_corpus

LATER_PAPERS = 500
# Repeated draws count once, so this gives about ten citations a paper.
REFERENCES = 11
PAPERS_A_FILE = 100_000
WORDS, TERMS = 3_000_000, 6_000_000
TERMS_IN_ABSTRACT, TERMS_IN_TITLE = 52, 2
SYLLABLES = [
    first + vowel + last for first in "bcdfghklmnprstv" for vowel in "aeiou" for last in ("", "n", "r")
]
COUNTRIES = ("USA", "China", "England", "Germany", "Australia", "Brazil", "India", "Japan")
# Repeats make some commoner.
GLUE = (
    *[" of ", " of the ", " and ", " in ", ", ", " the ", ". The "] * 3,
    *(" in the ", " to ", " to the ", " is ", " with ", " for ", " that ", " from the ", " on ", " by a "),
    *(", and ", ". We ", ". This ", " as a ", " are ", " was ", " which ", " can be ", " between ", "-"),
)


def heavy_tailed(rng, choices, size, head, exponent):
    """Ranks by Zipf and Mandelbrot's law, whose chances fall as (rank + head) ** -exponent."""
    first, last = head ** (1 - exponent), (choices + head) ** (1 - exponent)
    ranks = (first + rng.random(size) * (last - first)) ** (1 / (1 - exponent)) - head
    return ranks.astype(np.int64).clip(0, choices - 1)


def invented_words(rng):
    syllables = pl.Series(SYLLABLES)
    lengths = rng.integers(2, 4, WORDS) + (np.arange(WORDS) > 20_000)
    parts = [
        syllables.gather(rng.integers(len(syllables), size=WORDS)).set(pl.Series(lengths <= at), "")
        for at in range(4)
    ]
    word, kind = pl.concat_str(parts), pl.lit(pl.Series(rng.random(WORDS)))
    written = (
        pl.when(kind < 0.01)
        .then(word.str.head(4).str.to_uppercase())
        .when(kind < 0.08)
        .then(word.str.to_titlecase())
        .when(kind < 0.25)
        .then(word + "s")
        .otherwise(word)
    )
    return pl.select(written).to_series()


def invented_terms(rng):
    words, lengths = invented_words(rng), rng.choice([1, 2, 3], TERMS, p=[0.5, 0.38, 0.12])
    parts = [
        words.gather(heavy_tailed(rng, WORDS, TERMS, 100, 1.25)).set(pl.Series(lengths <= at), None)
        for at in range(3)
    ]
    return pl.select(pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series()


def with_full_text(rng, papers, terms):
    """An abstract begins with its title's terms, and repeats one of them."""
    drawn = heavy_tailed(rng, TERMS, (papers.height, TERMS_IN_ABSTRACT), 30, 1.05)
    drawn[:, TERMS_IN_ABSTRACT // 2] = drawn[:, 0]
    glue = pl.Series(GLUE).gather(rng.integers(len(GLUE), size=drawn.size))
    text = (glue + terms.gather(drawn.ravel())).reshape(drawn.shape).arr.join("")
    first, second = (terms.gather(drawn[:, at]) for at in range(TERMS_IN_TITLE))
    return papers.with_columns(
        title=pl.format("{}: {} in {}", "title", first, second),
        abstract=pl.col("abstract").str.strip_suffix(".") + text + ".",
    )


def with_addresses(rng, papers, terms):
    """Each institution also as an address, with a department, a town, a postcode and a country."""
    places = papers.select("id", name=pl.col("institutions").str.split("; ")).explode("name")
    unit = heavy_tailed(rng, 200, places.height, 1, 1.5)
    town = pl.col("name").str.replace_all(r"University|Institute|Technology|Research|\bof\b| ", "")
    country = pl.lit(pl.Series(COUNTRIES)).gather(town.str.len_chars() % len(COUNTRIES))
    department = terms.gather(unit).str.to_titlecase()
    places = places.with_columns(
        address=pl.format(
            "Department of {}, {}, {} {}, {}", department, "name", town, pl.Series(10_000 + unit % 7), country
        )
    )
    listed = places.group_by("id", maintain_order=True).agg(addresses=pl.col("address").str.join("; "))
    return papers.drop("countries").hstack(listed.drop("id"))


def write(papers, folder):
    rng = np.random.default_rng(1)
    terms, table = invented_terms(rng), generate_corpus(papers + LATER_PAPERS, references=REFERENCES).table
    table = table.sample(fraction=1, shuffle=True, seed=1).sort("year", maintain_order=True)
    parts = {f"papers/{at:03}": part for at, part in enumerate(table.head(papers).iter_slices(PAPERS_A_FILE))}
    for name, part in (parts | {"later/000": table.tail(LATER_PAPERS)}).items():
        full = with_addresses(rng, with_full_text(rng, part, terms), terms)
        full.write_parquet(folder / f"{name}.parquet", mkdir=True)


if __name__ == "__main__":
    write(int(sys.argv[1]), Path(sys.argv[2]))
