"""A generated corpus whose every text tries to be markup or a formula."""

import polars as pl

import frontwatch

MARKUP = "</script><img src=x onerror=alert(1)>"
TITLE_START = f'=1+1 "é" & {MARKUP} '
ODD_DOI = '10.1000/a"<b>#?'


def awkward_table(papers=1500):
    def marked(column):
        return pl.col(column).str.split("; ").list.eval(pl.element() + f" {MARKUP}").list.join("; ")

    return frontwatch.generate_corpus(papers, references=12).table.with_columns(
        title=TITLE_START + pl.col("title") + " " + pl.col("id"),
        doi=ODD_DOI + pl.col("id").str.to_lowercase(),
        venue=MARKUP + pl.col("venue"),
        authors=marked("authors"),
        keywords=marked("keywords"),
    )


def load_generated(store, papers=400):
    frontwatch.load(store, frontwatch.generate_corpus(papers, references=8).table)
    return store
