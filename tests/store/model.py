"""A slow, literal store in dicts, and random changes to try on it and on the real ones."""

import polars as pl

from frontwatch.store.changes import Add, Amend, Annotate, Keep, Put, Remove, Replace, Supersede
from frontwatch.store.schema import LINKS, NODES
from frontwatch.store.schema.corpus import AUTHOR, AUTHORED, CITES_PAPER, CITES_REFERENCE, PAPER, REFERENCE
from frontwatch.store.schema.forecasts import AREA, RELEVANT_PAPER
from frontwatch.store.schema.fronts import SIMILAR_TO
from frontwatch.store.schema.shape import Node
from frontwatch.store.tables import column_types
from tests.store.contents import graph_contents

VALUES = {
    str: [None, "", "NULL", 'O\'Brien "x" \\ `y` $z', "考古学\n🦴", "long " * 40],
    int: [None, 1, 2, 2**40],
    float: [None, 0.0, -1.5, 1e-300],
    bool: [None, True, False],
}


class Model:
    def __init__(self):
        self.rows = {shape: [] for shape in (*NODES, *LINKS)}
        self.kept = {}

    def ids(self, node):
        return [row["id"] for row in self.rows[node]]

    def drop(self, shape, doomed):
        gone = {row.get("id") for row in self.rows[shape] if doomed(row)}
        self.rows[shape] = [row for row in self.rows[shape] if not doomed(row)]
        for link in LINKS:
            for end in ("source", "target"):
                if getattr(link, end) is shape:
                    self.rows[link] = [row for row in self.rows[link] if row[end] not in gone]

    def apply(self, change):
        if isinstance(change, Keep):
            self.kept[change.name] = change.rows
            return
        shape, rows = change.shape, change.rows.to_dicts()
        if isinstance(change, Add):
            self.rows[shape] += rows
        elif isinstance(change, Put):
            existing = {row["id"]: row for row in self.rows[shape]}
            for row in rows:
                existing.setdefault(row["id"], {}).update(row)
            self.rows[shape] = list(existing.values())
        elif isinstance(change, Amend):
            given = {(row["source"], row["target"]): row for row in rows}
            self.rows[shape] = [given.get((row["source"], row["target"]), row) for row in self.rows[shape]]
        elif isinstance(change, Remove):
            doomed = set(change.rows.rows())
            self.drop(shape, lambda row: tuple(row[key] for key in change.rows.columns) in doomed)
        elif isinstance(change, Replace):
            self.drop(shape, lambda row: change.where.items() <= row.items())
            self.rows[shape] += [row | change.where for row in rows]
        elif isinstance(change, Annotate):
            given = {row["id"]: row for row in rows}
            for row in self.rows[shape]:
                row.update(given.get(row["id"], dict.fromkeys(change.rows.drop("id").columns)))
        elif isinstance(change, Supersede):
            old = set(change.rows["old"])
            self.drop(shape, lambda row: row["id"] in old)

    def contents(self):
        tables = {}
        for shape, rows in self.rows.items():
            table = pl.DataFrame(rows, column_types(shape))
            tables[shape.table] = table.sort(table.columns).rows()
        return tables | {f"kept/{name}": rows.rows() for name, rows in self.kept.items() if rows is not None}


def assert_same(store, model):
    """Compare contents, and answers that an engine may take from statistics or its reverse adjacency."""
    assert graph_contents(store) == model.contents()
    cited = [row["target"] for row in model.rows[CITES_REFERENCE]]
    answers = {
        "MATCH (p:Paper) RETURN count(p)": len(model.rows[PAPER]),
        "MATCH (p:Paper) WHERE p.year = 2 RETURN count(p)": sum(
            row.get("year") == 2 for row in model.rows[PAPER]
        ),
        "MATCH ()-[c:CITES]->() RETURN count(c)": len(cited) + len(model.rows[CITES_PAPER]),
        "MATCH (r:Reference {id: $id})<-[:CITES]-(p) RETURN count(p.id)": cited.count(min(cited, default="")),
    }
    assert {
        cypher: store.read(cypher, {"id": min(cited, default="")}).item() for cypher in answers
    } == answers


def random_change(model, random, size):
    """A change that is valid for the model's present state, of up to about `size` rows."""

    def some(items):
        return random.sample(items, random.randint(0, min(size, len(items))))

    def table(shape, keys, leave_out=()):
        names = [name for name in some(list(shape.properties)) if name not in leave_out]
        count = len(next(iter(keys.values())))
        columns = keys | {name: random.choices(VALUES[shape.properties[name]], k=count) for name in names}
        return pl.DataFrame(columns, {name: column_types(shape)[name] for name in columns})

    if random.random() < 0.1:
        rows = pl.DataFrame({"lists": [[random.random()]] * random.randint(0, size), "text": "x"})
        return Keep(random.choice("abc"), random.choice([rows, rows, None]))
    links = [CITES_PAPER, CITES_REFERENCE, AUTHORED, SIMILAR_TO, RELEVANT_PAPER]
    shape = random.choice([PAPER, REFERENCE, AUTHOR, AREA, *links, *links])
    selector = {AREA: "year", RELEVANT_PAPER: "rank"}.get(shape)
    where = {selector: random.choice([1, 2])} if selector and random.random() < 0.7 else {}
    if isinstance(shape, Node):
        present = model.ids(shape)
        possible = [f"w{number}" + "'é-long-tail" * (number % 2) for number in range(2 * size)]
        absent = sorted(set(possible) - set(present))
        kind = random.choice([Add, Add, Put, Put, Remove, Annotate, Supersede, Replace])
        if kind is Replace:
            replaced = [row["id"] for row in model.rows[shape] if where.items() <= row.items()]
            return Replace(shape, table(shape, {"id": some(absent + replaced)}, where), where)
        if kind is Supersede and shape is not PAPER and model.ids(PAPER):
            old = some(present)
            rows = pl.DataFrame({"old": old, "new": random.choices(model.ids(PAPER), k=len(old))})
            return Supersede(shape, PAPER, rows)
        if kind in (Remove, Supersede):
            return Remove(shape, pl.DataFrame({"id": some(possible)}, {"id": str}))
        return kind(shape, table(shape, {"id": some({Add: absent, Put: possible, Annotate: present}[kind])}))
    sources, targets = model.ids(shape.source), model.ids(shape.target)
    present = [(row["source"], row["target"]) for row in model.rows[shape]]
    drawn = {(random.choice(sources), random.choice(targets)) for _ in range(3 * size) if sources and targets}
    kind = random.choice([Add, Add, Add, Remove, Replace, *([Amend] if shape.properties else [])])
    pairs = some(present) + sorted(drawn)[:3] if kind is Remove else sorted(drawn - set(present))
    pairs = some(present) if kind is Amend else pairs
    rows = table(shape, {"source": [pair[0] for pair in pairs], "target": [pair[1] for pair in pairs]}, where)
    if kind is Remove:
        return Remove(shape, rows.select(random.choice([["source"], ["target"], ["source", "target"]])))
    return Replace(shape, rows, where) if kind is Replace else kind(shape, rows)


def random_commit(model, random, size, length=12):
    """Several changes, which the model has taken on by the time they are returned."""
    changes = []
    for _ in range(length):
        changes.append(random_change(model, random, size))
        model.apply(changes[-1])
    return changes
