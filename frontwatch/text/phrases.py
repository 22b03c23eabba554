"""Phrases that could name a topic, found without a vocabulary.

A phrase is a whole run of words between punctuation and connectives. Parts of a run do not count, so
"neural machine" is never found, though "machine translation" and "neural machine translation" are.
"""

import polars as pl

from frontwatch.text.compounds import join_prefixes
from frontwatch.text.filler import WORDLIKE, connectives, is_filler, is_modifier
from frontwatch.text.normalise import BREAK
from frontwatch.text.tokens import token_words, without_notices

# A hyphenated compound counts as one word.
LONGEST_PHRASE = 3

# "SemEval-2022" would debut anew each year.
_YEAR = r"(?:19|20)\d\d$"
# An acronym in brackets only repeats the words before it.
_DEFINED_ACRONYM = r"^\([A-Z][A-Za-z-]{0,6}[A-Z]s?\)"
_PHRASES = pl.Schema({"row": pl.UInt32, "id": pl.String, "spelling": pl.String})


def title_phrases(titles: pl.Series) -> pl.DataFrame:
    """The phrases of each text, once each: its `row`, the phrase's term as `id`, and a `spelling`.

    >>> titles = pl.Series(["Improving Word Embeddings for Part-of-Speech Tagging"])
    >>> title_phrases(titles)["spelling"].to_list()
    ['word embeddings', 'part-of-speech tagging']
    """
    tokens = without_notices(titles).str.split(" ").to_frame("token").with_row_index("row").explode("token")
    tokens = tokens.filter(pl.col("token") != "")
    if tokens.is_empty():
        return pl.DataFrame(schema=_PHRASES)
    starts_run = pl.col("opens") | pl.col("closes").shift() | (pl.col("row") != pl.col("row").shift())
    term = pl.col("id")
    runs = (
        tokens.join(_described(tokens["token"].unique()), on="token", maintain_order="left")
        .with_columns(run=starts_run.fill_null(True).cum_sum())
        .filter(~pl.col("ends_phrase"))
        .filter(pl.len().over("run") <= LONGEST_PHRASE)
        .group_by("run", maintain_order=True)
        .agg(pl.first("row"), "id", "spelling")
        .select("row", pl.col("id", "spelling").list.join(" "))
    )
    runs = runs.with_columns(join_prefixes(runs["id"]))
    terms = runs.select(term.unique()).filter(~is_filler(term), ~is_modifier(term))
    found = runs.join(terms, on="id", how="semi", maintain_order="left")
    return found.unique(["row", "id"], keep="first", maintain_order=True)


def _described(tokens: pl.Series) -> pl.DataFrame:
    """For each token: its words, its spelling, and whether a run ends before it, after it or at it."""
    words, term = pl.col("words"), pl.col("id")
    bare = pl.col("token").str.replace_all(r"^[^\w]+|[^\w+#]+$", "")
    # Capitals in a title mean nothing, unless a word has them past its first letter.
    spelling = pl.when(bare.str.contains(r"\w\p{Lu}")).then(bare).otherwise(bare.str.to_lowercase())
    wordlike = term.str.contains(WORDLIKE) & ~term.str.contains(rf"\{BREAK}|^\d+(?:th|s)$|{_YEAR}")
    ends_phrase = (
        ~wordlike | term.is_in(connectives()) | pl.col("token").str.contains(f"[$^_]|{_DEFINED_ACRONYM}")
    )
    return (
        pl.DataFrame({"token": tokens, "words": token_words(tokens)})
        .with_columns(id=words.str.strip_chars(f" {BREAK}"), spelling=spelling)
        .with_columns(ends_phrase=ends_phrase)
        .with_columns(
            opens=pl.col("ends_phrase") | words.str.starts_with(BREAK),
            closes=pl.col("ends_phrase") | words.str.ends_with(BREAK),
        )
    )
