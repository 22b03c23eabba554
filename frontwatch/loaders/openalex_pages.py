"""The pages of one query, kept in a folder. They are all the state that resuming needs."""

from __future__ import annotations

import gzip
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from frontwatch.errors import FrontwatchError
from frontwatch.loaders.openalex_api import OpenAlex, Page, RefusedError, parse_page

# OpenAlex changes while it is being paged, so a few works may slip between pages.
_TOLERATED_SHORTFALL = 0.01
_RESTART = "Run the command again with --restart."


class Pages:
    """Pages to the end of a query, taking from `folder` those that it already has."""

    def __init__(self, api: OpenAlex, query: Mapping[str, str], folder: Path) -> None:
        self._api, self._query, self._folder = api, query, folder
        self.files: list[Path] = []
        self.citations: dict[str, int] = {}  # of each work found so far
        self.fetched = 0
        self._counts: list[int] = []

    @property
    def promised(self) -> int:
        """How many works OpenAlex said that there are: the lower figure, if it changed on the way."""
        return min(self._counts[0], self._counts[-1])

    def __iter__(self) -> Iterator[Page]:
        cursor: str | None = "*"
        while cursor:
            page = self._page(cursor)
            known = len(self.citations)
            self._counts.append(page.meta.count)
            self.citations.update({work.id: work.cited_by_count or 0 for work in page.results if work.id})
            yield page
            # A page with nothing new ends the paging too, or a server that repeats itself would never end it.
            cursor = page.meta.next_cursor if len(self.citations) > known else None
        if len(self.citations) < self.promised * (1 - _TOLERATED_SHORTFALL):
            raise FrontwatchError(
                f"OpenAlex promised {self.promised:,} works but gave {len(self.citations):,}, "
                f"so nothing was loaded. {_RESTART}"
            )

    def _page(self, cursor: str) -> Page:
        file = self._folder / f"page-{len(self.files) + 1:06}.json.gz"
        self.files.append(file)
        if not file.exists():
            self._fetch(cursor, file)
        try:
            return parse_page(gzip.decompress(file.read_bytes()))
        except (EOFError, zlib.error, gzip.BadGzipFile, msgspec.DecodeError) as error:
            raise FrontwatchError(f"The kept page {file} is damaged. {_RESTART}") from error

    def _fetch(self, cursor: str, file: Path) -> None:
        try:
            raw = self._api.page(self._query, cursor)
        except RefusedError as error:
            cure = (
                "Check the query."
                if cursor == "*"
                else f"The place to go on from may have expired. {_RESTART}"
            )
            raise FrontwatchError(f"{error} {cure}") from error
        self._folder.mkdir(parents=True, exist_ok=True)
        # A page appears whole or not at all, wherever the harvest is interrupted.
        unfinished = file.with_name(f".{file.name}")
        unfinished.write_bytes(gzip.compress(raw, compresslevel=6, mtime=0))
        unfinished.replace(file)
        self.fetched += 1


def forget_pages(folder: Path) -> None:
    """Delete the pages under `folder`, and nothing else."""
    for page in list(folder.rglob("page-??????.json.gz")):
        page.unlink()
