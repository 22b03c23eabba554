"""Reading a cited reference's fields from its text."""

import polars as pl

_YEARS = 1000, 2099
_YEAR = r"(?P<year>1[0-9]{3}|20[0-9]{2})"
_DOI = r"10\.[0-9]{4,9}/(?:[^ ()]|\([^ ()]*\))*(?:[^ ().,;\]]|\([^ ()]*\))"
_SOURCE_IDS = {
    "pmid": r"(?:pmid:? *|pubmed\.ncbi\.nlm\.nih\.gov/)([0-9]+)",
    "openalex": r"(?:^|openalex\.org/|openalex:? ?)(w[0-9]{4,})$",
    "lens": r"((?:[0-9]{3}-){4}[0-9]{2}[0-9x])$",
    "dimensions": r"\b(pub\.[0-9]{6,})",
    "scopus": r"(2-s2\.0-[0-9]+)$",
    "wos": r"^wos:([0-9a-z]+)$",
}

_INITIALS = r"(?:\p{Lu}\p{Ll}?\.[ -]*|\p{Lu}-?)+"
_ET_AL = r"(?:[Ee]t al\.?,? )?"
_AFTER_COMMAS = (
    rf"(?P<surname>[^,()]+), (?P<given>{_INITIALS}), (?:[^,()]+, {_INITIALS}(?:, (?:Jr\.?|II+))?, )*"
)
_PAGE = r"(?P<page>[A-Za-z]{0,2}[0-9]+)"
# Each style: how to tell it, then patterns for the fields. The first pattern to give a field wins.
_PROSE_STYLES = {
    # Scopus from 2023: "Lee A., Roy B., Title, Source, 12, 3, pp. 45-67, (2020)"
    r", \([0-9]{4}\)$": (
        rf"\({_YEAR}\)$",
        rf"^(?P<surname>[^,;]+?) (?P<given>{_INITIALS})[,;] "
        rf"(?:(?:[^,; ]+ ){{1,3}}{_INITIALS}(?:, Jr\.?)?[,;] )*{_ET_AL}(?P<rest>.*)",
        # From 2025 only the first author is named, in full.
        r"^(?P<surname>[^, ]+(?: [^, ]+){0,2}), "
        r"(?P<given>\p{Lu}[^, ]*(?: \p{Lu}[^, ]*){0,3}), (?P<rest>.*, .*)",
        r"^(?P<rest>.*)",
    ),
    # Vancouver: "Lee A, Roy B. Title. Source. 2020;12(3):45-67"
    r"^[^,.]+ \p{Lu}{1,3}[,.] .*[. ]\(?[0-9]{4}(?:[^;:]*; ?|\) )[0-9]": (
        r"^(?P<surname>[^,.]+) (?P<given>\p{Lu}{1,3})(?:, [^.]*)?\. (?P<title>.+?)[.?!] (?P<source>.+?)\.? "
        rf"\(?{_YEAR}(?:[^;:]*; ?|\) )(?P<volume>[0-9]+)(?:[^:.]*: ?{_PAGE})?",
    ),
    # APA: "Lee, A., & Roy, B. (2020). Title. Source, 12(3), 45-67"
    r"\. \([0-9]{4}[a-z]?\)\. ": (
        rf"^(?P<surname>[^,()]+), (?P<given>\p{{Lu}})[^()]*\({_YEAR}[a-z]?\)\. (?P<title>[^.?!]+)"
        rf"(?:. (?P<source>[^,]+), (?P<volume>[0-9]+)[^,]*(?:, {_PAGE})?)?",
    ),
    # Scopus until 2023: "Lee, A., Roy, B., Title (2020) Source, 12 (3), pp. 45-67"
    r"\([0-9]{4}\)": (
        rf"^(?:{_AFTER_COMMAS}{_ET_AL})?(?P<title>.*?) ?\({_YEAR}\) ?(?P<source>.*?)"
        r"(?:, (?P<volume>[0-9]+)[^,]*)?(?:, pp?\. .*|, ,.*|\. ,.*|, art\. no.*|$)",
        r"^(?P<surname>[^,()]+), (?P<given>\p{Lu})\p{Ll}+, \(",
        rf", (?:pp?\.|art\. no\.) {_PAGE}",
    ),
}
_SCOPUS_REST = (
    r"^(?P<title>.*?)(?:, (?P<source>[^,]*\p{L}{2}[^,]*))??(?:, (?P<volume>[0-9]+)[^,]*(?:, [^,]{1,12})??)?"
    rf"(?:, pp?\. {_PAGE}[^,]*)?, \([0-9]{{4}}\)$"
)
_WOS_OPENING = r"^(?:[^,]*, ){0,2}[0-9]{4}(?:,|$)"
_WOS_VOLUME = r", [Vv](?:[0-9][^,]*|[IVXLC]+|[A-Z][0-9]+)$"
_WOS_PAGE = r", (?:[Pp](?:[A-Za-z]{0,6}[0-9][^, ]*|[IVXLCivxlc]+)|ARTN [^,]+)$"
_TRAILING_ID = r", (?:PMID [0-9]+|pub\.[0-9]+).*"
_FIELDS = ("name", "year", "title", "source", "volume", "page")


