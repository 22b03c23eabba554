"""What `fronts` writes."""

from frontwatch.store.schema.corpus import PAPER
from frontwatch.store.schema.shape import Link, Node

FRONT = Node(
    "Front",
    "A cluster of one window's papers.",
    {
        "start_year": int,
        "end_year": int,
        "rank": int,
        "size": int,
        "major": bool,
        "theme": str,
        "lineage": str,
        "stability": float,
        "outdated": bool,
    },
)

SIMILAR_TO = Link("SIMILAR_TO", PAPER, PAPER, "A paper's ten nearest in its window.", {"weight": float})
IN_FRONT = Link("IN_FRONT", PAPER, FRONT, "Membership.")
EVOLVES_TO = Link(
    "EVOLVES_TO", FRONT, FRONT, "From earlier to later.", {"citations": int, "strength": float, "level": str}
)
