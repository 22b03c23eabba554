"""What users added to a Neo4j store, as one table that a dump can carry.

A row is a node, or with a `type` a relationship. A node is named by `label` and `id`; one of the user's own
has no `label`, and a number for its `id`. `labels` and `properties` (JSON) hold only what the user added.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from frontwatch.store.changes import Graft
from frontwatch.store.neo4j import values
from frontwatch.store.neo4j.connection import Transaction
from frontwatch.store.neo4j.ownership import MARK
from frontwatch.store.neo4j.state import CHUNK_LABEL, GRAFT, STORE_LABEL
from frontwatch.store.neo4j.steps import Planner, Step
from frontwatch.store.schema import LINKS, NODES, SHAPES

_COLUMNS = pl.Schema(
    {
        **dict.fromkeys(("label", "id", "type", "target_label", "target_id", "properties"), pl.String()),
        "labels": pl.List(pl.String),
    }
)


def _our_label(node: str) -> str:
    return f"[label IN $labels WHERE label IN labels({node}) AND {node}.{MARK} IS NOT NULL][0]"


def _name(node: str) -> str:
    return f"CASE WHEN {node}_label IS NULL THEN elementId({node}) ELSE {node}.id END"


def read_additions(transaction: Transaction) -> pl.DataFrame | None:
    declared = {node.table: ["id", MARK, *node.properties] for node in NODES}
    declared |= {link.table: list(link.properties) for link in LINKS}
    parameters = {"labels": [node.name for node in NODES], "declared": declared}
    nodes = transaction.run(
        f"MATCH (n:!{STORE_LABEL}&!{CHUNK_LABEL}) WITH n, {_our_label('n')} AS n_label "
        "WHERE n_label IS NULL OR size(labels(n)) > 1 "
        "OR any(key IN keys(n) WHERE NOT key IN $declared[n_label]) "
        f"RETURN n_label, {_name('n')}, labels(n), properties(n)",
        parameters,
    ).values()
    links = transaction.run(
        f"MATCH (a:!{STORE_LABEL}&!{CHUNK_LABEL}) WITH a, {_our_label('a')} AS a_label "
        f"MATCH (a)-[n]->(b:!{STORE_LABEL}&!{CHUNK_LABEL}) "
        f"WITH a, a_label, n, b, {_our_label('b')} AS b_label "
        "WITH *, $declared[coalesce(a_label + '-' + type(n) + '-' + b_label, '')] AS ours "
        "WHERE ours IS NULL OR any(key IN keys(n) WHERE NOT key IN ours) "
        f"RETURN a_label, {_name('a')}, type(n), b_label, {_name('b')}, properties(n), ours",
        parameters,
    ).values()
    numbers = {
        key: str(number) for number, key in enumerate(key for label, key, *_ in nodes if label is None)
    }

    def name(label: str | None, key: str) -> tuple[str | None, str]:
        return label, key if label else numbers[key]

    rows: list[tuple[Any, ...]] = [
        (
            *name(label, key),
            None,
            None,
            None,
            _encoded(found, declared.get(label)),
            sorted({*labels} - {label}),
        )
        for label, key, labels, found in nodes
    ] + [
        (*name(label, key), kind, *name(target_label, target), _encoded(found, ours), [])
        for label, key, kind, target_label, target, found, ours in links
    ]
    return pl.DataFrame(rows, _COLUMNS, orient="row") if rows else None


def _encoded(properties: Mapping[str, Any], declared: list[str] | None) -> str:
    added = {
        name: values.to_json(value) for name, value in properties.items() if name not in (declared or ())
    }
    return json.dumps(added, sort_keys=True)


def graft_steps(planner: Planner, graft: Graft) -> Iterator[Step]:
    """The steps that put the additions back, once Frontwatch's own nodes and links are there."""
    shape = ("type", "label", "target_label")
    groups = graft.rows.sort(shape, maintain_order=True).partition_by(shape, as_dict=True)
    for (kind, label, target_label), group in groups.items():
        if kind is None:
            found = f"MATCH {_node('n', label, 'id')}" if label else f"CREATE {_node('n', None, 'id')}"
            action = f"{found} FOREACH (label IN row.labels | SET n:$(label))"
        else:
            ends = f"MATCH {_node('a', label, 'id')} MATCH {_node('b', target_label, 'target_id')}"
            if f"{label}-{kind}-{target_label}" in SHAPES:
                action = f"{ends} MATCH (a)-[n:`{kind}`]->(b)"
            else:
                action = f"{ends} CREATE (a)-[n:$(row.type)]->(b)"
        for part in planner.slices(group):
            rows = part.to_dicts()
            for row in rows:
                row["properties"] = {
                    name: values.from_json(item) for name, item in json.loads(row["properties"]).items()
                }
            yield Step(f"UNWIND $added AS row {action} SET n += row.properties", parameters={"added": rows})
    yield planner.sweep(f"(n:{GRAFT.name})", f"REMOVE n:{GRAFT.name}, n.{GRAFT.indexed[0]}", {})


def _node(variable: str, label: Any, column: str) -> str:
    if label is None:
        return f"({variable}:{GRAFT.name} {{{GRAFT.indexed[0]}: row.{column}}})"
    return f"({variable}:`{SHAPES[label].name}` {{id: row.{column}}})"
