"""Giving papers their topics."""

from functools import cached_property

import polars as pl

from frontwatch.ontology.counts import NEVER
from frontwatch.ontology.matcher import Matcher
from frontwatch.ontology.normalise import normalise_keywords
from frontwatch.ontology.text import normalise_texts
from frontwatch.ontology.vocabulary import Vocabulary

MOST_FROM_AN_ABSTRACT = 12
TEXTS_AT_ONCE = 10_000


def tagged_year() -> pl.Expr:
    """The year whose vocabulary a paper is read with. An undated paper is read with all of it."""
    return pl.col("year").fill_null(NEVER - 1)


def lacks_keywords(papers: pl.DataFrame, telling: pl.Series | None = None) -> pl.Series:
    """Which papers have no keyword or, given the `telling` terms, none of those."""
    terms = keyword_terms(papers)
    rows = terms["row"] if telling is None else terms.filter(pl.col("term").is_in(telling.implode()))["row"]
    return pl.repeat(True, papers.height, eager=True).scatter(rows.unique(), False)


def keyword_terms(papers: pl.DataFrame) -> pl.DataFrame:
    """The `row` and `term` of each keyword."""
    given = papers.select("keywords").with_row_index("row").explode("keywords")
    return given.select("row", term=normalise_keywords(given["keywords"])).drop_nulls()


def with_words(papers: pl.DataFrame) -> pl.DataFrame:
    """Add `title_words` and `abstract_words`, the normalised `title` and `abstract`."""
    parts = [
        part.with_columns(
            title_words=normalise_texts(part["title"]), abstract_words=normalise_texts(part["abstract"])
        )
        for part in list(papers.iter_slices(TEXTS_AT_ONCE)) or [papers]
    ]
    return pl.concat(parts)


class Tagger:
    """Reads papers with one vocabulary."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._terms = vocabulary.terms
        self._sought = vocabulary.terms.filter(pl.min_horizontal("title", "abstract") < NEVER)

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self._sought["term"])

    def tag(self, papers: pl.DataFrame) -> pl.DataFrame:
        """`source` (the paper), `target` (the topic) and `origin`, given id, year, keywords and any words."""
        given = keyword_terms(papers).join(self._terms.drop_nulls("topic"), on="term")
        tags = [given.select("row", "topic", origin=pl.lit("keyword"))]
        texts = papers.with_row_index("paper").filter(pl.any_horizontal(pl.col("^.*_words$").is_not_null()))
        if not self._sought.is_empty():
            tags += map(self._from_text, texts.iter_slices(TEXTS_AT_ONCE))
        first = pl.concat(tags).unique(["row", "topic"], keep="first", maintain_order=True)
        return first.select(source=papers["id"].gather(first["row"]), target="topic", origin="origin")

    def _from_text(self, texts: pl.DataFrame) -> pl.DataFrame:
        title, abstract = (self._hits(texts, origin) for origin in ("title", "abstract"))
        from_title = _mentions(title, title)
        from_abstract = (
            _mentions(abstract, pl.concat([title, abstract]))
            .sort("mentions", "start", descending=[True, False])
            .filter(pl.int_range(pl.len()).over("row") < MOST_FROM_AN_ABSTRACT)
        )
        both = pl.concat(
            [
                from_title.with_columns(origin=pl.lit("title")),
                from_abstract.with_columns(origin=pl.lit("abstract")),
            ]
        )
        return both.select(texts["paper"].gather(both["row"]).alias("row"), "topic", "origin")

    def _hits(self, texts: pl.DataFrame, origin: str) -> pl.DataFrame:
        years = texts.select(tagged_year()).to_series().to_numpy()
        hits = self._matcher.find(texts[f"{origin}_words"], years, self._sought[origin].to_numpy())
        return hits.with_columns(topic=self._sought["topic"].gather(hits["term"]))


def _mentions(hits: pl.DataFrame, context: pl.DataFrame) -> pl.DataFrame:
    """The topics that won a hit, less terms that are part of a longer one elsewhere in the paper.

    After "naive Bayes classifiers", a bare "classifiers" is the same thing again.
    """
    parts = context.filter("inside").select("row", "term")
    whole = hits.filter("won").drop_nulls("topic").join(parts, on=["row", "term"], how="anti")
    return whole.group_by("row", "topic").agg(pl.min("start"), mentions=pl.len())
