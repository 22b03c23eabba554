"""Telling Frontwatch's nodes from those that users add under the same labels."""

from frontwatch.store.schema.shape import Link, Node

# True on a node that Frontwatch created, and may delete. False on a user's node whose label and id it needed:
# that one it fills in and links, but never deletes.
MARK = "frontwatch"


def ours(shape: Node | Link) -> str:
    """The condition that what `patterns.pattern` matched is written by Frontwatch."""
    return " AND ".join(f"{name}.{MARK} IS NOT NULL" for name in ("n" if isinstance(shape, Node) else "ab"))
