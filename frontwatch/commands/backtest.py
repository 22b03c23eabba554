"""Forecast past years by any method, and score the lists beside their nulls on what followed."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

import numpy as np
import polars as pl

from frontwatch import progress
from frontwatch.analytics.augur.evaluation import measure_name
from frontwatch.analytics.augur.forecaster import AugurForecaster
from frontwatch.analytics.augur.gold import GoldStandard, start_year
from frontwatch.analytics.augur.scorecard import scorecard
from frontwatch.analytics.augur.settings import THESIS_METHODS, BacktestSettings
from frontwatch.analytics.augur.trial import Debuts
from frontwatch.analytics.counted_topics import CountedTopics
from frontwatch.analytics.forecast.forecaster import METHOD, PhraseForecaster
from frontwatch.analytics.forecast.phrases import Phrases
from frontwatch.analytics.forecast.settings import require_three_years
from frontwatch.analytics.rolling import Forecaster, Tables, evaluate
from frontwatch.analytics.years import choose_period
from frontwatch.commands.keywords import with_keywords
from frontwatch.errors import FrontwatchError, NotEnoughDataError
from frontwatch.executor import open_executor
from frontwatch.result import Result
from frontwatch.steps import reuse, runs
from frontwatch.steps.corpus import CorpusReader, Part
from frontwatch.steps.debuts import debut_changes
from frontwatch.steps.forecasts import PHRASE_PARTS, meanings
from frontwatch.store.base import Store

DEFAULT_YEARS = 11
_NAMED_ANCESTORS = 5
_AUGUR_PARTS: tuple[Part, ...] = ("topics", "coverage", "authors")
_VERDICTS = {"better": "beat", "worse": "lost to", "unproven": "cannot be told from"}


@with_keywords(BacktestSettings)
def backtest(store: Store, settings: BacktestSettings) -> Result:
    """Score `methods` and their nulls on each forecast year. The thesis's methods write debuts to the graph.

    The years default to the latest eleven whose outcomes are known.
    """
    asked = settings.methods or THESIS_METHODS
    own, published = [METHOD] * (METHOD in asked), [method for method in THESIS_METHODS if method in asked]
    parts = [*(_AUGUR_PARTS if published else ()), *(PHRASE_PARTS if own else ())]
    if own:
        require_three_years(settings.horizon)
    with store.writing(), open_executor(settings.scheduler) as executor:
        if saved := reuse.unchanged(store, "backtest", settings):
            return saved
        period = choose_period(CorpusReader(store).read(*parts), settings.last_year)
        last_year, notes = period.last_year, list(period.notes)
        forecasters: list[Forecaster] = []
        chosen: dict[str, object] = {"methods": own + published, "last_year": last_year}
        gold = None
        if published:
            topics = CountedTopics.of(period.corpus, settings.topics)
            gold, years, debuts = _debuts(topics, last_year, settings)
            forecasters.append(AugurForecaster(topics, published, settings, settings, debuts))
            notes += topics.notes(years[-1])
            chosen |= {
                "topics": topics.choice,
                "sources": {str(year): list(topics.sources(year)) for year in years},
            }
        else:
            years = _forecast_years(
                period.corpus.first_year, 2 * settings.horizon, settings.horizon, last_year, settings
            )
        if own:
            default = PhraseForecaster(
                Phrases.of(period.corpus.until(last_year), meanings(store)), settings.top
            )
            default.prepare([*filter(default.can_forecast, years)], executor)
            forecasters.insert(0, default)
        record = evaluate(
            forecasters, years, last_year, horizon=settings.horizon, top=settings.top, executor=executor
        )
        if record.years.is_empty():
            raise NotEnoughDataError(
                " ".join(record.failures[:1]) or "No year could be forecast. Load more papers."
            )
        tables = scorecard(record, settings.listed) | (_gold_tables(gold, last_year) if gold else {})
        result = Result(
            kind="backtest",
            headline=_headline(tables, years, settings),
            tables=tables,
            notes=(*notes, *record.failures, *_cautions(tables, years)),
            parameters=settings.parameters(from_year=years[0], to_year=years[-1], **chosen),
        )
        changes = [*(debut_changes(gold) if gold else ()), reuse.basis(store, "backtest", settings)]
        store.commit([*changes, *runs.record(store, "backtest", result)])
    return result


def _debuts(
    topics: CountedTopics, last_year: int, settings: BacktestSettings
) -> tuple[GoldStandard, range, dict[int, Debuts]]:
    """The gold standard, the years to forecast, and what followed each, through that year's sources."""
    seen_through = cache(partial(GoldStandard.of, topics, last_year, settings=settings))
    gold = seen_through(topics.sources(last_year))
    years = _forecast_years(start_year(gold.corpus), settings.warm_up, settings.lead, last_year, settings)
    with progress.step("Finding debutants and their ancestors"):
        debuts = {
            year: Debuts.after(seen_through(topics.sources(year)), year, settings.lead) for year in years
        }
    return gold, years, debuts


