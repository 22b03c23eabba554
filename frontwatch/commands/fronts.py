"""Research fronts: find them and write them back."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

import polars as pl

from frontwatch import progress
from frontwatch.analytics.corpus import Corpus
from frontwatch.analytics.fronts.analysis import FrontAnalysis, analyse
from frontwatch.analytics.fronts.detect import choose_windows
from frontwatch.analytics.fronts.settings import FrontSettings
from frontwatch.analytics.fronts.summary import summarise
from frontwatch.analytics.years import choose_period
from frontwatch.commands.keywords import with_keywords
from frontwatch.executor import open_executor
from frontwatch.result import Result
from frontwatch.steps import reuse, runs
from frontwatch.steps.corpus import CorpusReader
from frontwatch.steps.corrected import corrected_fronts
from frontwatch.steps.curation import corrections
from frontwatch.steps.kept_settings import hold_windows, remember
from frontwatch.steps.scoped_store import marked, with_own_ids
from frontwatch.steps.scopes import part_of
from frontwatch.steps.watch import follow_fronts
from frontwatch.store.base import Store
from frontwatch.store.changes import Replace
from frontwatch.store.schema.fronts import SIMILAR_TO

if TYPE_CHECKING:
    import pandas as pd

_RUN = "fronts"


@with_keywords(FrontSettings)
def find_fronts(store: Store, settings: FrontSettings) -> Result:
    """Cluster each window's papers into fronts, link them through time, and replace the graph's fronts.

    A front that is found again keeps its id.
    """
    with store.writing():
        reader = CorpusReader(store)
        result = save_fronts(reader, settings)
        remember(reader, settings)
    return result


def save_fronts(reader: CorpusReader, settings: FrontSettings) -> Result:
    if saved := reuse.unchanged(reader.store, "fronts", settings):
        return saved
    # A window that is too large is refused before any citation is read.
    period = choose_period(reader.read(), settings.last_year, settings.as_of)
    held, notes, placing = hold_windows(reader.store, _RUN, period, settings)
    choose_windows(period.corpus.papers_per_year, period.last_year, held)
    if settings.method == "paper":
        reader.read("keywords")
    reader.read("topics", "authors")
    corpus = reader.read("references") if settings.as_of is None else reader.as_cited_by(settings.as_of)
    analysis, result = _fronts(corpus, held)
    result = marked(reader.store, replace(result, notes=(*result.notes, *notes)))
    members = with_own_ids(reader.store, analysis.members)
    with progress.step("Saving fronts"):
        result, members, watched = follow_fronts(reader, _RUN, result, members, settings)
        result, written = corrected_fronts(
            reader, result, members.drop("retracted"), corrections(reader.store)
        )
        similar = Replace(SIMILAR_TO, pl.concat(map(analysis.similar, analysis.windows)))
        reader.store.commit(
            chain(
                placing,
                watched,
                written,
                [similar, reuse.basis(reader.store, "fronts", settings)],
                runs.record(reader.store, _RUN, result),
            )
        )
    return result


@with_keywords(FrontSettings)
def detect_fronts(table: pl.DataFrame | pd.DataFrame, settings: FrontSettings) -> Result:
    """The fronts of a plain table, with no store.

    The table needs `id`, `year`, and `references` or `keywords`, which are taken as written.
    Besides the usual tables, the result has `members`, with each paper's front.

    >>> from frontwatch import generate_corpus
    >>> result = detect_fronts(generate_corpus(1500).table)
    >>> result["windows"]["fronts"].tolist()
    [6, 6, 6, 6, 6]
    """
    analysis, result = _fronts(part_of(Corpus.from_table(table, "id"), settings), settings)
    return replace(result, tables={**result.tables, "members": analysis.members})


def _fronts(corpus: Corpus, settings: FrontSettings) -> tuple[FrontAnalysis, Result]:
    corpus, last_year, notes = choose_period(corpus, settings.last_year, settings.as_of)
    with open_executor(settings.scheduler) as executor:
        analysis = analyse(corpus, last_year, settings, executor)
    if earlier := analysis.windows[0].span.start:
        notes += (f"The {earlier:,} papers before {settings.from_year} count only as citers and references.",)
    return analysis, summarise(analysis.tables, last_year, settings, notes)
