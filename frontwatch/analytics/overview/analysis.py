"""The whole overview: the field, the leaders and main path of each front, and how a focus stands."""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy import sparse

from frontwatch.analytics.corpus import Corpus
from frontwatch.analytics.fronts.trends import RISING
from frontwatch.analytics.overview.indicators import fractions, indicators, measured_papers
from frontwatch.analytics.overview.leaders import Focus, Groups, leaders, standing
from frontwatch.analytics.overview.settings import OverviewSettings
from frontwatch.analytics.overview.span import span_of
from frontwatch.analytics.years import Period
from frontwatch.kernels.matrices import column_counts
from frontwatch.result import Result

_FRONT = pl.Schema({"id": str, "name": str, "start_year": int, "end_year": int, "state": str})
_AREA = pl.Schema({"id": str, "name": str})
_MEMBERS = pl.Schema({"area_id": str, "paper_id": str})
_NAMED_MEMBERS = 3


def groups_of(corpus: Corpus, fronts: Result | None, forecast: Result | None) -> dict[str, Groups]:
    """The fronts and the areas, where there are any. Areas rise, as do the newest new or growing fronts."""
    listed = (fronts.tables["fronts"] if fronts else _FRONT.to_frame()).select(*_FRONT)
    listed = listed.rename({"id": "front_id"}).with_columns(newest=pl.col("end_year") == pl.max("end_year"))
    listed = listed.with_columns(rising=pl.col("newest") & pl.col("state").is_in(RISING).fill_null(False))
    tables = forecast.tables if forecast else {}
    areas = tables.get("areas", _AREA.to_frame()).select(area_id="id", name="name", rising=True)
    members = tables.get("area_members", _MEMBERS.to_frame()).select(*_MEMBERS)
    return {
        "front": Groups.of(listed, corpus.papers.select("front_id", "id"), corpus),
        "area": Groups.of(areas, members, corpus),
    }


def analyse(period: Period, groups: dict[str, Groups], settings: OverviewSettings) -> Result:
    """All but the focus. Fronts and areas have years of their own, so the span does not cut them."""
    # A focus on a saved overview needs neither, and they load igraph and more of scipy.
    from frontwatch.analytics.overview.field import field_overview
    from frontwatch.analytics.overview.main_path import main_paths

    corpus, span = period.corpus, span_of(period.corpus, settings)
    papers = measured_papers(corpus, period.last_year)[span]
    field = field_overview(corpus.only(span), papers, period.last_year, replace(settings, focus=None))
    tables = {f"{name}_leaders": leaders(corpus, each) for name, each in groups.items()}
    return replace(
        field,
        tables={**field.tables, **tables, "main_paths": main_paths(corpus)},
        notes=(*period.notes, *field.notes),
    )


def with_focus(
    result: Result, period: Period, groups: dict[str, Groups], settings: OverviewSettings, focus: Focus
) -> Result:
    """An overview without a focus, and this one's tables."""
    corpus, span = period.corpus, span_of(period.corpus, settings)
    papers, own, terms = measured_papers(corpus, period.last_year), focus.papers(corpus), focus.terms(corpus)
    names = terms.names.gather(list(focus.numbers)).sort().to_list()
    others = len(names) - _NAMED_MEMBERS
    name = "; ".join(names[:_NAMED_MEMBERS]) + (f" and {others} more" if others > 0 else "")
    members, tags = list(focus.numbers), terms.of_papers(span).tags
    counts = column_counts(tags)
    summary = indicators(sparse.csr_array(own[span, None].astype(np.int32)), papers[span]).select(
        pl.lit(focus.kind).alias("kind"),
        pl.lit(name).alias("name"),
        pl.when(pl.col("papers") > 0).then(int((counts > counts[members].max()).sum()) + 1).alias("rank"),
        pl.all(),
        share=pl.col("papers") / (span.stop - span.start),
    )
    areas = groups["area"]
    in_areas = areas.papers[:, np.flatnonzero(own)].T.tocsr().sorted_indices()
    area_ids = areas.table["area_id"].to_numpy()
    tables = {
        "focus": summary.with_columns(
            pl.col("rank").cast(int), fractional=round(float(fractions(tags)[:, members].sum()), 6)
        ),
        **{f"focus_{kind}s": standing(corpus, each, focus) for kind, each in groups.items()},
        "focus_papers": papers.filter(own).with_columns(
            area_ids=pl.Series(
                [
                    "; ".join(area_ids[row]) or None
                    for row in np.split(in_areas.indices, in_areas.indptr[1:-1])
                ],
                dtype=pl.String,
            )
        ),
    }
    parameters = {"focus": list(settings.focus or ()), "focus_name": name}
    return replace(result, tables={**result.tables, **tables}, parameters={**result.parameters, **parameters})


def without_focus(result: Result) -> Result:
    tables = {name: table for name, table in result.tables.items() if not name.startswith("focus")}
    parameters = {name: value for name, value in result.parameters.items() if name != "focus_name"}
    return replace(result, tables=tables, parameters=parameters | {"focus": None})


def strengths_and_gaps(result: Result) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Among the newest fronts and the areas: where the focus leads or is strong, and rising ones it lacks."""
    fronts = result.tables["focus_fronts"].filter("newest").rename({"front_id": "id"})
    areas = result.tables["focus_areas"].rename({"area_id": "id"})
    both = pl.concat(
        [fronts.with_columns(kind=pl.lit("front")), areas.with_columns(kind=pl.lit("area"))],
        how="diagonal_relaxed",
    )
    strong = both.filter(pl.col("standing").is_in(["leads", "strong"]))
    return (
        strong.sort("standing", -pl.col("papers"), "id"),
        both.filter("rising", standing="lacks").sort(pl.col("papers") - pl.col("expected"), "id"),
    )
