"""The comparable forms of names, titles and sources, and the keys that a paper and its citations share."""

from collections.abc import Callable

import polars as pl

from frontwatch.loaders.resolve.keys import fingerprint, key, optional

# Letters that Unicode does not decompose.
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"}
_ACCENTS = {chr(mark): "" for mark in range(0x300, 0x370)}
# Web of Science drops these words when it abbreviates a source, or cuts them to a letter.
_MINOR_WORDS = (
    "a|an|and|at|by|for|from|in|its|of|on|the|to|with|j|journal|p|proc|proceedings|b|bull|bulletin|"
    "d|de|del|della|der|des|di|die|du|e|el|et|fur|l|la|le|les|und|y|zur"
)
_GAP = rf"(?:(?:{_MINOR_WORDS})[^a-z]+)*"
_INITIALS = (
    rf"^[^a-z]*{_GAP}([a-z]{{1,2}})([a-z]{{0,4}})[a-z]*"
    rf"(?:[^a-z]+{_GAP}([a-z])[a-z]*(?:[^a-z]+{_GAP}([a-z]))?)?"
)
_NUMERAL = r"[0-9]+|(?-u:\b)(?:i{2,3}|iv)(?-u:\b)"
# Old Web of Science records cut surnames to this length.
_SURNAME_LETTERS = 8
ANONYMOUS = (
    r"(?i)^\W*(?:anon(?:ymous|yme?)?|no authors?(?: name)?(?: available| listed| found)?|et al|others)\W*$"
)


def plain(text: pl.Expr) -> pl.Expr:
    """Lower case, without accents."""
    # Most text is ASCII, which the slow steps would leave as it is.
    accented = pl.when(text.str.len_bytes() > text.str.len_chars()).then(text)
    folded = accented.str.normalize("NFKD").str.to_lowercase().str.replace_many(_PLAIN | _ACCENTS)
    return folded.fill_null(text.str.to_lowercase())


def letters(text: pl.Expr) -> pl.Expr:
    """Only the letters and digits, plain."""
    return plain(text).str.replace_all(r"[^\p{L}\p{N}]+", "")


def with_derived(
    rows: pl.DataFrame, column: str, derive: Callable[[pl.LazyFrame], pl.LazyFrame]
) -> pl.DataFrame:
    """Add the columns that `derive` makes from `column`, working them out once for each distinct value."""
    values = derive(rows.lazy().select(pl.col(column).drop_nulls().unique()))
    return rows.join(values.collect(), on=column, how="left", maintain_order="left")


def surname_key(surname: pl.Expr) -> pl.Expr:
    """The first letters, and any number, as in "Working Group 2"."""
    number = surname.str.extract("[0-9]+", 0).fill_null("")
    return fingerprint(letters(surname).str.head(_SURNAME_LETTERS) + number)


def initial_key(given: pl.Expr) -> pl.Expr:
    return fingerprint(letters(given.str.head(2)).str.head(1))


def number_key(text: pl.Expr) -> pl.Expr:
    """A volume, issue or first page, without what follows it."""
    return fingerprint(text.str.extract(r"[0-9A-Za-z]+", 0).str.to_lowercase().str.strip_chars_start("0"))


def numerals(text: pl.Expr) -> pl.Expr:
    return text.str.extract_all(_NUMERAL).list.join("")


def _source_keys(sources: pl.LazyFrame) -> pl.LazyFrame:
    """`venue` is the source as spelled. `initials` is what "J ARCHAEOL SCI" shares with its full name.

    That is two letters of the first main word and one of the next two, or six of a lone word, and numerals.
    """
    name = pl.col("name")
    start, more, second, third = (pl.col("words").struct[place] for place in range(4))
    initials = start + pl.coalesce(second + third.fill_null(""), more) + numerals(name)
    return (
        sources.with_columns(name=plain(pl.col("source")))
        .with_columns(words=name.str.extract_groups(_INITIALS))
        .select(
            "source",
            initials=fingerprint(initials),
            venue=fingerprint(name.str.replace_many([".", ","], [""])),
        )
    )


def cited_title(title: pl.Expr) -> pl.Expr:
    """A title up to its first comma past 20 characters, where a reference may go on with something else."""
    opening = title.str.extract(r"^.{0,20}[^,]*", 0)
    return fingerprint(letters(opening) + numerals(title.str.to_lowercase()))


def citation_keys(works: pl.DataFrame) -> pl.DataFrame:
    """Add the keys of the matching rules, from author, initial, year, title, source, volume and page."""
    works = with_derived(works, "source", _source_keys)
    works = with_derived(
        works, "title", lambda titles: titles.with_columns(opening=cited_title(pl.col("title")))
    )
    works = works.with_columns(number_key(pl.col(name)).alias(name) for name in ("volume", "page"))
    return works.with_columns(
        key("by_page", "author", "year", "volume", "page"),
        key("by_page_any_year", "author", "initials", "volume", "page"),
        key("by_page_any_author", optional("initial"), "year", "initials", "volume", "page"),
        key("by_title", "author", "year", "opening"),
        key("by_title_any_year", "author", "initials", "opening"),
        key(
            "by_source",
            "author",
            optional("initial"),
            optional("year"),
            "venue",
            optional("volume"),
            optional("page"),
        ),
    )
