"""The years of a backtest put together: means, margins over the best null, and the analyses of matches."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import polars as pl

from frontwatch.analytics.augur.evaluation import STRATEGIES
from frontwatch.analytics.augur.settings import EvaluationSettings
from frontwatch.analytics.augur.trial import Tables
from frontwatch.analytics.topic_corpus import Floats

_FORECASTER = ("method", "is_null")
_SKILL = {
    "method": str,
    "measure": str,
    "score": float,
    "best_null": str,
    "null_score": float,
    "skill": float,
    "low": float,
    "high": float,
    "years": int,
}


def measure_name(measure: str, threshold: float) -> str:
    """The column for precision or recall at a threshold, such as precision_15 for 0.15."""
    return f"{measure}_{threshold * 100:g}"


def scorecard(trials: Sequence[Tables], scoring: EvaluationSettings) -> Tables:
    """A backtest's tables, `summary` first. Undefined scores are null, and means leave them out."""

    def joined(name: str) -> pl.DataFrame:
        return pl.concat([trial[name] for trial in trials if name in trial], how="vertical_relaxed").fill_nan(
            None
        )

    tabled = joined("tabled")
    years = _with_precision_and_recall(joined("years"), tabled.filter(strategy=scoring.strategy))
    measures = [name for name in years.columns if name.startswith(("precision", "recall"))]
    measures += ["growth", "ancestor_match"]
    summary = years.group_by(_FORECASTER, maintain_order=True).agg(
        pl.mean("areas", "size", "past_papers"), *map(_mean, measures)
    )
    strategies = tabled.group_by(*_FORECASTER, "strategy", "threshold", maintain_order=True).agg(
        pl.mean("precision", "recall")
    )
    development = joined("development").group_by("method", "matched", "development").agg(pl.sum("areas"))
    ancestor_pace = (
        joined("ancestor_pace")
        .group_by("method", "matched")
        .agg(debutants=pl.len(), mean_pace=pl.mean("pace"), share_rising=(pl.col("pace") > 0).mean())
    )
    tables = {
        "summary": summary.sort("is_null", maintain_order=True),
        "skill": skill(years, measures),
        "years": years.select(pl.exclude(measures), *measures),
        "curves": joined("curves"),
        "strategies": strategies.with_columns(enhanced=pl.Series(STRATEGIES).gather(strategies["strategy"])),
        "areas": joined("areas").drop("is_null"),
        "development": development.sort("method", "matched", "development").with_columns(
            share=pl.col("areas") / pl.sum("areas").over("method", "matched")
        ),
        "ancestor_pace": ancestor_pace.sort("method", "matched"),
        "matches": joined("matches").drop("is_null"),
    }
    # Threads may add up a mean in any order.
    return {name: table.with_columns(pl.col(pl.Float64).round(10)) for name, table in tables.items()}


def skill(years: pl.DataFrame, measures: Sequence[str]) -> pl.DataFrame:
    """Each method's margin over the null that is best on each measure, with its 95% interval over the years.

    Growth is a ratio, so its margin is the difference of logarithms.
    """
    rows = []
    for measure in measures:
        scored = years.drop_nulls(measure).select(*_FORECASTER, "year", measure)
        nulls = scored.filter("is_null").group_by("method").agg(_mean(measure).round(10))
        if nulls.is_empty():
            continue
        best_null = nulls.sort(-pl.col(measure), "method")["method"][0]
        rival = scored.filter(method=best_null).select("year", null=measure)
        for (method,), own in scored.filter(is_null=False).group_by("method", maintain_order=True):
            paired = own.join(rival, on="year").sort("year")
            if paired.is_empty():
                continue
            scores = paired.select(measure, "null").to_numpy()
            margins = (np.log(scores) if measure == "growth" else scores) @ [1, -1]
            score, null_score = paired.select(_mean(measure), _mean(measure, "null")).row(0)
            rows.append(
                (method, measure, score, best_null, null_score, *mean_and_interval(margins), len(margins))
            )
    return pl.DataFrame(rows, _SKILL, orient="row").fill_nan(None)


def mean_and_interval(yearly: Floats) -> tuple[float, float, float]:
    """The mean of yearly values and its 95% t interval, widened as far as adjacent years move together."""
    from scipy.special import stdtrit

    mean, deviations = float(yearly.mean()), yearly - yearly.mean()
    if len(yearly) < 3:
        return mean, np.nan, np.nan
    persistence = max(0.0, deviations[1:] @ deviations[:-1] / ((deviations @ deviations) or 1))
    independent = max(2.0, len(yearly) * (1 - persistence) / (1 + persistence))
    reach = stdtrit(independent - 1, 0.975) * yearly.std(ddof=1) / np.sqrt(independent)
    return mean, mean - reach, mean + reach


def _mean(measure: str, column: str | None = None) -> pl.Expr:
    values = pl.col(column or measure)
    return values.log().mean().exp() if measure == "growth" else values.mean()


def _with_precision_and_recall(years: pl.DataFrame, tabled: pl.DataFrame) -> pl.DataFrame:
    for threshold in tabled["threshold"].unique().sort():
        named = {measure_name(measure, threshold): measure for measure in ("precision", "recall")}
        scores = tabled.filter(threshold=threshold).select("method", "year", **named)
        years = years.join(scores, on=["method", "year"], maintain_order="left")
    return years
