"""From spellings to terms: the normalised text that identifies a keyword or a topic."""

import re
from collections.abc import Callable

import polars as pl
import pyarrow as pa

from frontwatch.text.case import without_shouting, word_form
from frontwatch.text.compounds import join_hyphenated, join_prefixes

# Stands for punctuation in normalised text, so that no term is matched across it.
BREAK = "|"
MOST_WORDS = 20

_LETTERS = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "&": " and "}
_LETTERS |= {letter.upper(): plain.upper() for letter, plain in _LETTERS.items() if letter in "æœøłđ"}
_PUNCTUATION = r"""[,.;:!?()\[\]{}"“”=<>|•。、—]"""
# Signs that tell C++ and C# from C, or Ca2+ from Ca, belong to the word.
_WORD = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:\.\d+)*(?:[+#*]+\B)?"
_PLACEHOLDERS = ("", "n a", "none", "null", "not available", "not applicable", "no keyword", "keyword")
_BRACKETS = re.compile(r"([^()]+?)\s*\(([^()]+)\)")
_ROMAN_NUMERAL = re.compile(r"[ivx]+")
_LONGEST_ACRONYM = 10
_LONGEST_KEYWORD = 300
_WORD_SHARE = 0.025
_COMMON_SHARE = 0.15


def normalise_keywords(spellings: pl.Series) -> pl.Series:
    """The term of each spelling, or null for one that says nothing. No spelling affects another's term.

    >>> normalise_keywords(pl.Series(["Support-Vector Machines (SVMs)", "Café", "C++", "n/a"])).to_list()
    ['support vector machine', 'cafe', 'c++', None]
    """
    return _on_distinct(spellings.cast(pl.String), _terms)


def normalise_words(texts: pl.Series) -> pl.Series:
    """Short texts as base forms joined by spaces, with `BREAK` for punctuation."""
    plain = (
        texts.str.normalize("NFKD")
        .str.replace_all(r"([a-zA-Zα-ωΑ-Ω])[\u0300-\u036f]+", "${1}")
        .str.replace_all(r"(?i)</?(?:i|b|em|sub|sup|inf|scp)>|\p{Cf}|['’]s\b|['’]", "")
        .str.replace_many(_LETTERS)
        .str.replace_all(r"(?i)\B\.net\b", "dotnet")
    )
    broken = join_hyphenated(plain).str.replace_all(_PUNCTUATION.replace(".", "") + r"|\.\B|\B\.", BREAK)
    return join_prefixes(map_words(broken.str.extract_all(rf"{_WORD}|\{BREAK}"), _word_forms))


def map_words(words: pl.Series, convert: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Convert each distinct word of these lists once, and join each list with spaces."""
    lists = words.to_arrow()
    converted = _on_distinct(pl.Series(lists.values), lambda distinct: convert(distinct).replace("", None))
    rebuilt = pa.LargeListArray.from_arrays(lists.offsets, converted.to_arrow(), mask=lists.is_null())
    return pl.Series(words.name, rebuilt).list.join(" ", ignore_nulls=True)


def _on_distinct(values: pl.Series, convert: Callable[[pl.Series], pl.Series]) -> pl.Series:
    encoded = values.to_arrow().dictionary_encode()
    return convert(pl.Series(values.name, encoded.dictionary)).gather(pl.Series(encoded.indices))


def readable_names(uses: pl.DataFrame) -> pl.DataFrame:
    """A `name` for each `id`, given the `papers` of each `spelling`: the commonest without idle capitals."""
    spelling, papers = pl.col("spelling"), pl.col("papers")
    capitals, small = pl.col("capitals"), pl.col("small")
    # Web of Science writes its own keywords in capitals, and a short one may be an acronym or a word.
    is_word = (papers * ~capitals).sum().over("id") >= _WORD_SHARE * papers.sum().over("id")
    shouts = capitals & (spelling.str.contains(r"\p{Lu}{5}|\p{Lu}{4}[ -]\p{Lu}{3}") | is_word)
    # Many journals capitalise every keyword, but few authors write a proper noun small.
    is_common = (papers * small).sum().over("id") >= _COMMON_SHARE * (papers * ~capitals).sum().over("id")
    quiet = spelling.str.to_lowercase().str.replace_all("-", " ")
    return (
        uses.group_by("id", "spelling")
        .agg(papers.sum())
        .with_columns(
            capitals=spelling == spelling.str.to_uppercase(), small=spelling.str.contains(r"^\p{Ll}")
        )
        .with_columns(shouts=shouts, plain=small & is_word & is_common)
        .sort("shouts", "plain", "papers", "spelling", descending=[False, True, True, True])
        .unique("id", keep="first")
        .select("id", name=pl.when("shouts").then(quiet).otherwise(spelling))
        .with_columns(pl.col("name").str.replace_all(r"\s+", " ").str.strip_chars(" .,;"))
        .sort("id")
    )


def _abbreviates(short: str, long: str) -> bool:
    """Whether `short` could be an acronym of `long`: it starts a word, and its letters follow in order."""
    letters = "".join(filter(str.isalnum, short.removesuffix("s").lower()))
    if " " in short.strip() or not 2 <= len(letters) <= min(_LONGEST_ACRONYM, len(long) // 2):
        return False
    start = re.search(rf"\b(?:e(?=x))?{re.escape(letters[0])}", long.lower())
    if start is None or _ROMAN_NUMERAL.fullmatch(letters):
        return False
    rest = iter(long.lower()[start.end() :])
    return all(letter in rest for letter in letters[1:])


def defined_acronym(spelling: str) -> str | None:
    """The acronym of a keyword written "term (acronym)" or "acronym (term)"."""
    brackets = _BRACKETS.fullmatch(spelling) if len(spelling) <= _LONGEST_KEYWORD else None
    return _long_and_short(brackets)[1] if brackets else None


def _long_and_short(brackets: re.Match[str]) -> tuple[str, str | None]:
    before, inside = brackets.groups()
    if _abbreviates(inside, before):
        return before, inside
    return (inside, before) if _abbreviates(before, inside) else (brackets[0], None)


def _without_acronym(brackets: re.Match[str]) -> str:
    return _long_and_short(brackets)[0]


def _terms(spellings: pl.Series) -> pl.Series:
    bracketed = spellings.str.contains("(", literal=True) & (spellings.str.len_chars() <= _LONGEST_KEYWORD)
    places = bracketed.arg_true()
    plain = pl.Series(
        [_BRACKETS.sub(_without_acronym, text) for text in spellings.gather(places)], dtype=pl.String
    )
    words = normalise_words(without_shouting(spellings.clone().scatter(places, plain)))
    terms = words.str.replace_all(rf"[ {BREAK}]+", " ").str.strip_chars()
    return terms.replace(list(_PLACEHOLDERS), [None] * len(_PLACEHOLDERS))


def _word_forms(words: pl.Series) -> pl.Series:
    forms = words.to_frame("word").lazy().select(word_form(pl.col("word"))).collect()
    return forms.to_series().str.replace_all("ς", "σ", literal=True)


def typed_term(phrase: str) -> str | None:
    """The term of a phrase that a user asks about, unless it has no words or too many."""
    term: str | None = normalise_keywords(pl.Series([phrase]))[0]
    return term if term and len(term.split()) <= MOST_WORDS else None