def source_id_in(text: pl.Expr) -> pl.Expr:
    """The scheme:value id that a lower-case text gives for a work, if any."""
    text = pl.when(text.str.contains("|".join(_SOURCE_IDS.values()))).then(text)
    return pl.coalesce(f"{scheme}:" + text.str.extract(pattern) for scheme, pattern in _SOURCE_IDS.items())


def _cut(references: pl.LazyFrame, field: str, ending: str) -> pl.LazyFrame:
    """Move the end of `source` that matches a pattern, less its ", " and its letter, to a field."""
    found, source = pl.col(field), pl.col("source")
    kept = source.str.len_chars() - found.str.len_chars().fill_null(0)
    return references.with_columns(source.str.extract(ending, 0).alias(field)).with_columns(
        source.str.head(kept), found.str.slice(3).str.strip_prefix("RTN ")
    )


def _web_of_science(references: pl.LazyFrame) -> pl.LazyFrame:
    """Such as "Lee A, 2020, SOURCE, V12, P45, DOI 10.1/x", where any part may be missing."""
    text, second = pl.col("text"), pl.col("second")
    head = text.str.splitn(", DOI ", 2).struct[0].str.strip_chars_end(".")
    head = pl.when(text.str.starts_with("DOI ")).then(None).otherwise(head)
    irregular = pl.when(~text.str.contains(r"^[^,]+, [0-9]{4}, ") | text.str.contains(_TRAILING_ID)).then(
        "head"
    )
    mended = (
        irregular.str.replace(_TRAILING_ID, "")
        .str.replace(r"^([^,]+), ([^,0-9]+), ([0-9]{4}(?:,|$))", "$1 $2, $3")
        .str.replace(r"^([0-9]{4}(?:, |$))", ", $1")
    )
    pieces = (
        mended.fill_null(pl.col("head")).str.splitn(", ", 3).struct.rename_fields(["name", "second", "rest"])
    )
    number = second.str.to_integer(strict=False)
    not_year = pl.when(pl.col("year").is_null()).then(second)
    split = (
        references.with_columns(head=head)
        .with_columns(pieces=pieces)
        .unnest("pieces")
        .with_columns(year=pl.when(number.is_between(*_YEARS)).then(number), title=pl.lit(None, pl.String))
        .with_columns(source=pl.concat_str(pl.lit(""), not_year, "rest", separator=", ", ignore_nulls=True))
    )
    return _cut(_cut(split, "page", _WOS_PAGE), "volume", _WOS_VOLUME).with_columns(
        pl.col("source").str.slice(2)
    )


def _prose(references: pl.DataFrame, patterns: tuple[str, ...]) -> pl.DataFrame:
    absent = pl.lit(None, pl.String)
    found = references.with_columns(**dict.fromkeys(("surname", "given", "rest", *_FIELDS), absent))
    for column, pattern in [*(("text", pattern) for pattern in patterns), ("rest", _SCOPUS_REST)]:
        groups = found[column].str.extract_groups(pattern).struct.unnest()
        found = found.with_columns(pl.col(group.name).fill_null(group) for group in groups)
    # A book has one name, which other sources give as its source.
    title, source = (pl.col(name).replace("", None) for name in ("title", "source"))
    return found.with_columns(
        name=pl.col("surname") + " " + pl.col("given").str.head(1),
        year=pl.col("year").str.to_integer(),
        title=pl.coalesce(title, pl.when(pl.col("volume").is_null()).then(source)),
        source=pl.coalesce(source, title),
    )


def parse_references(references: pl.DataFrame) -> pl.DataFrame:
    """Add name, year, title, source, volume, page, doi, other_doi and id to a table with a `text`.

    The rows come back in another order.

    >>> parsed = parse_references(pl.DataFrame({"text": ["Lee A, 2020, J SOIL, V12, P45, DOI 10.5555/X"]}))
    >>> parsed.select("name", "year", "source", "page", "doi").row(0)
    ('Lee A', 2020, 'J SOIL', '45', '10.5555/x')
    """
    text = pl.col("text")
    bare = ~text.str.contains(" ", literal=True)
    wos = ~bare & text.str.contains(_WOS_OPENING) & ~text.str.contains(r", \([0-9]{4}\)$")
    styled = references.with_columns(bare=bare, wos=wos)
    others = styled.filter(~pl.col("bare"), ~pl.col("wos"))
    parts = [styled.filter("bare").lazy()]
    for sign, patterns in _PROSE_STYLES.items():
        if others.height and (fits := others["text"].str.contains(sign)).any():
            parts.append(_prose(others.filter(fits), patterns).lazy())
            others = others.filter(~fits)
    parts.append(_web_of_science(pl.concat([styled.filter("wos"), others]).lazy()))
    lower, dois = pl.col("lower"), pl.col("dois")
    return (
        pl.concat(parts, how="diagonal")
        .with_columns(lower=text.str.to_lowercase())
        .with_columns(dois=lower.str.extract_all(_DOI), id=source_id_in(lower))
        .with_columns(doi=dois.list.first(), other_doi=dois.list.last())
        .select(
            *references.columns,
            *_FIELDS,
            "doi",
            pl.when(pl.col("other_doi") != pl.col("doi")).then("other_doi"),
            "id",
        )
        .collect()
    )
