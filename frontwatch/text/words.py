"""Papers' texts as lists of normalised words. A load makes them once, for its topics and every forecast."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from frontwatch.executor import in_batches
from frontwatch.text.compounds import JOINED_ACROSS_SPACES, join_prefixes
from frontwatch.text.normalise import BREAK, normalise_keywords
from frontwatch.text.tokens import token_words, without_notices

# Words are held as numbers that all texts of a process share. No result may depend on those numbers.
WORD = pl.Categorical(pl.Categories("word", "frontwatch"))
WORD_LIST = pl.List(WORD)
# The last two repeat what is written with capitals: "Baltic Sea", "LiDAR".
WORDS = ("title_words", "keyword_words", "abstract_words", "name_words", "acronym_words")

_NAMES, _ACRONYMS = r"[a-z,] (?:[A-Z][a-z]+[ -]?)+", r"[A-Za-z0-9]+[A-Z][A-Za-z0-9]*"

Numbers = NDArray[np.uint32]
_TEXTS_AT_ONCE = 4_000


@dataclass(frozen=True)
class Words:
    """Lists of words laid end to end. Text `i` is `numbers[bounds[i] : bounds[i + 1]]`."""

    numbers: Numbers
    bounds: NDArray[np.int64]

    @classmethod
    def of(cls, lists: pl.Series) -> Words:
        """The numbers keep their meaning only while some list of words is alive."""
        lengths = lists.list.len().fill_null(0).to_numpy()
        numbers = lists.cast(WORD_LIST).explode().drop_nulls().to_physical().to_numpy()
        return cls(numbers, np.concatenate([[0], lengths.cumsum(dtype=np.int64)]))

    def texts(self) -> NDArray[np.int32]:
        """The text that each word is in."""
        return np.repeat(np.arange(len(self.bounds) - 1, dtype=np.int32), np.diff(self.bounds))


def with_words(papers: pl.DataFrame) -> pl.DataFrame:
    """Add the `WORDS` of each paper's `title`, `abstract` and list of `keywords`."""
    title, abstract = pl.col("title").cast(str), pl.col("abstract").cast(str)
    titled = pl.when(title.str.contains("[a-z]")).then(title)
    cased = pl.concat_str(titled, abstract, separator=" ", ignore_nulls=True)
    texts = papers.select(
        title_words=title,
        abstract_words=abstract,
        name_words=abstract.str.extract_all(_NAMES).list.eval(pl.element().str.slice(1)).list.join(" ;"),
        acronym_words=cased.str.extract_all(_ACRONYMS).list.join(" ; "),
    )
    words = words_of(pl.concat(texts.iter_columns()))
    columns = {name: words.slice(at * papers.height, papers.height) for at, name in enumerate(texts.columns)}
    return papers.with_columns(keyword_words=_keyword_words(papers["keywords"]), **columns)


def words_of(texts: pl.Series) -> pl.Series:
    """Each text as the words that terms are made of, with a `BREAK` at both ends and for punctuation.

    >>> words_of(pl.Series(["Non rigid Markov models: see https://example.org/hmm"])).to_list()
    [['|', 'nonrigid', 'markov', 'model', '|', 'see', '|', '|']]
    """
    distinct = pl.Categories.random()

    def tokenised(part: pl.DataFrame) -> pl.Series:
        tokens = (f"{BREAK} " + without_notices(part.to_series()) + f" {BREAK}").str.split(" ")
        return tokens.cast(pl.List(pl.Categorical(distinct)))

    def normalised(part: pl.DataFrame) -> pl.Series:
        spelt = part.with_row_index("text").explode("word").drop_nulls()
        spelt = spelt.with_columns(word=each.gather(spelt["word"].to_physical())).explode("word").drop_nulls()
        lists = spelt.set_sorted("text").group_by("text", maintain_order=True).agg("word")["word"]
        return _with_prefixes_joined(lists)

    tokens = pl.concat(in_batches(tokenised, texts.drop_nulls().to_frame(), _TEXTS_AT_ONCE))
    each = _split(token_words(distinct.to_series()))
    lists = pl.concat(in_batches(normalised, tokens.to_frame("word"), _TEXTS_AT_ONCE))
    rows = texts.is_not_null().cum_sum().cast(pl.Int64) - 1
    return lists.gather(rows.set(texts.is_null(), None)).rename(texts.name)


def spelt_out(words: pl.Series) -> pl.Series:
    """Lists of words as texts."""
    return words.cast(pl.List(pl.String)).list.join(" ")


def _split(normalised: pl.Series) -> pl.Series:
    return normalised.str.split(" ").list.filter(pl.element() != "").cast(WORD_LIST)


def _with_prefixes_joined(lists: pl.Series) -> pl.Series:
    """Only the few texts that have such a word are spelt out for it."""
    words, joining = Words.of(lists), pl.Series(JOINED_ACROSS_SPACES).cast(WORD)
    places = np.flatnonzero(np.isin(words.numbers, joining.to_physical().to_numpy(), kind="table"))
    rows = np.unique(np.searchsorted(words.bounds, places, side="right") - 1)
    origin = np.arange(len(lists))
    origin[rows] = len(lists) + np.arange(len(rows))
    return pl.concat([lists, _split(join_prefixes(spelt_out(lists.gather(rows))))]).gather(origin)


def _keyword_words(keywords: pl.Series) -> pl.Series:
    """Each keyword's term, and then the whole text of one with brackets, whose acronym the term omits."""
    keywords = keywords.cast(pl.List(pl.String))
    spellings = keywords.explode().drop_nulls().unique()
    bracketed = spellings.str.contains("(", literal=True).arg_true()
    rest = pl.repeat(BREAK, len(spellings), eager=True)
    rest.scatter(bracketed, spelt_out(words_of(spellings.gather(bracketed))))
    words = pl.element().replace_strict(spellings, normalise_keywords(spellings) + " " + rest, default=None)
    return _split(f"{BREAK} " + keywords.list.eval(words.cast(pl.String)).list.join(" "))
