"""Finding many terms in many texts at once, a word at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from frontwatch.text.words import WORD_LIST, Numbers, Words


class Found(NamedTuple):
    """Where terms of `length` words start, and the number of each."""

    length: int
    starts: NDArray[np.int64]
    terms: NDArray[np.int32]


class _Level(NamedTuple):
    """The distinct openings of one length. Each step is a shorter opening's number, and the next word."""

    words: NDArray[np.bool_]
    steps: pa.Array
    ends: NDArray[np.int32]  # the term that each opening is, or -1
    goes_on: NDArray[np.bool_]


class Finder:
    """Each of the distinct `terms` is sought by itself, so none takes a place from another.

    >>> from frontwatch.text.words import words_of
    >>> finder, text = Finder(pl.Series(["art", "rock art"])), words_of(pl.Series(["Rock art, art"]))
    >>> [(found.starts.tolist(), found.terms.tolist()) for found in finder.search(Words.of(text))]
    [([2, 4], [0, 0]), ([1], [1])]
    """

    def __init__(self, terms: pl.Series) -> None:
        self._lists = terms.str.split(" ").cast(WORD_LIST)
        words, self._levels = Words.of(self._lists), []
        lengths, numbers = np.diff(words.bounds), np.arange(len(terms), dtype=np.int32)
        openings = np.zeros(len(terms), np.int32)
        for length in range(1, lengths.max(initial=0) + 1):
            word = words.numbers[words.bounds[numbers] + length - 1]
            encoded = pa.array(steps(openings, word)).dictionary_encode()
            openings, is_over = encoded.indices.to_numpy(), lengths[numbers] == length
            ends = np.full(len(encoded.dictionary), -1, np.int32)
            ends[openings[is_over]] = numbers[is_over]
            openings, numbers = openings[~is_over], numbers[~is_over]
            # The last place stands for every word with a higher number.
            known = np.append(np.bincount(word) > 0, False)
            goes_on = np.bincount(openings, minlength=len(ends)) > 0
            self._levels.append(_Level(known, encoded.dictionary, ends, goes_on))

    def search(self, texts: Words) -> Iterator[Found]:
        """Every occurrence, the shorter first. Texts end in a `BREAK`, so no term runs on into the next."""
        starts, openings = np.arange(len(texts.numbers)), np.zeros(len(texts.numbers), np.int32)
        for length, level in enumerate(self._levels, 1):
            word = texts.numbers.take(starts + (length - 1), mode="clip") if length > 1 else texts.numbers
            fits = np.flatnonzero(level.words.take(word, mode="clip"))
            openings = pc.index_in(steps(openings[fits], word[fits]), level.steps).fill_null(-1).to_numpy()
            starts, openings = starts[fits[openings >= 0]], openings[openings >= 0]
            terms, longer = level.ends[openings], np.flatnonzero(level.goes_on[openings])
            whole = np.flatnonzero(terms >= 0)
            yield Found(length, starts[whole], terms[whole])
            starts, openings = starts[longer], openings[longer]


def steps(openings: NDArray[np.int32], words: Numbers) -> NDArray[np.int64]:
    """One number for each opening with its next word."""
    return openings.astype(np.int64) << 32 | words
