"""The command line: a thin skin on the Python API."""

import io
import sys

from frontwatch import progress
from frontwatch.cli.output import say
from frontwatch.errors import FrontwatchError


def main() -> None:
    """Run a command. A user's mistake ends in one message, not a traceback."""
    from frontwatch.cli.app import app

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write pipes in a code page that lacks most authors' names.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        with progress.shown():
            app(prog_name="frontwatch")
    except (FrontwatchError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        say("Error: out of memory. Close other programs, or analyse fewer papers.")
        sys.exit(1)
