"""Filling an output folder: no half-written file, none left from an earlier run, none of the user's lost."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from frontwatch.errors import FrontwatchError


@contextmanager
def replacing(out: Path, command: str) -> Iterator[Path]:
    """Yield an empty folder. What is written there then replaces `command`'s earlier files in `out`."""
    prefix = f".frontwatch-{command}-partial-"
    stage = out / f"{prefix}{os.getpid()}"
    try:
        for abandoned in out.glob(f"{prefix}*"):
            shutil.rmtree(abandoned)
        stage.mkdir(parents=True)
        yield stage
        _move_into_place(stage, out, command)
    except OSError as error:
        raise FrontwatchError(
            f"Cannot write to {out}: {error.strerror or error}. "
            "Make room, close any of its files that are open elsewhere, or choose another folder with --out."
        ) from error
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _move_into_place(stage: Path, out: Path, command: str) -> None:
    new = {path.relative_to(stage).as_posix() for path in stage.rglob("*") if path.is_file()}
    listing = out / f".frontwatch-{command}.txt"
    ours = {name for each in out.glob(".frontwatch-*.txt") for name in _listed(each)}
    for name in sorted(new - ours):
        if (out / name).exists():
            raise FrontwatchError(
                f"{out / name} exists, and Frontwatch has no record of writing it. "
                "Move it, or choose another folder with --out."
            )
    old = _listed(listing) if listing.exists() else set()
    # Listed before they are moved, so that the run after a killed one knows the files for its own.
    _write_listing(old | new, listing, stage)
    for name in old - new:
        (out / name).unlink(missing_ok=True)
    for name in sorted(new):
        (out / name).parent.mkdir(exist_ok=True)
        (stage / name).replace(out / name)
    _write_listing(new, listing, stage)


def _listed(listing: Path) -> set[str]:
    """The files that a listing names. It may come from anyone, so names outside its folder do not count."""
    folder = listing.parent.resolve()
    names = listing.read_text(encoding="utf-8").splitlines()
    return {name for name in names if folder in (folder / name).resolve().parents}


def _write_listing(names: set[str], listing: Path, stage: Path) -> None:
    draft = stage / listing.name
    draft.write_text("".join(f"{name}\n" for name in sorted(names)), encoding="utf-8")
    draft.replace(listing)
