"""A corpus's bulky texts, which are fetched as they are needed and never held whole."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import polars as pl

from frontwatch.text.words import with_words


@dataclass(frozen=True)
class Texts:
    """`words` gives `id` and some of the `WORDS` of all papers, part by part, in any order.

    `abstracts` gives `id` and `abstract` for some ids. Both may give more papers than a corpus has.
    """

    words: Callable[[Sequence[str]], Iterable[pl.DataFrame]]
    abstracts: Callable[[pl.Series], pl.DataFrame]

    @classmethod
    def of(cls, papers: pl.DataFrame) -> Texts:
        """Those of a table with `id`, `title`, `abstract` and lists of `keywords`."""
        read = cache(partial(with_words, papers))
        return cls(lambda columns: [read().select("id", *columns)], lambda _: papers.select("id", "abstract"))

    def abstracts_of(self, ids: pl.Series) -> pl.Series:
        """The abstract of each of these papers, if it has one."""
        if ids.is_empty():
            return pl.Series("abstract", dtype=pl.String)
        found = self.abstracts(ids.unique()).cast(pl.String)
        return ids.to_frame("id").join(found, on="id", how="left", maintain_order="left")["abstract"]