def _forecast_years(start: int, before: int, after: int, last_year: int, settings: BacktestSettings) -> range:
    """The years asked for, if each has `before` years of papers up to it and `after` more."""
    first, last, earliest, latest = (
        settings.from_year,
        settings.to_year,
        start + before - 1,
        last_year - after,
    )
    if earliest > latest:
        raise NotEnoughDataError(
            f"A backtest needs {before + after} years of papers with topics, up to the "
            f"last complete year ({last_year}), and this corpus has fewer. Load more years."
        )
    for option, year in (("--from", first), ("--to", last)):
        if year is not None and not earliest <= year <= latest:
            raise FrontwatchError(
                f"{option} {year} cannot be backtested: a year needs {before} years of topics "
                f"up to it and {after} complete years after it. Choose from {earliest} to {latest}."
            )
    if last is None:
        last = max(min(latest, last_year - settings.horizon), earliest if first is None else first)
    if first is None:
        first = max(earliest, last - DEFAULT_YEARS + 1)
    if first > last:
        raise FrontwatchError(f"--from {first} is after --to {last}. Swap them.")
    return range(first, last + 1)


def _headline(tables: Tables, years: range, settings: BacktestSettings) -> str:
    lead = tables["summary"].row(0, named=True)
    period = f"{years[0]}-{years[-1]}" if len(years) > 1 else str(years[0])
    threshold = settings.thresholds[0]
    labels = {
        measure_name("precision", threshold): f"precision at {threshold:g}",
        measure_name("recall", threshold): f"recall at {threshold:g}",
        "hits": "hits",
        "growth": "growth",
        "ancestor_match": "ancestor match",
    }
    margins = tables["skill"].filter(pl.col("measure").is_in(list(labels)), method=lead["method"])
    if not lead["areas"] or margins.is_empty():
        cause = "no outcome is known to score it on" if lead["areas"] else "it found no areas"
        return f"Backtest of {period}: {lead['method']} cannot be judged, since {cause}."
    verdicts: dict[str, list[str]] = {verdict: [] for verdict in _VERDICTS.values()}
    for row in margins.iter_rows(named=True):
        figures = f"{row['score']:.2f} against {row['null_score']:.2f}"
        verdicts[_VERDICTS[row["verdict"]]].append(f"{labels[row['measure']]} ({figures})")
    clauses = [f"{verdict} the best null on {', '.join(each)}" for verdict, each in verdicts.items() if each]
    return f"Backtest of {period}: {lead['method']} {'; it '.join(clauses)}."


def _cautions(tables: Tables, years: range) -> Iterator[str]:
    yield "Nulls use no foresight, so only a method's margin over the best of them is skill (--show skill)."
    if "debutants" not in tables:
        return
    barren = tables["years"].filter(debutants=0)["year"].unique().sort()
    if len(barren):
        yield (
            f"No topic made its debut after {len(barren)} of the {len(years)} years "
            f"({', '.join(map(str, barren))}), so those have no precision, recall or ancestor match."
        )


def _gold_tables(gold: GoldStandard, last_year: int) -> Tables:
    ids, names = gold.corpus.topics.ids, gold.corpus.topics.names
    topic, ancestor = gold.ancestors["topic"], gold.ancestors["ancestor"]
    ancestors = pl.DataFrame(
        {
            "topic_id": ids.gather(topic),
            "topic": names.gather(topic),
            "rank": gold.ancestors["rank"],
            "ancestor_id": ids.gather(ancestor),
            "ancestor": names.gather(ancestor),
            "distance": gold.ancestors["distance"],
        }
    )
    closest = ancestors.group_by("topic_id").agg(
        ancestors=pl.col("ancestor").sort_by("rank").head(_NAMED_ANCESTORS).str.join("; ")
    )
    debutants = pl.DataFrame(
        {
            "topic_id": ids.gather(gold.debutants),
            "topic": names.gather(gold.debutants),
            "hard_debut": gold.hard_debut[gold.debutants],
            "soft_debut": gold.soft_debut[gold.debutants],
            "papers": np.diff(gold.corpus.papers_of_topics.indptr)[gold.debutants],
            "incomplete": gold.soft_debut[gold.debutants] + gold.settings.first_years - 1 > last_year,
        }
    )
    return {
        "debutants": debutants.join(closest, on="topic_id", how="left").sort(
            -pl.col("soft_debut"), -pl.col("papers"), "topic_id"
        ),
        "ancestors": ancestors,
    }
