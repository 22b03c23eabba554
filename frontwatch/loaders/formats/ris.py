"""RIS, from Scopus, Web of Science or anywhere else."""

from __future__ import annotations

import re

import polars as pl

from frontwatch.loaders.formats.layout import ITEM, Batch, Layout
from frontwatch.loaders.formats.scopus import SCOPUS, eid_in
from frontwatch.loaders.formats.tagged import by_record, closed_records, tagged_fields
from frontwatch.loaders.formats.wos import WOS_BY_LINES, one_item_a_line

RIS_TEXT = re.compile(r"^TY  ?- ?[A-Za-z]*[ \t]*\n", re.M)

RIS = Layout(
    "",
    "ris",
    {
        "doi": "DO|DI",
        "title": "TI|T1|CT|BT",
        "year": "PY|Y1|DA|YR",
        "venue": "T2|JF|JO|JA|BT|J2",
        "venue_short": "J9|J2|JA|J1|JI",
        "volume": "VL",
        "issue": "IS",
        "pages": "SP",
        "article_number": "C7",
        "abstract": "AB|N2",
        "authors": "AU|A1",
        "keywords": "KW|K1",
        "references": "CR",
    },
    separators={"keywords": ";"},
)
_SINGLE = ("AN", "DO", "TI", "T1", "T2", "JF", "JO", "JA", "J2", "VL", "IS", "SP", "C7")
_LINKS = ("UR", "L2", "L3", "M3", "LK")
_ALSO_READ = ("AN", "N1", "DB", "C2", "C3", *_LINKS)


def read_ris(text: bytes) -> list[Batch]:
    fields = tagged_fields(text, r"^(?:[A-Z][A-Z0-9]\s\s?[-–](?:\s|$)|ER\s*-?\s*$)", width=2)
    fields = fields.with_columns(pl.col("value").str.strip_chars_start().str.slice(1))
    tags = {*map(str.upper, RIS.column_keys), *_ALSO_READ}
    table = by_record(closed_records(fields, first_tag="TY"), tags)
    notes, links = pl.col("N1"), pl.concat_str(_LINKS, separator=" ", ignore_nulls=True)
    table = table.with_columns(
        pl.col(_SINGLE).str.split(ITEM).list.first(),
        # A line that is not indented starts another keyword or author.
        pl.col("KW", "AU", "A1").str.replace_all(r"\n(\S)", f"{ITEM}$1"),
        one_item_a_line(pl.col("CR")),
        DI=pl.coalesce(
            "DI",
            links.str.extract(rf"(?:doi\.org/|^|doi: ?)(10\.\d+/[^\s{ITEM}]+)"),
            notes.str.extract(rf"(?:^|{ITEM})doi: ?(10\.\d+/[^\s{ITEM}]+)"),
        ),
    )
    # Scopus sometimes forgets to end the line after the last reference.
    eid = pl.coalesce(eid_in(links), eid_in(notes.str.extract(r"UR  - (http\S*)")))
    references = notes.str.extract(rf"(?:^|{ITEM}|; )References: ([^{ITEM}]*)").str.replace(
        r"UR  - http\S*$", ""
    )
    accession = pl.col("AN").fill_null("")
    from_wos = accession.str.contains("^(?:WOS|ISI):")
    from_scopus = ~from_wos & (eid.is_not_null() | pl.col("DB").str.contains("(?i)^scopus").fill_null(False))
    batches = [
        _batch(RIS, table.filter(~from_wos & ~from_scopus)),
        _batch(
            WOS_BY_LINES,
            table.filter(from_wos),
            source_id=accession,
            stated_references=notes.str.extract(r"Cited Reference Count:\s*(\d+)"),
        ),
        _batch(
            SCOPUS,
            # For a conference paper, Scopus puts the meeting in T2 and the proceedings in C3.
            table.filter(from_scopus).with_columns(T2=pl.coalesce("C3", "T2")),
            source_id=eid,
            pmid=pl.col("C2"),
            references=references,
        ),
    ]
    return [batch for batch in batches if batch.fields.height]


def _batch(layout: Layout, table: pl.DataFrame, **particular: pl.Expr) -> Batch:
    return Batch(layout, "RIS", RIS.pick(table).with_columns(table.select(**particular)))
