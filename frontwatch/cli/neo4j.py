"""The `neo4j` commands."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from frontwatch.cli.options import Format, OutputFormat
from frontwatch.cli.output import say, show_table

if TYPE_CHECKING:
    from frontwatch.store.server import Running, Server

app = typer.Typer(no_args_is_help=True, help="Run a Neo4j server on this machine, without Docker.")


@app.command()
def start(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, show_default="7687 if free", help="The Bolt port.")
    ] = None,
    http_port: Annotated[
        int | None, typer.Option(min=0, max=65535, show_default="7474 if free", help="Browser's port.")
    ] = None,
    memory: Annotated[
        float | None,
        typer.Option(
            min=1, metavar="GB", show_default="a third of the machine's, up to 8", help="Memory to use."
        ),
    ] = None,
    output_format: Format = OutputFormat.TABLE,
) -> None:
    """Start the server and print its addresses. The first start downloads Neo4j."""
    server = _server()
    if server.running():
        say("Neo4j was already running. Stop it first to change its ports or memory.")
    _describe(server, server.start(port=port, http_port=http_port, memory=memory), output_format)


@app.command()
def stop() -> None:
    """Stop the server. Its data stays."""
    say("Neo4j has stopped." if _server().stop() else "Neo4j was not running.", result=True)


@app.command()
def status(output_format: Format = OutputFormat.TABLE) -> None:
    """Say whether the server runs, and where."""
    server = _server()
    _describe(server, server.running(), output_format)


def _server() -> Server:
    from frontwatch.store.server import Server

    return Server()


def _describe(server: Server, running: Running | None, output_format: OutputFormat) -> None:
    if output_format is not OutputFormat.TABLE:
        import polars as pl

        row = {
            "running": running is not None,
            "address": running and running.address,
            "browser": running and running.browser,
            "password_file": str(server.password_file),
            "home": str(server.home),
        }
        show_table(pl.DataFrame([row]), output_format)
    elif running is None:
        say("Neo4j is not running. Start it with: frontwatch neo4j start", result=True)
    else:
        say(
            f"Neo4j is running at {running.address}\n"
            f"Browser:  {running.browser or 'not available, since its download failed'}\n"
            f"Log in:   user neo4j, with the password in {server.password_file}\n"
            f"Use it:   add --db {running.address} to any command; Frontwatch finds the password itself",
            result=True,
        )
