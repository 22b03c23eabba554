"""The main job: load, fronts, forecast, overview and report."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

import frontwatch
from frontwatch.analytics.forecast.settings import ForecastSettings
from frontwatch.analytics.fronts.settings import FrontSettings
from frontwatch.analytics.overview.settings import OverviewSettings
from frontwatch.analytics.settings import declared
from frontwatch.commands.changes import since_last_run
from frontwatch.commands.forecast import save_forecast
from frontwatch.commands.fronts import save_fronts
from frontwatch.commands.load import read_input
from frontwatch.commands.overview import check_focus, save_overview
from frontwatch.errors import FrontwatchError, NotEnoughDataError
from frontwatch.loaders.resolve.kinship import refuse_other_field
from frontwatch.result import Result
from frontwatch.steps import reuse
from frontwatch.steps.corpus import CorpusReader
from frontwatch.steps.debuts import default_debuts
from frontwatch.steps.kept_settings import COMMANDS, Analysis, as_options, recall, remember
from frontwatch.steps.scoped_store import scoped
from frontwatch.steps.scopes import scope_settings, within
from frontwatch.store.base import Store
from frontwatch.store.changes import Change

AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class RunResults:
    """The result of each step that ran, by its kind, and the reason for each that the corpus ruled out."""

    results: Mapping[str, Result]
    skipped: Mapping[str, str]
    # What it kept of earlier runs' settings.
    notes: tuple[str, ...] = ()

    def __getitem__(self, kind: str) -> Result:
        return self.results[kind]

    def findings(self) -> pl.DataFrame:
        """One table of all fronts and areas; its column `kind` tells them apart."""
        tables = [
            self[step].tables[table].select(pl.lit(kind).alias("kind"), pl.all())
            for step, table, kind in (("fronts", "fronts", "front"), ("forecast", "areas", "area"))
            if step in self.results
        ]
        return pl.concat(tables, how="diagonal_relaxed")

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        return notes + "".join(result._repr_html_() for result in self.results.values())


def run(
    store: Store,
    paths: AnyPath | Iterable[AnyPath],
    *,
    ontology: AnyPath | None = None,
    out: AnyPath = "frontwatch-out",
    title: str | None = None,
    focus: Sequence[str] | None = None,
    last_year: int | None = None,
    scheduler: str | None = None,
    encoding: str | None = None,
    mix_fields: bool = False,
    defaults: bool = False,
    **scope: Any,
) -> RunResults:
    """Load `paths`, run each analysis that the corpus supports, and write the report and tables to `out`.

    Files of another field than the store's are refused, unless `mix_fields` is set. The analyses keep
    the settings last used on this store, unless `defaults` is set. With a scope, such as
    `about="rock art"`, all is loaded and that part is analysed.
    """
    wanted = scope_settings(scope)
    if Path(out).is_file():
        raise FrontwatchError(f"{out} is a file. Give --out a folder for the report and its tables.")
    with store.writing():
        results = _load_inputs(store, paths, ontology, encoding, mix_fields)
        store = within(store, wanted)
        reader = CorpusReader(store)
        settings, notes = _settings(reader, defaults, last_year=last_year, scheduler=scheduler, focus=focus)
        try:
            with store.together():
                analysed, skipped = reuse.unchanged_run(store, settings) or _analyse(reader, *settings)
            if "fronts" in skipped and "forecast" in skipped:
                raise NotEnoughDataError(f"No fronts: {skipped['fronts']} No forecast: {skipped['forecast']}")
        except FrontwatchError as error:
            # A kept setting may be the cause.
            raise type(error)("\n".join([str(error), *notes])) from None
        remember(reader, *settings)
        del reader
        results |= analysed
        if compared := since_last_run(store):
            results["changes"] = compared
        results["report"] = frontwatch.write_report(store, out, title=title, backtest=False)
    return RunResults(results, skipped, notes)


def _settings(
    reader: CorpusReader, defaults: bool, **options: Any
) -> tuple[tuple[FrontSettings, ForecastSettings, OverviewSettings], tuple[str, ...]]:
    """Those of each analysis, and the notes that say what is kept from earlier runs. `options` prevail."""
    kept, notes = list[str](), list[str]()

    def settings(kind: type[Analysis]) -> Analysis:
        given = {
            name: value for name, value in options.items() if value is not None and name in declared(kind)
        }
        earlier, lapsed = (kind(), []) if defaults else recall(reader, kind, given)
        notes.extend(lapsed)
        if typed := as_options(earlier):
            kept.append(f"{COMMANDS[kind]} {typed}")
        return replace(earlier, **given)

    chosen = settings(FrontSettings), settings(ForecastSettings), settings(OverviewSettings)
    if kept:
        notes.append(
            f"Keeping the settings last used on this store: {'; '.join(kept)}. run --defaults drops them."
        )
    return chosen, tuple(dict.fromkeys(notes))


def _analyse(
    reader: CorpusReader, fronts: FrontSettings, forecast: ForecastSettings, overview: OverviewSettings
) -> reuse.Findings:
    if overview.focus:
        check_focus(reader, overview.focus)
    if forecast.method == "auto":
        other = replace(forecast, method="augur")
    else:
        other = ForecastSettings(last_year=forecast.last_year, scheduler=forecast.scheduler)
    analyses: dict[str, Callable[[], Result]] = {
        "fronts": lambda: save_fronts(reader, fronts),
        # The chosen method is saved last, so that its forecast is the latest one.
        other.method: lambda: save_forecast(reader, other, with_bursts=False),
        "forecast": lambda: save_forecast(reader, forecast),
        "overview": lambda: save_overview(reader, overview),
    }
    results, skipped = {}, {}
    for kind, analyse in analyses.items():
        try:
            results[kind] = analyse()
        except NotEnoughDataError as error:
            skipped[kind] = str(error)
    changes: list[Change] = [reuse.run_basis(reader.store, (fronts, forecast, overview), (results, skipped))]
    with suppress(NotEnoughDataError):
        if not scoped(reader.store):
            changes += default_debuts(reader, forecast.last_year)
    if results:
        reader.store.commit(changes)
    return results, skipped


def _load_inputs(
    store: Store,
    paths: AnyPath | Iterable[AnyPath],
    ontology: AnyPath | None,
    encoding: str | None,
    mix_fields: bool,
) -> dict[str, Result]:
    # All is read and checked before anything is written, so that bad input leaves the store as it was.
    readings = [read_input(paths, encoding)]
    if not mix_fields:
        refuse_other_field(store, readings[0].records)
    results = (
        {} if ontology is None else {"ontology": frontwatch.load_ontology(store, ontology, encoding=encoding)}
    )
    # The load frees the records as it goes, which a reference here would prevent.
    return results | {"load": frontwatch.load(store, readings.pop())}
