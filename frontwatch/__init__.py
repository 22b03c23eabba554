"""Research fronts and backtested forecasts of emerging topics.

Open a store, then hand it to one function for each command. Each returns a `Result` of pandas tables.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from frontwatch.analytics.forecast.summary import forecast_table as forecast_table
    from frontwatch.analytics.fronts.analysis import detect_fronts as detect_fronts
    from frontwatch.errors import FrontwatchError as FrontwatchError
    from frontwatch.errors import NotEnoughDataError as NotEnoughDataError
    from frontwatch.generate import generate_corpus as generate_corpus
    from frontwatch.jobs.audit import audit as audit
    from frontwatch.jobs.backtest import backtest as backtest
    from frontwatch.jobs.demo import demo as demo
    from frontwatch.jobs.dump import dump as dump
    from frontwatch.jobs.dump import restore as restore
    from frontwatch.jobs.dynamics import dynamics as dynamics
    from frontwatch.jobs.export import export as export
    from frontwatch.jobs.forecast import forecast as forecast
    from frontwatch.jobs.fronts import find_fronts as find_fronts
    from frontwatch.jobs.fronts_history import front_history as front_history
    from frontwatch.jobs.harvest import count_works as count_works
    from frontwatch.jobs.harvest import harvest as harvest
    from frontwatch.jobs.load import load as load
    from frontwatch.jobs.networks import window_network as window_network
    from frontwatch.jobs.networks import year_network as year_network
    from frontwatch.jobs.ontology import fetch_cso as fetch_cso
    from frontwatch.jobs.ontology import load_ontology as load_ontology
    from frontwatch.jobs.ontology import load_thesaurus as load_thesaurus
    from frontwatch.jobs.ontology import remove_ontology as remove_ontology
    from frontwatch.jobs.query import query as query
    from frontwatch.jobs.report import write_report as write_report
    from frontwatch.jobs.run import run as run
    from frontwatch.jobs.runs import latest_result as latest_result
    from frontwatch.jobs.status import status as status
    from frontwatch.jobs.windows import compare_windows as compare_windows
    from frontwatch.result import Result as Result
    from frontwatch.store import open_store as open_store
    from frontwatch.store.base import Store as Store

# Imported on first use, so that a command pays only for the libraries it needs.
_EXPORTS = {
    "analytics.forecast.summary": ("forecast_table",),
    "analytics.fronts.analysis": ("detect_fronts",),
    "errors": ("FrontwatchError", "NotEnoughDataError"),
    "generate": ("generate_corpus",),
    "jobs.audit": ("audit",),
    "jobs.backtest": ("backtest",),
    "jobs.demo": ("demo",),
    "jobs.dump": ("dump", "restore"),
    "jobs.dynamics": ("dynamics",),
    "jobs.export": ("export",),
    "jobs.forecast": ("forecast",),
    "jobs.fronts": ("find_fronts",),
    "jobs.fronts_history": ("front_history",),
    "jobs.harvest": ("count_works", "harvest"),
    "jobs.load": ("load",),
    "jobs.networks": ("window_network", "year_network"),
    "jobs.ontology": ("fetch_cso", "load_ontology", "load_thesaurus", "remove_ontology"),
    "jobs.query": ("query",),
    "jobs.report": ("write_report",),
    "jobs.run": ("run",),
    "jobs.runs": ("latest_result",),
    "jobs.status": ("status",),
    "jobs.windows": ("compare_windows",),
    "result": ("Result",),
    "store": ("open_store",),
    "store.base": ("Store",),
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'frontwatch' has no attribute {name!r}")
        return getattr(import_module(f"frontwatch.{_MODULES[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]
