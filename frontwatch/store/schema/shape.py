"""How node and relationship types are declared. Tables, constraints, writes and docs derive from these."""

from collections.abc import Mapping
from dataclasses import dataclass, field

Properties = Mapping[str, type[str] | type[int] | type[float] | type[bool]]


@dataclass(frozen=True, eq=False)
class Node:
    """A label. Besides its flat `properties`, every node has a unique string `id`."""

    name: str
    about: str
    properties: Properties = field(default_factory=dict)
    indexed: tuple[str, ...] = ()

    @property
    def table(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False)
class Link:
    """A relationship type between two labels. One with several target labels is declared once for each."""

    name: str
    source: Node
    target: Node
    about: str
    properties: Properties = field(default_factory=dict)

    @property
    def table(self) -> str:
        """A name that no other shape has, such as `Paper-CITES-Reference`."""
        return f"{self.source.name}-{self.name}-{self.target.name}"
