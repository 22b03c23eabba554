"""A store's record of itself: its format, and where its kept tables lie."""

from __future__ import annotations

import json
from dataclasses import dataclass, field

from frontwatch.errors import FrontwatchError
from frontwatch.store.schema import FORMAT_VERSION

# A pack's name, and a range of its bytes.
Span = tuple[str, int, int]
# Where each column of a table lies, in the table's order.
Spans = dict[str, list[Span]]

# The kept table in which the embedded store carries users' additions.
ADDITIONS = "additions"


@dataclass(frozen=True)
class Manifest:
    """`generation` counts commits. `declared` names the parts of the schema that have been set up."""

    generation: int = 0
    declared: list[str] = field(default_factory=list)
    tables: dict[str, Spans] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> Manifest:
        return cls(**json.loads(text))

    def text(self) -> str:
        return json.dumps(vars(self))

    def packs(self) -> set[str]:
        """The packs that hold some kept table."""
        return {span[0] for table in self.tables.values() for spans in table.values() for span in spans}


def require_known_format(version: int, location: str) -> None:
    """Refuse a store or dump that a later release wrote."""
    if version > FORMAT_VERSION:
        raise FrontwatchError(
            f"{location} has format {version}, and this Frontwatch reads formats up to {FORMAT_VERSION}. "
            "It was left untouched. Upgrade Frontwatch to use it."
        )
