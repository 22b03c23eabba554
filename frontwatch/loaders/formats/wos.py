"""Web of Science: plain text, and the column map that its tab-delimited, Excel and BibTeX exports share."""

from __future__ import annotations

import re
from dataclasses import replace

import polars as pl

from frontwatch.loaders.formats.cleaning import items, where_found
from frontwatch.loaders.formats.layout import ITEM, Batch, Layout, truncated
from frontwatch.loaders.formats.tagged import by_record, closed_records, tagged_fields
from frontwatch.loaders.formats.wos_authors import author_ids

PLAIN_TEXT = re.compile(
    r"^(?:FN .*\n\s*VR \d|PT [A-Z] *\n(?:[A-Z][A-Z0-9] ))|\AFN (?:Clarivate|Thomson|ISI)", re.M
)


def _refine(fields: pl.DataFrame) -> pl.DataFrame:
    claims = fields.select(orcid="orcids", researcherid="researcher_ids")
    return fields.with_columns(
        pl.col("source_id").str.to_uppercase().str.replace("^ISI:", "WOS:"),
        # A table that bibliometrix has saved again has no space after the semicolons.
        where_found(
            pl.col("references"),
            rf"^[^{ITEM}]*$",
            lambda cells: cells.str.replace_all(r";([A-Z\[*])", f"{ITEM}$1"),
        ),
        author_ids=author_ids(fields.select(items(pl.col("authors"))).to_series(), claims),
    )


WOS = Layout(
    "Web of Science",
    "wos",
    {
        "source_id": "UT|UT (Unique WOS ID)|UT (Unique ID)|Unique-ID",
        "pmid": "PM|Pubmed Id",
        "doi": "DI|DOI",
        "title": "TI|Article Title|Title",
        "year": "PY|Publication Year|Year|EA|Early Access Date|EY|PD|Publication Date",
        "venue": "SO|Source Title|Journal|Booktitle",
        "venue_short": "J9|Journal Abbreviation|JI|Journal ISO Abbreviation|Journal-ISO",
        "volume": "VL|Volume",
        "issue": "IS|Issue|Number",
        "first_page": "BP|Start Page",
        "pages": "Pages",
        "article_number": "AR|Article Number",
        "abstract": "AB|Abstract",
        "authors": "AF|Author Full Names|AU|Authors|Author|BF|Book Author Full Names|BA|CA|Group Authors",
        "orcids": "OI|ORCIDs|ORCID-Numbers",
        "researcher_ids": "RI|Researcher Ids|ResearcherID-Numbers",
        "keywords": "DE|ID|Author Keywords|Keywords|Keywords Plus",
        "references": "CR|Cited References",
        "stated_references": "NR|Cited Reference Count|Number-of-Cited-References",
    },
    marks=("TI|UT", "TI|PY", "TI|PT|AU", "Article Title|UT (Unique WOS ID)", "Article Title|Source Title"),
    separators={"authors": ";", "keywords": ";", "references": "; "},
    id_pattern=r"^(?:WOS:)?(\S+)$",
    refine=_refine,
)
# For the exports that give each reference a line of its own.
WOS_BY_LINES = replace(WOS, separators={"keywords": ";"})
_ONE_A_LINE = ("AU", "AF", "BA", "BF", "CA", "CR")


def read_plain_text(text: bytes) -> list[Batch]:
    fields = tagged_fields(text, r"^[A-Z][A-Z0-9](?:\s|$)", width=2)
    frame = fields["tag"].is_in(["FN", "VR", "EF"])
    records = closed_records(fields.filter(~frame), first_tag="PT")
    if (fields["tag"] == "FN").any() and fields["tag"][-1] != "EF":
        raise truncated("its last line is not EF, so records may be missing (if none are, add that line)")
    table = by_record(records, {key.upper() for key in WOS.column_keys if len(key) == 2})
    table = table.with_columns(one_item_a_line(pl.col(_ONE_A_LINE)))
    return [Batch(WOS_BY_LINES, "plain text", WOS_BY_LINES.pick(table))]


def one_item_a_line(text: pl.Expr) -> pl.Expr:
    # Exports of around 2010 wrap a long reference before its DOI.
    whole = text.str.replace_all(r"DOI *\n *10\.", "DOI 10.")
    return whole.str.replace_all("\n   ", ITEM, literal=True).str.replace_all("\n", ITEM, literal=True)
