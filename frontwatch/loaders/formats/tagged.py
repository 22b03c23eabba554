"""The syntax of Web of Science plain text, RIS and MEDLINE: a tag, its value, and lines that continue it."""

from __future__ import annotations

from collections.abc import Collection

import polars as pl

from frontwatch.loaders.formats.layout import ITEM, truncated


def tagged_fields(text: bytes, opening: str, width: int) -> pl.DataFrame:
    """Each field's `line`, `tag` and `value`. A line that matches `opening` starts one."""
    lines = pl.Series("text", [text]).cast(pl.String).str.split("\n").explode().to_frame()
    starts = lines["text"].str.contains(opening).arg_true().cast(pl.Int64)
    # Cutting the text at the fields' offsets is much faster than joining their lines again.
    sizes = lines["text"].str.len_bytes().cast(pl.Int64) + 1
    offsets = (sizes.cum_sum() - sizes).gather(starts).append(pl.Series([len(text)])).rechunk()
    fields = _cut(text, offsets)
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
    records = fields.group_by("record", maintain_order=True).agg(pl.col("line").first())
    wanted = fields.filter(pl.col("tag").is_in(list(tags))).with_columns(pl.col("value").str.strip_chars())
    columns = {tag: pl.Series(tag, dtype=pl.String).clear(records.height) for tag in tags}
    for (tag,), values in wanted.filter(pl.col("value") != "").partition_by("tag", as_dict=True).items():
        if values["record"].n_unique() < values.height:
            values = values.group_by("record", maintain_order=True).agg(pl.col("value").str.join(ITEM))
        columns[tag].scatter(records["record"].search_sorted(values["record"]), values["value"])
    return pl.DataFrame([records["line"], *columns.values()])


def _cut(text: bytes, offsets: pl.Series) -> pl.Series:
    import pyarrow as pa

    cuts = offsets.to_arrow().buffers()[1]
    return pl.Series(pa.LargeStringArray.from_buffers(len(offsets) - 1, cuts, pa.py_buffer(text)))
