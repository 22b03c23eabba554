"""The overview: who and what leads the field and each of its fronts and areas, and how a focus stands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

import polars as pl

from frontwatch import progress
from frontwatch.analytics.overview.analysis import analyse, groups_of, with_focus, without_focus
from frontwatch.analytics.overview.leaders import leaders
from frontwatch.analytics.overview.settings import OverviewSettings
from frontwatch.analytics.years import choose_period
from frontwatch.commands.keywords import with_keywords
from frontwatch.errors import FrontwatchError
from frontwatch.result import Result
from frontwatch.steps import reuse, runs
from frontwatch.steps.corpus import CorpusReader, Part
from frontwatch.steps.kept_settings import remember
from frontwatch.store.base import Store

_FOR_LEADERS: tuple[Part, ...] = ("authors", "institutions", "countries", "fronts", "citations")
_FOR_FIELD: tuple[Part, ...] = ("works", "funders", "keywords", "topics")


@with_keywords(OverviewSettings)
def overview(store: Store, settings: OverviewSettings) -> Result:
    """The field's output, its leading authors, venues, institutions, countries and funders, and more.

    It is saved for the report and the export, in place of the last one.
    """
    with store.writing():
        reader = CorpusReader(store)
        result = save_overview(reader, settings)
        remember(reader, settings)
    return result


def save_overview(reader: CorpusReader, settings: OverviewSettings) -> Result:
    store = reader.store
    saved = reuse.unchanged(store, "overview")
    if saved and _settings_of(saved) == settings:
        return saved
    result = _overview(reader, settings, saved)
    store.commit([reuse.basis(store, "overview", settings), *runs.record(store, "overview", result)])
    return result


def current_overview(store: Store, focus: Sequence[str] | None = None) -> Result | None:
    """The saved overview, made again if papers, fronts or areas are newer, or if it is given a `focus`.

    With none saved and no focus, there is none. Nothing is written.
    """
    saved = reuse.unchanged(store, "overview")
    if saved and focus is None:
        return saved
    last = saved or runs.latest_result(store, "overview")
    settings = _settings_of(last) if last else OverviewSettings()
    if focus is not None:
        return _overview(CorpusReader(store), replace(settings, focus=focus), saved)
    try:
        return last and _overview(CorpusReader(store), settings, None)
    except FrontwatchError as error:
        raise FrontwatchError(
            f"The last overview's settings no longer fit the papers. Run: frontwatch overview\n{error}"
        ) from error


def check_focus(reader: CorpusReader, focus: Sequence[str]) -> None:
    """Refuse a name that is unknown or ambiguous, before any analysis has taken its time."""
    from frontwatch.steps.names import find_focus

    find_focus(reader.read("authors", "institutions", "countries"), focus)


def front_portrait(store: Store, front: str) -> dict[str, pl.DataFrame]:
    """One front's `main_path` and `leaders`."""
    if saved := reuse.unchanged(store, "overview"):
        path, leading = saved.tables["main_paths"], saved.tables["front_leaders"]
    else:
        from frontwatch.analytics.overview.main_path import main_paths

        corpus = CorpusReader(store).read(*_FOR_LEADERS)
        corpus = corpus.only(corpus.papers["front_id"].eq(front).arg_true().to_numpy())
        path = main_paths(corpus)
        leading = leaders(corpus, groups_of(corpus, runs.latest_result(store, "fronts"), None)["front"])
    return {"main_path": path.filter(front_id=front), "leaders": leading.filter(front_id=front)}


def _overview(reader: CorpusReader, settings: OverviewSettings, saved: Result | None) -> Result:
    """Of a `saved` one that is still true, only what the settings change is made again."""
    fronts, forecast = (runs.latest_result(reader.store, kind) for kind in ("fronts", "forecast"))
    is_same = saved and replace(_settings_of(saved), focus=settings.focus) == settings
    period = choose_period(reader.read(*(() if is_same else _FOR_FIELD), *_FOR_LEADERS), settings.last_year)
    focus = None
    if settings.focus:
        from frontwatch.steps.names import find_focus

        focus = find_focus(period.corpus, settings.focus)
    groups = groups_of(period.corpus, fronts, forecast)
    if saved and is_same:
        result = without_focus(saved)
    else:
        with progress.step("Making the overview"):
            result = analyse(period, groups, settings)
        result = replace(result, notes=(*result.notes, *_notes(fronts, forecast)))
    return with_focus(result, period, groups, settings, focus) if focus else result


def _notes(fronts: Result | None, forecast: Result | None) -> list[str]:
    return [
        f"Papers have changed since the {what} were found. Run: frontwatch {result.kind}"
        for what, result in (("fronts", fronts), ("areas", forecast))
        if result and result.outdated
    ]


def _settings_of(result: Result) -> OverviewSettings:
    asked: dict[str, Any] = {each.name: result.parameters.get(each.name) for each in fields(OverviewSettings)}
    return OverviewSettings(**asked | {"last_year": result.parameters["last_year_given"]})
