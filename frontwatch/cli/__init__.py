"""The command line: a thin skin on the Python API."""

import gc
import io
import os
import sys

from frontwatch import progress
from frontwatch.cli.output import say
from frontwatch.errors import FrontwatchError

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    """Run a command. A user's mistake ends in one message, not a traceback."""
    # Imports make many objects that live to the end; collecting among them is a tenth of a short command.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Years and windows have a thread each already, and the matrices are too small to share out further.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Polars gives freed memory back at once, and fetching it again costs a load a seventh of its time.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:2000,narenas:1")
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
    finally:
        gc.freeze()
