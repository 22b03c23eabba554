"""What an area shows for itself: its counts, papers, authors, fronts and related phrases."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from frontwatch.analytics.area_tables import stacked, yearly_papers
from frontwatch.analytics.forecast.phrases import Phrases
from frontwatch.analytics.forecast.window import steady_source
from frontwatch.analytics.rolling import Tables, periods
from frontwatch.kernels.arrays import Integers
from frontwatch.kernels.matrices import column_counts
from frontwatch.phrasing import counted
from frontwatch.text import mentions as use

_FIRST_PAPERS, _MOST_PAPERS, _MOST_AUTHORS, _MOST_FRONTS = 3, 10, 10, 5
_AREAS = {"id": str, "year": int, "rank": int, "name": str, "tier": str, "probability": float} | {
    "earlier_papers": int,
    "papers": int,
    "growth": float,
    "score": float,
    "first_year": int,
    **dict.fromkeys(("variants", "phrases", "reasons"), str),
}
_DETAILS: dict[str, dict[str, type]] = {
    "area_years": {"year": int, "papers": int, "share": float},
    "area_papers": {"rank": int, "paper_id": str, "why": str, "year": int, "citations": int}
    | {"title": str, "doi": str},
    "area_authors": {"rank": int, "author_id": str, "name": str, "papers": int}
    | {"paper_ids": str, "latest_title": str},
    "area_fronts": {"front_id": str, "papers": int},
    "area_phrases": {"phrase": str, "papers": int, "shared_papers": int},
    "area_topics": {"topic_id": str, "topic": str},
    "area_members": {"paper_id": str},
}


@dataclass(frozen=True, eq=False)
class Portrait:
    """One subject in the forecast of `year`. It and each `related` one are the variants of a phrase."""

    phrases: Phrases
    year: int
    variants: Sequence[int]
    related: Sequence[Sequence[int]] = ()
    judgement: dict[str, str | float] = field(default_factory=dict)  # tier, probability and score

    @cached_property
    def papers(self) -> Integers:
        return self.phrases.mentions.papers(self.variants)

    @cached_property
    def recent(self) -> Integers:
        return self.phrases.within(self.papers, *periods(self.year)[1])

    @cached_property
    def _six_years(self) -> Integers:
        return self.phrases.within(self.papers, periods(self.year)[0][0], self.year)

    def growth(self) -> float | None:
        """Its recent share of the text over its earlier one, in the parts of the records that compare."""
        corpus, mentions, spans = self.phrases.corpus, self.phrases.mentions, periods(self.year)[:2]
        source = steady_source(corpus, mentions, spans)
        papers = self.phrases.mentions.papers(self.variants, source)
        before, now = (
            len(self.phrases.within(papers, *span))
            / max(int(mentions.volumes(source, corpus.span(*span)).sum()), 1)
            for span in spans
        )
        return round(now / before, 4) if before else None

    def summary(self, names: dict[int, str]) -> dict[str, object]:
        corpus, leading = self.phrases.corpus, self.phrases.leading(self.variants, self.year)
        forms = [names[phrase] for phrase in self.variants]
        forms += [
            form for phrase in self.variants for form in self.phrases.other_forms(phrase, names[phrase])
        ]
        venues = corpus.papers["venue"].gather(self.recent).drop_nulls().str.to_lowercase().n_unique()
        authors = int(np.count_nonzero(column_counts(corpus.authors.tags[self.recent])))
        titles = np.intersect1d(self.recent, self.phrases.mentions.papers(self.variants, use.TITLE))
        reasons = [f"{len(titles):,} of its {counted(len(self.recent), 'recent paper')} have it in the title"]
        reasons += [f"they have {counted(authors, 'author')}"] * (authors > 0)
        reasons += [f"they appeared in {counted(venues, 'venue')}"] * (venues > 1)
        return self.judgement | {
            "year": self.year,
            "name": names[leading],
            "earlier_papers": len(self._six_years) - len(self.recent),
            "papers": len(self.recent),
            "growth": self.growth(),
            "first_year": corpus.years[self.papers[0]] if len(self.papers) else None,
            "variants": "; ".join(form for form in dict.fromkeys(forms) if form != names[leading]),
            "phrases": "; ".join(names[self.phrases.leading(each, self.year)] for each in self.related),
            "reasons": "; ".join(reasons),
        }

    def details(self, names: dict[int, str]) -> Tables:
        corpus, phrases = self.phrases.corpus, self.phrases
        others = [
            self.phrases.within(phrases.mentions.papers(each), *periods(self.year)[1])
            for each in self.related
        ]
        terms = phrases.mentions.terms.gather(
            [phrase for each in (self.variants, *self.related) for phrase in each]
        )
        fronts = corpus.papers.get_column("front_id", default=pl.repeat(None, len(corpus.years), eager=True))
        return {
            "area_years": yearly_papers(corpus, self.papers, corpus.last_year),
            "area_papers": self._reading(),
            "area_authors": self._authors(),
            "area_fronts": fronts.gather(self.recent)
            .cast(str)
            .drop_nulls()
            .rename("front_id")
            .value_counts(name="papers")
            .sort("papers", "front_id", descending=[True, False])
            .head(_MOST_FRONTS),
            "area_phrases": pl.DataFrame(
                {
                    "phrase": [names[phrases.leading(each, self.year)] for each in self.related],
                    "papers": list(map(len, others)),
                    "shared_papers": [len(np.intersect1d(each, self.recent)) for each in others],
                }
            ),
            "area_topics": phrases.topics(terms, self.year),
            "area_members": corpus.papers["id"].gather(self.papers).to_frame("paper_id"),
        }

    def _reading(self) -> pl.DataFrame:
        """Its first papers and its most cited. Those that only mention it in the abstract come last."""
        corpus = self.phrases.corpus
        papers = corpus.papers.select("id", "year", "title", "doi", "retracted", "times_cited")[self.papers]
        papers = papers.with_columns(
            citations=self.phrases.citations[self.papers],
            is_about=np.isin(
                self.papers, self.phrases.mentions.papers(self.variants, use.TITLE | use.KEYWORD)
            ),
        ).filter(~pl.col("retracted"))
        first = (
            papers.sort("year", ~pl.col("is_about"), "id")
            .head(_FIRST_PAPERS)
            .with_columns(why=pl.lit("first"))
        )
        is_cited = pl.max_horizontal("citations", "times_cited") > 0
        order = "is_about", "citations", "times_cited", "year", "id"
        cited = papers.join(first, on="id", how="anti").sort(order, descending=True, nulls_last=True)
        cited = cited.with_columns(
            why=pl.when(is_cited).then(pl.lit("most cited")).otherwise(pl.lit("newest"))
        )
        reading = pl.concat([cited.head(_MOST_PAPERS - first.height), first])
        return reading.rename({"id": "paper_id"}).with_row_index("rank", 1)

    def _authors(self) -> pl.DataFrame:
        """Those with most of its papers in the six years; of equals, those with fewer co-authors."""
        corpus = self.phrases.corpus
        papers = self._six_years[~corpus.papers["retracted"].gather(self._six_years).to_numpy()]
        bylines = corpus.authors.tags[papers]
        sizes = np.diff(bylines.indptr)
        rows = corpus.papers.select("id", "title")[np.repeat(papers, sizes)]
        leaders = (
            rows.with_columns(author=bylines.indices, part=1 / np.repeat(sizes, sizes))
            .group_by("author")
            .agg(
                pl.sum("part").round(9),
                papers=pl.len(),
                paper_ids=pl.col("id").str.join("; "),
                latest_title=pl.last("title"),
            )
            .sort("papers", "part", "author", descending=[True, True, False])
            .head(_MOST_AUTHORS)
        )
        ids, names = (each.gather(leaders["author"]) for each in (corpus.authors.ids, corpus.authors.names))
        return leaders.with_columns(author_id=ids, name=names).with_row_index("rank", 1)


def area_tables(portraits: Sequence[Portrait], phrases: Phrases, year: int, method: str) -> Tables:
    """`areas` and their details. An area's id follows its phrase."""
    groups = (group for each in portraits for group in (each.variants, *each.related))
    named = sorted({phrase for group in groups for phrase in group})
    names = dict(zip(named, phrases.spellings(named, [year] * len(named)), strict=True))
    ids = [
        f"{year}:{method}:{phrases.mentions.terms[each.variants[0]].replace(' ', '-')}" for each in portraits
    ]
    rows = [
        {"id": id, "rank": rank, **each.summary(names)}
        for rank, (id, each) in enumerate(zip(ids, portraits, strict=True), start=1)
    ]
    return {"areas": pl.DataFrame(rows, _AREAS)} | stacked(
        ids, [each.details(names) for each in portraits], _DETAILS
    )
