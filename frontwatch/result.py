"""What every command gives back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

_NOTEBOOK_ROWS = 20


@dataclass(frozen=True, repr=False)
class Result:
    """A headline, notes and named tables, the main table first. `result[name]` is a pandas table."""

    kind: str
    headline: str
    tables: Mapping[str, pl.DataFrame] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    parameters: Mapping[str, Any] = field(default_factory=dict)
    outdated: bool = False

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self.tables:
            raise KeyError(f"No table {name!r}. This result has: {', '.join(self.tables)}")
        return self.tables[name].to_pandas()

    def __repr__(self) -> str:
        return "\n".join([self.headline, *self.notes, f"Tables: {', '.join(self.tables)}"])

    def _repr_html_(self) -> str:
        parts = [f"<p><strong>{escape(self.headline)}</strong></p>"]
        parts += [f"<p>{escape(note)}</p>" for note in self.notes]
        for position, (name, table) in enumerate(self.tables.items()):
            rows = table.head(_NOTEBOOK_ROWS).to_pandas().to_html(index=False, border=0)
            parts.append(
                f"<details{'' if position else ' open'}>"
                f"<summary>{escape(name)} ({table.height:,} rows)</summary>{rows}</details>"
            )
        return "".join(parts)
