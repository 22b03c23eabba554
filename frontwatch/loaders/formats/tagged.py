"""The syntax of Web of Science plain text, RIS and MEDLINE: a tag, its value, and lines that continue it."""

from __future__ import annotations

from collections.abc import Collection

import polars as pl

from frontwatch.loaders.formats.layout import ITEM, cut, searchable, truncated


def tagged_fields(text: bytes, opening: str, width: int) -> pl.DataFrame:
    """Each field's `line`, `tag` and `value`. A line that matches `opening` starts one."""
    lines = searchable(text).str.split("\n").explode()
    starts = lines.str.contains(opening).arg_true().cast(pl.Int64)
    # Cutting the text at the fields' offsets is much faster than joining their lines again.
    sizes = lines.str.len_bytes().cast(pl.Int64) + 1
    offsets = (sizes.cum_sum() - sizes).gather(starts).append(pl.Series([len(text)]))
    fields = cut(text, offsets)
    return pl.DataFrame(
        {
            "line": starts + 1,
            "tag": fields.str.slice(0, width).str.strip_chars(),
            "value": fields.str.slice(width),
        }
    )


def closed_records(fields: pl.DataFrame, first_tag: str) -> pl.DataFrame:
    """Number the fields by `record`, where each record ends with ER and has `first_tag` at most once."""
    ends = pl.col("tag") == "ER"
    fields = fields.with_columns(record=ends.cum_sum())
    complete = fields["record"].max() or 0
    fields = fields.filter(~ends)
    restarts = fields.filter(pl.col("tag") == first_tag).filter(pl.col("record").is_duplicated())
    unclosed = pl.concat([restarts, fields.filter(pl.col("record") == complete)])
    if unclosed.height:
        raise truncated(f"the record that starts at line {unclosed['line'][0]} has no closing ER")
    return fields


def by_record(fields: pl.DataFrame, tags: Collection[str]) -> pl.DataFrame:
    """A row for each record and a column for each of `tags`. A repeated tag gives a list."""
    lines = fields.filter(pl.col("record").is_first_distinct())["line"]
    places = {tag: place * len(lines) for place, tag in enumerate(tags)}
    # Each value has a place in one long column, which is then cut into a column for each tag.
    cells = (
        fields.lazy()
        .with_columns(row=pl.col("record").rle_id())
        .filter(pl.col("tag").is_in(list(tags)))
        .select(pl.col("value").str.strip_chars(), place=pl.col("tag").replace_strict(places) + pl.col("row"))
        .filter(pl.col("value") != "")
        .collect(engine="in-memory")
    )
    if cells["place"].n_unique() < cells.height:
        cells = cells.group_by("place").agg(pl.col("value").str.join(ITEM))
    long = pl.Series(dtype=pl.String).clear(len(lines) * len(places)).scatter(cells["place"], cells["value"])
    return pl.DataFrame([lines, *(long.slice(start, len(lines)).alias(tag) for tag, start in places.items())])
