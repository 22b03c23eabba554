"""Finding terms in papers. Each term is sought by itself, so none takes a paper from another."""

from functools import partial

import polars as pl

from frontwatch.executor import in_batches
from frontwatch.text.normalise import BREAK
from frontwatch.text.search import Finder
from frontwatch.text.words import Words

# In order of precedence. A term's `reach` is the last of these in which it is sought.
ORIGIN = pl.Enum(["keyword", "title", "abstract"])
SEARCHED = ("keyword_words", "title_words", "abstract_words")
HITS = pl.Schema({"row": pl.UInt32(), "number": pl.UInt32(), "origin": ORIGIN})
_PAPERS_AT_ONCE = 10_000


def find(papers: pl.DataFrame, terms: pl.Series) -> pl.DataFrame:
    """Each `row` of the papers with the `number` of each term that it contains, and the first `origin`."""
    if papers.is_empty() or terms.is_empty():
        return pl.DataFrame(schema=HITS)
    rows = papers.select(SEARCHED).with_row_index("row")
    return pl.concat(in_batches(partial(_hits, Finder(terms)), rows, _PAPERS_AT_ONCE))


def _hits(finder: Finder, papers: pl.DataFrame) -> pl.DataFrame:
    hits = []
    for origin, column in zip(ORIGIN.categories, SEARCHED, strict=True):
        words = Words.of(papers[column])
        rows = papers["row"].to_numpy()[words.texts()]
        hits += [
            pl.select(row=rows[found.starts], number=found.terms, origin=pl.lit(origin, ORIGIN))
            for found in finder.search(words)
        ]
    return pl.concat(hits).cast(HITS).unique(["row", "number"], keep="first")


def sought_as(terms: pl.DataFrame) -> pl.Series:
    """What to `find` for each `term`. One whose `reach` is the keywords must be a whole keyword."""
    term = pl.col("term")
    whole = pl.when(pl.col("reach") == "keyword").then(f"{BREAK} " + term + f" {BREAK}").otherwise(term)
    return terms.select(term=whole).to_series()


def tags(ids: pl.Series, hits: pl.DataFrame, sought: pl.Series, terms: pl.DataFrame) -> pl.DataFrame:
    """`source` (the paper), `target` (the topic) and `origin`, from the hits of what was `sought`."""
    meanings = terms.with_columns(sought_as(terms)).join(
        sought.to_frame("term").with_row_index("number"), "term"
    )
    first = (
        hits.join(meanings.select("number", "topic", "reach"), on="number")
        .filter(pl.col("origin") <= pl.col("reach"))
        .group_by("row", "topic")
        .agg(pl.min("origin"))
        .sort("row", "topic")
    )
    return first.select(source=ids.gather(first["row"]), target="topic", origin=pl.col("origin").cast(str))
