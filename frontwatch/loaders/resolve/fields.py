"""The comparable forms of names, titles and sources, and the keys that a paper and its citations share."""

import polars as pl

from frontwatch.loaders.resolve.keys import fingerprint, key, optional

# Letters that Unicode does not decompose.
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"}
# Web of Science drops these words when it abbreviates a source.
_MINOR_WORDS = (
    "a|an|and|at|by|for|from|in|its|of|on|the|to|with|"
    "d|de|del|della|der|des|di|die|du|e|el|et|fur|l|la|le|les|und|y|zur"
)
_NUMERAL = r"(?-u:\b)(?:[0-9]|i{2,3}|iv)(?-u:\b)"
# Old Web of Science records cut surnames short, and later ones run given names into them.
_SURNAME_LETTERS = 6
ANONYMOUS = (
    r"(?i)^\W*(?:anon(?:ymous|yme?)?|no authors?(?: name)?(?: available| listed| found)?|et al|others)\W*$"
)


def plain(text: pl.Expr) -> pl.Expr:
    """Lower case, with accents split from their letters."""
    return text.str.normalize("NFKD").str.to_lowercase().str.replace_many(_PLAIN)


def letters(text: pl.Expr) -> pl.Expr:
    """Only the letters and digits, plain."""
    return plain(text).str.replace_all(r"[^\p{L}\p{N}]+", "")


def with_derived(rows: pl.DataFrame, column: str, **derived: pl.Expr) -> pl.DataFrame:
    """Add columns that depend on `column` alone, working each out once for each distinct value."""
    values = rows.lazy().select(pl.col(column).drop_nulls().unique()).with_columns(**derived).collect()
    return rows.join(values, on=column, how="left", maintain_order="left")


def surname_key(surname: pl.Expr) -> pl.Expr:
    return fingerprint(letters(surname).str.head(_SURNAME_LETTERS))


def initial_key(given: pl.Expr) -> pl.Expr:
    return fingerprint(letters(given.str.head(2)).str.head(1))


def number_key(text: pl.Expr) -> pl.Expr:
    """A volume, issue or first page, without what follows it."""
    return fingerprint(text.str.extract(r"[0-9A-Za-z]+", 0).str.to_lowercase().str.strip_chars_start("0"))


def _numerals(text: pl.Expr) -> pl.Expr:
    return text.str.extract_all(_NUMERAL).list.join("")


def source_initials(source: pl.Expr) -> pl.Expr:
    """What "J ARCHAEOL SCI" and "Journal of Archaeological Science" share: three initials, and numerals."""
    lower = source.str.to_lowercase()
    words = lower.str.replace_all(rf"(?-u:\b)(?:{_MINOR_WORDS})(?:[ ']|$)", "").str.extract_all(r"\p{L}+")
    first, second, third = (words.list.get(place, null_on_oob=True) for place in range(3))
    initials = pl.coalesce(first.str.head(1) + second.str.head(1), first.str.head(4))
    return fingerprint(initials + third.str.head(1).fill_null("") + _numerals(lower))


def cited_title(title: pl.Expr) -> pl.Expr:
    """A title up to its first comma past 20 characters, where a reference may go on with something else."""
    opening = title.str.extract(r"^.{0,20}[^,]*", 0)
    return fingerprint(letters(opening) + _numerals(title.str.to_lowercase()))


def citation_keys(works: pl.DataFrame) -> pl.DataFrame:
    """Add the keys of the matching rules, from `author`, `initial`, `year`, `title`, `source`, `volume`, `page`."""
    source = pl.col("source")
    works = with_derived(
        works, "source", initials=source_initials(source), venue=fingerprint(letters(source))
    )
    works = with_derived(works, "title", opening=cited_title(pl.col("title")))
    works = works.with_columns(number_key(pl.col(name)).alias(name) for name in ("volume", "page"))
    return works.with_columns(
        key("by_page", "author", "year", "volume", "page"),
        key("by_page_any_year", "author", "initials", "volume", "page"),
        key("by_page_any_author", "year", "initials", "volume", "page"),
        key("by_title", "author", "year", "opening"),
        key("by_title_any_year", "author", "initials", "opening"),
        key("by_source", "author", "initial", "year", "venue", optional("volume"), optional("page")),
    )
