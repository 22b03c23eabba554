"""What the report shows of a forecast's track record and of a backtest."""

import polars as pl

from frontwatch.report.rows import MOST_YEARS, Row, grouped, rows
from frontwatch.result import Result


def track_section(forecast: Result) -> Row:
    """Each task's margin over its best null, the yearly scores behind it, and how the stated chances held."""
    yearly = forecast.tables["track_years"].rename({"forecaster": "method"})
    record = margins(forecast.tables["track_record"])
    for row in record:
        own = yearly.filter(task=row["task"], measure=row["measure"])
        row["series"] = _series(own, "year", "score")
    return {
        "record": record,
        "calibration": grouped(rows(forecast.tables["calibration"].drop_nulls()), "task"),
    }


def backtest_section(backtest: Result) -> Row:
    """Precision and recall over the similarity threshold, as means over the years, and the table of means."""
    means = backtest.tables["curves"].sort("is_null", "year", maintain_order=True).fill_nan(None)
    means = means.group_by("method", "is_null", "threshold", maintain_order=True).agg(
        pl.mean("precision", "recall")
    )
    # Far along the curves nothing matches any more.
    reach = pl.col("threshold").filter(pl.max_horizontal("precision", "recall") > 0).max()
    means = means.filter(pl.col("threshold") <= (reach + 0.05).clip(lower_bound=0.3).fill_null(0.3))
    return {
        "curves": {measure: _series(means, "threshold", measure) for measure in ("precision", "recall")},
        "summary": rows(backtest.tables["summary"]),
    }


def margins(table: pl.DataFrame) -> list[Row]:
    """Rows with a `verdict` on whether the interval from `low` to `high` leaves out zero."""
    verdict = (
        pl.when(pl.col("low").is_null() | pl.col("low").is_nan())
        .then(pl.lit("Too few years"))
        .when(pl.col("low") > 0)
        .then(pl.lit("Better"))
        .when(pl.col("high") < 0)
        .then(pl.lit("Worse"))
        .otherwise(pl.lit("Not proven"))
    )
    return rows(table.with_columns(verdict=verdict))


def _series(table: pl.DataFrame, x: str, y: str) -> list[Row]:
    known = table.filter(pl.col(y).is_finite()).with_columns(pl.col(y).round(4))
    return [
        {
            "name": method,
            "is_null": is_null,
            "points": points.sort(x).select(x, y).tail(2 * MOST_YEARS).rows(),
        }
        for (method, is_null), points in known.group_by("method", "is_null", maintain_order=True)
    ]
