"""Whose ORCID is it? Web of Science lists ids apart from the authors, under names spelled their own way."""

from __future__ import annotations

import polars as pl

from frontwatch.loaders.formats.layout import ITEM

_CLAIM = r"^\s*(?P<name>.*)/\s*(?P<id>\d{4}-\d{4}-\d{4}-\d{3}[\dX]|[A-Z]+-\d{4}-\d{4})\W*$"
# In "Roy, BC" and "ROY, BC" the given name is initials, of which the first is kept.
_INITIALS = r"^(?:(.*\p{Ll}.*, \p{Lu})\p{Lu}{1,3}|(.*, \p{Lu})\p{Lu})$"
_MOST_NAMESAKES = 30
_UMLAUTS = {"ae": "a", "oe": "o", "ue": "u"}

_surname, _given = pl.col("surname"), pl.col("given")
_first_name = _given.list.first().fill_null("")
# Ways in which two spellings can agree, the surest first.
_KEYS = (
    pl.concat_list(_surname, _given).list.sort().list.join(" "),
    _surname.list.join("") + " " + _first_name,
    _surname.list.last() + " " + _first_name,
    _surname.list.first() + " " + _first_name,
    _surname.list.join("") + " " + _given.list.join("").str.head(1),
)


def author_ids(authors: pl.Series, claims: pl.DataFrame) -> pl.Series:
    """For each record, its authors' ids in their order, as one text.

    `claims` has a column for each scheme, of "Name/id; Name/id". An id that fits two authors equally well
    goes to neither, and so do two ids that fit one.
    """
    people = (
        authors.rename("name")
        .to_frame()
        .with_row_index("record")
        .filter(claims.select(pl.any_horizontal(pl.all().is_not_null())).to_series())
        .explode("name")
        .with_row_index("author")
    )
    claimed = (
        claims.with_row_index("record")
        .unpivot(index="record", variable_name="scheme", value_name="claim")
        .drop_nulls()
        .with_columns(pl.col("claim").str.split(";"))
        .explode("claim")
        .select("record", "scheme", pl.col("claim").str.extract_groups(_CLAIM).struct.unnest())
        .drop_nulls()
    )
    owned = (
        _owners(people, claimed)
        .sort("scheme")
        .group_by("author")
        .agg(ids=(pl.col("scheme") + ":" + pl.col("id")).str.join(" "))
    )
    by_record = (
        people.join(owned, on="author", how="left", maintain_order="left")
        .group_by("record", maintain_order=True)
        .agg(pl.col("ids").fill_null("").str.join(ITEM))
    )
    return pl.Series(dtype=pl.String).clear(len(authors)).scatter(by_record["record"], by_record["ids"])


def _owners(people: pl.DataFrame, claimed: pl.DataFrame) -> pl.DataFrame:
    ours, theirs = pl.col("first_name"), pl.col("first_name_right")
    # The last key is the initial alone, and must not take Jane for John.
    no_conflict = (
        (pl.col("rank") < len(_KEYS) - 1) | ours.str.starts_with(theirs) | theirs.str.starts_with(ours)
    )
    pairs = _keyed(people).join(_keyed(claimed), on=["record", "rank", "key"]).filter(no_conflict)
    for one, rival in ((["record", "id"], "author"), (["author", "scheme"], "id")):
        pairs = pairs.filter(pl.col("rank") == pl.col("rank").min().over(one))
        pairs = pairs.filter(pl.col(rival).min().over(one) == pl.col(rival).max().over(one))
    return pairs.select("author", "scheme", "id").unique()


def _keyed(names: pl.DataFrame) -> pl.DataFrame:
    unaccented = pl.col("name").str.normalize("NFKD").str.replace_all(r"[\p{M}'’]|\b(?:Dr|Prof)\. ", "")
    # Müller is also spelled Mueller.
    folded = unaccented.str.replace(_INITIALS, "$1$2").str.to_lowercase().str.replace_many(_UMLAUTS)
    parts = names.with_columns(folded.str.splitn(",", 2).struct.rename_fields(["surname", "given"]))
    parts = parts.unnest("name").with_columns(
        pl.col("surname", "given").fill_null("").str.extract_all(r"\w+")
    )
    kept = [name for name in names.columns if name != "name"]
    keyed = pl.concat(
        parts.select(*kept, first_name=_first_name, rank=pl.lit(rank), key=key)
        for rank, key in enumerate(_KEYS)
    )
    # A key that so many share tells no one apart, and pairing them all would take quadratic time.
    return keyed.filter(pl.len().over("record", "rank", "key") <= _MOST_NAMESAKES)
