"""Saved results that would come out the same again, since nothing that they rest on has changed."""

import json
from collections.abc import Iterable
from datetime import date

import polars as pl

from frontwatch import __version__
from frontwatch.analytics.settings import Settings
from frontwatch.cypher import statement
from frontwatch.result import Result
from frontwatch.steps import runs
from frontwatch.steps.scoped_store import scope_name
from frontwatch.store.base import Store
from frontwatch.store.changes import Keep
from frontwatch.store.schema.forecasts import AREA
from frontwatch.store.schema.fronts import FRONT

# The result of each analysis, and the reason for each that the corpus ruled out.
Findings = tuple[dict[str, Result], dict[str, str]]

_PREFIX = "basis/"
# The other analyses that one reads, or that write over some of its properties.
_AFFECTED_BY = {
    "fronts": (),
    "forecast": ("fronts",),
    "backtest": ("forecast",),
    "overview": ("fronts", "forecast"),
}
_NODES = {"fronts": (FRONT, "fronts"), "forecast": (AREA, "areas")}


def basis(store: Store, kind: str, settings: Settings) -> Keep:
    """What goes into the commit that saves a result, so that it can be found again."""
    return Keep(_PREFIX + kind, pl.DataFrame({"state": [_state(store)], "settings": [_text([settings])]}))


def unchanged(store: Store, kind: str, settings: Settings | None = None) -> Result | None:
    """The newest result of this kind, unless what it rests on has changed, or it had other `settings`."""
    kept = store.kept(_PREFIX + kind)
    if kept is None or (settings and kept["settings"][0] != _text([settings])):
        return None
    relevant = [
        run
        for run in runs.every_run(store).to_dicts()
        if run["kind"] not in runs.ANALYSES
        or (run["scope"] == scope_name(store) and run["kind"] in (kind, *_AFFECTED_BY[kind]))
    ]
    if not relevant or (relevant[-1]["kind"], relevant[-1]["status"]) != (kind, "complete"):
        return None
    saved = runs.latest_result(store, kind) if kept["state"][0] == _state(store) else None
    return saved if saved and _is_in_graph(store, saved) else None


def run_basis(store: Store, settings: Iterable[Settings], findings: Findings) -> Keep:
    """The same for all that `run` found. Each result must have been saved, in this order."""
    results, skipped = findings
    row = {
        "state": _state(store, _runs(store)),
        "settings": _text(settings),
        "steps": json.dumps(list(results)),
        "skipped": json.dumps(skipped),
    }
    return Keep(f"{_PREFIX}run", pl.DataFrame([row]))


def unchanged_run(store: Store, settings: Iterable[Settings]) -> Findings | None:
    """The last run's findings, if they were made with these settings and no command has written since."""
    kept = store.kept(f"{_PREFIX}run")
    if kept is None or kept["state", "settings"].row(0) != (_state(store, _runs(store)), _text(settings)):
        return None
    steps = json.loads(kept["steps"][0])
    newest_first = dict(zip(reversed(steps), runs.saved_results(store), strict=False))
    if not all(_is_in_graph(store, result) for result in newest_first.values()):
        return None
    return {step: newest_first[step] for step in steps}, json.loads(kept["skipped"][0])


def _text(settings: Iterable[Settings]) -> str:
    return json.dumps([each.parameters() for each in settings])


def _state(store: Store, *more: object) -> str:
    """What can change with no command: the product, the calendar, and in Neo4j the graph itself."""
    census = sorted(store.read(statement("extract/census")).rows()) if store.shows_additions else []
    return json.dumps([__version__, date.today().year, census, *more])


def _runs(store: Store) -> list[tuple[object, ...]]:
    return runs.every_run(store).select("id", "sequence", "status").rows()


def _is_in_graph(store: Store, result: Result) -> bool:
    """In Neo4j a user may have deleted some of its nodes, which a new analysis puts back."""
    if not store.shows_additions or result.kind not in _NODES:
        return True
    node, table = _NODES[result.kind]
    return set(result.tables[table]["id"]) <= set(
        store.read(f"MATCH (n:{node.name}) RETURN n.id AS id")["id"]
    )
