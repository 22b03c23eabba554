"""The live file: read-only to everyone, and replaced in one rename."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any

from frontwatch import progress
from frontwatch.errors import FrontwatchError
from frontwatch.store import base, patterns
from frontwatch.store.changes import Change
from frontwatch.store.embedded.engine import Engine, declarations, pack_table
from frontwatch.store.files import flush_to_disk
from frontwatch.store.manifest import ADDITIONS, Manifest
from frontwatch.store.schema import FORMAT_VERSION
from frontwatch.store.schema.shape import Link, Node

if TYPE_CHECKING:
    import polars as pl

_MAGIC = b"LBUG"
_DECLARED = frozenset(declarations())
# What the engine and the system say of a full disk, a quota or a limit on file size.
_NO_ROOM = ("No space left", "not enough space", "Disk quota", "File too large", "Cannot write to file")
_NO_ADDRESSES = ("Mmap for size", "No more frame groups")


class EmbeddedStore(base.Store):
    """A store in one file. Beside it lie `.lock`, and during a commit a `.draft` folder."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._shown = str(path)
        # The rename must replace a link's target, not the link.
        self._path = path.expanduser().resolve()
        self._draft = Path(f"{self._path}.draft", "graph")
        # What this object reads: the live file, or within `together` the draft.
        self._file, self._is_gathering = self._path, False
        self._mutex = RLock()
        self._readers = 0
        self._engine: Engine | None = None
        self._opened: tuple[int, ...] | None = None
        self._current, self._format = Manifest(), FORMAT_VERSION

    @property
    def location(self) -> str:
        return self._shown

    def format_version(self) -> int:
        with self._mutex:
            if not self._readers:
                self._open()
            return self._format

    @contextmanager
    def _reading(self) -> Iterator[None]:
        # An open file stays readable after another has been renamed over it.
        with self._mutex:
            self._reader()
            self._readers += 1
        try:
            yield
        finally:
            with self._mutex:
                self._readers -= 1
                self._shed_cache()

    def scan(self, shape: Node | Link) -> Iterator[pl.DataFrame]:
        yield self.read(f"MATCH {patterns.pattern(shape)} RETURN {patterns.every_column(shape)}")

    def additions(self) -> pl.DataFrame | None:
        return self.kept(ADDITIONS)

    def close(self) -> None:
        with self._mutex:
            if self._engine is not None:
                self._engine.close()
                self._engine = None

    def _manifest(self) -> Manifest:
        with self._mutex:
            self._reader()
            return self._current

    def _read(self, cypher: str, parameters: dict[str, Any]) -> pl.DataFrame:
        with self._querying() as engine:
            return engine.table(cypher, parameters)

    def _read_plain(self, cypher: str, parameters: dict[str, Any]) -> tuple[list[str], list[list[Any]]]:
        with self._querying() as engine:
            return engine.plain(cypher, parameters)

    def _read_chunks(self, pack: str, numbers: range) -> list[bytes]:
        with self._querying() as engine:
            rows = engine.rows(
                f"MATCH (c:{pack_table(pack)}) WHERE c.chunk >= {numbers.start} AND c.chunk < {numbers.stop} "
                "RETURN c.chunk, c.bytes"
            )
        return [chunk for _, chunk in sorted(rows)]

    @contextmanager
    def _querying(self) -> Iterator[Engine]:
        with self._mutex:
            engine = self._reader()
            try:
                yield engine
            except RuntimeError as error:
                raise FrontwatchError(f"The query failed on {self.location}: {_cause(error)}") from error
            self._shed_cache()

    def _shed_cache(self) -> None:
        """Leave the memory to the analysis that follows a large read. The system still caches the file."""
        if self._engine is not None and not self._readers and self._engine.is_swollen():
            self.close()

    def _reader(self) -> Engine:
        """The newest state of the store, or inside `reading` the one that it began with."""
        if self._engine is not None and self._readers:
            return self._engine
        if self._lacks_declarations():
            with self.writing():
                pass
        return self._open()

    def _lacks_declarations(self) -> bool:
        """Whether an earlier release wrote it, so that today's queries name tables or columns it lacks."""
        with self._mutex:
            self._open()
            return self._opened is not None and not _DECLARED.issubset(self._current.declared)

    def _open(self) -> Engine:
        identity = _identity(self._file)
        if self._engine is not None and identity == self._opened:
            return self._engine
        self.close()
        if identity is None:
            engine, self._current, self._format = self._open_empty(), Manifest(), FORMAT_VERSION
        else:
            engine, self._current, self._format = self._open_file()
        self._engine, self._opened = engine, identity
        return engine

    def _open_empty(self) -> Engine:
        try:
            engine = Engine(None)
            engine.declare(Manifest())
        except RuntimeError as error:
            raise FrontwatchError(f"{self.location} cannot be opened: {_cause(error)}") from error
        return engine

    def _open_file(self) -> tuple[Engine, Manifest, int]:
        not_a_store = FrontwatchError(
            f"{self.location} is not a Frontwatch store, and was left untouched. "
            "Give --db the path of a store, or a new file name."
        )
        if not self._file.is_file():
            raise not_a_store
        with self._file.open("rb") as file:
            if file.read(len(_MAGIC)) != _MAGIC:
                raise not_a_store
        try:
            engine = Engine(self._file, read_only=True)
            try:
                return engine, *engine.manifest(self.location)
            except BaseException:
                engine.close()
                raise
        except (RuntimeError, IndexError, MemoryError) as error:
            if "FrontwatchStore does not exist" in str(error):
                raise not_a_store from None
            raise FrontwatchError(
                f"{self.location} cannot be opened, and was left untouched: {_cause(error)} "
                "If a newer Frontwatch wrote it, upgrade; if another program has it open, close that; "
                "if it is damaged, restore a dump or load the files into a new store."
            ) from error

    @contextmanager
    def _writer_lock(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        with self._mutex:
            # What is not ours is refused before a lock file appears beside it.
            self._open()
        lock = FileLock(f"{self._path}.lock")
        try:
            lock.acquire(timeout=base.PATIENCE_SECONDS)
        except Timeout:
            raise base.busy(self.location) from None
        except OSError as error:
            raise self._not_written(error) from error
        try:
            if self._lacks_declarations():
                self._commit(iter([]), self._format)
            yield
        finally:
            lock.release()

    @contextmanager
    def together(self) -> Iterator[None]:
        with self.writing():
            self._is_gathering = True
            try:
                yield
            finally:
                self._is_gathering = False
                if self._file == self._draft:
                    with self._discarding_draft():
                        self._publish()

    def _commit(self, changes: Iterator[Change], version: int = FORMAT_VERSION) -> None:
        from frontwatch.store.embedded.draft import Draft

        if self._is_gathering:
            # They may read the draft, which is about to be written.
            changes = iter(list(changes))
        with self._mutex:
            self._open()
            before, exists = self._current, self._opened is not None
            # Frees the reader's cache for the writer's.
            self.close()
        if exists and not os.access(self._file, os.W_OK):
            raise FrontwatchError(f"{self.location} is read-only. Allow writing to it, or work on a copy.")
        with self._discarding_draft():
            if self._file != self._draft:
                # A killed writer may have left its own.
                shutil.rmtree(self._draft.parent, ignore_errors=True)
                self._draft.parent.mkdir(mode=0o700)
                if exists:
                    shutil.copy(self._path, self._draft)
            self._file = self._path
            with progress.step("Saving"), closing(Engine(self._draft)) as engine:
                Draft(engine, self._draft.parent).write(before, changes, version)
            if self._is_gathering:
                self._file = self._draft
            else:
                self._publish()

    @contextmanager
    def _discarding_draft(self) -> Iterator[None]:
        """Delete the draft after this block, unless it has become the file that is read."""
        try:
            yield
        except (RuntimeError, OSError) as error:
            raise self._not_written(error) from error
        finally:
            if self._file != self._draft:
                shutil.rmtree(self._draft.parent, ignore_errors=True)

    def _publish(self) -> None:
        self._file = self._path
        flush_to_disk(self._draft)
        deadline = time.monotonic() + base.PATIENCE_SECONDS
        with self._mutex:
            self.close()
            while True:
                try:
                    self._draft.replace(self._path)
                    break
                except PermissionError:
                    # Windows will not replace a file while a reader or a virus scanner has it open.
                    if time.monotonic() > deadline:
                        raise
                    time.sleep(0.1)
        flush_to_disk(self._path.parent)

    def _not_written(self, error: Exception) -> FrontwatchError:
        cause = _cause(error)
        if any(sign in cause for sign in _NO_ROOM):
            cause = "the disk is full. A write needs room for a second copy of the store; free some."
        return FrontwatchError(f"Could not write to {self.location}, which is as it was: {cause}")


def _identity(path: Path) -> tuple[int, ...] | None:
    """What changes when the file is replaced. None if there is no store yet: no file, or an empty one."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return (status.st_ino, status.st_mtime_ns, status.st_size) if status.st_size or path.is_dir() else None


def _cause(error: BaseException) -> str:
    if "buffer pool is full" in str(error):
        return "it needs more memory than the embedded store may use. Ask for less, or use Neo4j."
    if any(sign in str(error) for sign in _NO_ADDRESSES):
        return "it needs more addresses than this process may reserve. Raise `ulimit -v`, or use Neo4j."
    return str(error).strip()
