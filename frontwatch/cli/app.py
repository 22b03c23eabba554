"""The list of commands."""

from importlib import import_module
from importlib.util import find_spec

import typer

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, add_completion=False)

for module, names in {
    "run": "demo run",
    "load": "load audit",
    "harvest": "harvest",
    "fronts": "fronts front windows",
    "forecast": "forecast",
    "backtest": "backtest dynamics",
    "report": "report export",
    "query": "query",
    "status": "status",
    "dump": "dump restore",
    "ontology": "app",
    "neo4j": "app",
}.items():
    if find_spec(f"frontwatch.cli.{module}"):
        for name in names.split():
            command = getattr(import_module(f"frontwatch.cli.{module}"), name, None)
            if name == "app":
                app.add_typer(command, name=module)
            elif command:
                app.command()(command)
