"""A graph of three papers."""

import polars as pl

from frontwatch.store.changes import Add, Keep
from frontwatch.store.schema.corpus import AUTHOR, AUTHORED, CITES_PAPER, CITES_REFERENCE, PAPER, REFERENCE
from frontwatch.store.schema.fronts import FRONT, IN_FRONT


def nodes(*ids, **properties):
    return pl.DataFrame({"id": ids, **properties})


def links(*pairs, **properties):
    sources, targets = zip(*(pair.split(">") for pair in pairs), strict=True)
    return pl.DataFrame({"source": sources, "target": targets, **properties})


SMALL_GRAPH = [
    Add(PAPER, nodes("p1", "p2", "p3", title=["Bones", "Pots", "Étangs"], year=[2001, 2002, None])),
    Add(REFERENCE, nodes("r1", "r2", text=["Ada 1990", "Bo 1991"])),
    Add(AUTHOR, nodes("a1", name="Ada")),
    Add(FRONT, nodes("f1", "f2", rank=[1, 2])),
    Add(CITES_PAPER, links("p2>p1", "p3>p1")),
    Add(CITES_REFERENCE, links("p1>r1", "p2>r1", "p2>r2")),
    Add(AUTHORED, links("a1>p1")),
    Add(IN_FRONT, links("p1>f1", "p2>f2")),
    Keep("result/fronts: a/b", pl.DataFrame({"words": [["a", "b"], []], "count": [1, None]})),
]
