"""Which papers contain which phrases, and how each is used there.

A paper has a phrase if its words stand in a row in the title, the abstract or one keyword. Nothing else that
is sought has a say in that, so every count equals a search for that phrase alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from frontwatch.executor import in_batches, release_memory
from frontwatch.kernels.arrays import Integers, sets_as_rows
from frontwatch.kernels.matrices import ones_where, only_entries
from frontwatch.text.compounds import apart, solid
from frontwatch.text.normalise import BREAK
from frontwatch.text.recurring import GRAMMAR, initials, recurring_phrases
from frontwatch.text.search import Finder
from frontwatch.text.words import WORD, WORDS, Words

# Where a paper has the phrase, in the order of WORDS.
TITLE, KEYWORD, ABSTRACT, AS_NAME, AS_ACRONYM = 1, 2, 4, 8, 16
ANYWHERE = TITLE | KEYWORD | ABSTRACT
_PLACES = {TITLE: "titles", KEYWORD: "keywords", ABSTRACT: "abstracts"}
# It ends a run of content words, or is the whole of one.
AS_HEAD, WHOLE, WHOLE_IN_TITLE, AS_KEYWORD = 32, 64, 128, 256
REPEATED, IN_OPENING, BEFORE_OF, AFTER_ARTICLE, AFTER_IN, AFTER_BEARING = (1 << bit for bit in range(9, 15))

_BEARINGS = [
    north + east + ending
    for north in ("", "north", "south")
    for east in ("", "east", "west")
    for ending in ("", "ern")
    if north or east
]
# The kinds of word. Those before _JOINER are content words.
_BEARING, _CONTENT, _JOINER, _OF, _IN, _ARTICLE = range(6)
_KINDS = {
    **dict.fromkeys(_BEARINGS, _BEARING),
    **dict.fromkeys([BREAK, *GRAMMAR], _JOINER),
    **dict.fromkeys(("a", "an", "the", "its", "our", "their", "this", "these"), _ARTICLE),
    **dict.fromkeys(("in", "from", "at"), _IN),
    "of": _OF,
}
_HEADINGS = ("title_words", "keyword_words")
_Found = tuple[Integers, sparse.csr_array, NDArray[np.int32]]
_OPENING_WORDS, _PAPERS_AT_ONCE, _COUNTED_AT_ONCE = 20, 7_500, 1 << 21


@dataclass(frozen=True, eq=False)
class Mentions:
    """Phrases are numbered in the order of their terms, so that ties do not depend on what else is sought."""

    terms: pl.Series
    synonyms: pl.DataFrame  # each further `term` that counts as the `phrase` of this number
    uses: sparse.csr_array  # papers x phrases, with the bits above
    sizes: NDArray[np.int32]  # papers x (title, keywords, abstract): the distinct content words

    @cached_property
    def of_phrases(self) -> sparse.csr_array:
        """Phrases x papers."""
        return self.uses.T.tocsr()

    @cached_property
    def acronyms(self) -> NDArray[np.int64]:
        """Rows of a phrase's number, and the number of one that is spelt like its initials."""
        numbered = self.terms.to_frame("term").with_row_index("phrase")
        forms = pl.concat([numbered, self.synonyms.select(numbered.columns).cast(numbered.schema)])
        pairs = initials(forms).join(numbered, on="term", suffix="_short")
        return pairs.select("phrase", "phrase_short").unique().sort(pl.all()).cast(pl.Int64).to_numpy()

    def papers(self, phrases: Sequence[int], bits: int = ANYWHERE) -> Integers:
        """The papers that use one of these phrases with any of these bits, in order."""
        uses = self.of_phrases
        spans = (slice(*uses.indptr[phrase : phrase + 2]) for phrase in phrases)
        found = np.sort(np.concatenate([uses.indices[span][uses.data[span] & bits > 0] for span in spans]))
        return found[_firsts(found)]

    def papers_of(self, groups: Sequence[Sequence[int]], bits: int = ANYWHERE) -> sparse.csr_array:
        """Groups x papers, with a one for each of a group's `papers`."""
        return sets_as_rows([self.papers(group, bits) for group in groups], self.uses.shape[0])

    def volumes(self, source: int, papers: slice) -> NDArray[np.int64]:
        """How much text each of these papers has in these places."""
        return np.asarray(self.sizes[papers] @ [int(source & place > 0) for place in _PLACES])


def find_mentions(
    words: Callable[[Sequence[str]], Iterable[pl.DataFrame]], meanings: pl.DataFrame
) -> Mentions:
    """Seek the phrases that recur in titles or keywords, there and in abstracts.

    `words` gives the papers part by part, each with its `row` in the result and the wanted of its `WORDS`.
    `meanings` has more terms to seek: each `term`, and the `topic` that it stands for, or null to ignore it.

    >>> from frontwatch.text.words import with_words
    >>> texts = pl.DataFrame({"title": ["Rock art"] * 3 + ["Caves"], "abstract": "Rock arts"})
    >>> papers = with_words(texts.with_columns(keywords=None)).with_row_index("row")
    >>> found = find_mentions(lambda _: [papers], pl.DataFrame({"term": ["cave"], "topic": ["rock"]}))
    >>> [int(found.uses[3, found.terms.index_of(term)] & ANYWHERE) for term in ("rock", "rock art")]
    [5, 4]
    """
    own = recurring_phrases(
        pl.concat(part[name] for part in words(_HEADINGS) for name in _HEADINGS)
    ).to_frame()
    term = pl.col("term")
    sought = pl.concat([meanings.select("term", "topic"), own.with_columns(topic=solid(term))])
    sought = pl.concat([sought, *(sought.with_columns(form(term)) for form in (solid, apart))])
    sought = pl.concat([sought, initials(sought).select("term", topic="term")])
    sought = sought.unique("term", keep="first", maintain_order=True).drop_nulls()
    sought = sought.with_columns(phrase=(pl.col("topic").rank("dense") - 1).cast(pl.Int32))
    synonyms = sought.filter(pl.col("term") != pl.col("topic")).select("term", "phrase").sort("term")
    search = partial(_search, Finder(sought["term"]), sought["phrase"].to_numpy())
    batches = [each for part in words(WORDS) for each in in_batches(search, part, _PAPERS_AT_ONCE)]
    uses, sizes = _in_order(batches)
    release_memory()
    return Mentions(sought["topic"].unique().sort().rename("term"), synonyms, uses, sizes)


def _in_order(batches: list[_Found]) -> tuple[sparse.csr_array, NDArray[np.int32]]:
    """The batches' `uses` and `sizes`, each paper in its row. Each batch leaves the list once copied."""
    order = np.argsort(np.concatenate([rows for rows, _, _ in batches]))
    sizes, phrases = np.vstack([sizes for _, _, sizes in batches])[order], batches[0][1].shape[1]
    lengths = np.concatenate([np.diff(uses.indptr) for _, uses, _ in batches])[order]
    bounds = np.append(0, lengths.cumsum()).astype(sparse.get_index_dtype(maxval=lengths.sum()))
    bits, columns = np.empty(bounds[-1], np.uint16), np.empty(bounds[-1], np.int32)
    while batches:
        rows, uses, _ = batches.pop()
        places = np.repeat(bounds[rows] - uses.indptr[:-1], np.diff(uses.indptr)) + np.arange(uses.nnz)
        bits[places], columns[places] = uses.data, uses.indices
    return sparse.csr_array((bits, columns, bounds), (len(order), phrases)), sizes


def having(uses: sparse.csr_array, bits: int) -> sparse.csr_array:
    """A one for each use with any of these bits."""
    return ones_where(only_entries(uses, uses.data & bits > 0))


def count(uses: sparse.csr_array, bits: int) -> NDArray[np.int64]:
    """For each phrase, the papers that use it with any of these bits."""
    papers = np.zeros(uses.shape[1], np.int64)
    for start in range(0, uses.nnz, _COUNTED_AT_ONCE):
        part = slice(start, start + _COUNTED_AT_ONCE)
        papers += np.bincount(uses.indices[part].compress(uses.data[part] & bits > 0), minlength=len(papers))
    return papers


def place_names(source: int) -> list[str]:
    return [name for place, name in _PLACES.items() if source & place]


def _search(finder: Finder, phrases: NDArray[np.int32], papers: pl.DataFrame) -> _Found:
    """These papers' `row`s, with their `uses` and `sizes`. The finder's terms stand for `phrases`."""
    # One number holds a paper, a phrase and the bits of one occurrence, so that a sort gathers them.
    keys, sizes = [np.zeros(0, np.int64)], []
    for place, column in enumerate(WORDS):
        words, where = Words.of(papers[column]), 1 << place
        paper, kind, table = words.texts().astype(np.int64), _kinds(words), _uses_by_neighbours(where)
        for length, starts, terms in finder.search(words):
            bits, owners = table[kind[starts - 1], kind[starts + length]], paper[starts]
            if where == ABSTRACT:
                bits[starts - words.bounds[owners] < _OPENING_WORDS] |= IN_OPENING
            keys.append((owners << 31 | phrases[terms]) << 16 | bits)
        if where & ANYWHERE:
            used = np.sort((paper << 32 | words.numbers)[kind < _JOINER])
            sizes.append(np.bincount(used[_firsts(used)] >> 32, minlength=papers.height))
    ordered = np.sort(np.concatenate(keys))
    pairs, each = ordered >> 16, ordered.astype(np.uint16)
    firsts = _firsts(pairs)
    bits = np.bitwise_or.reduceat(each, firsts)
    bits[np.add.reduceat(each & ABSTRACT, firsts, dtype=np.int32) > ABSTRACT] |= REPEATED
    pairs, bits = pairs[firsts[bits & ANYWHERE > 0]], bits[bits & ANYWHERE > 0]
    rows = np.searchsorted(pairs, np.arange(papers.height + 1) << 31).astype(np.int32)
    shape = papers.height, int(phrases.max(initial=-1)) + 1
    uses = sparse.csr_array((bits, (pairs & (1 << 31) - 1).astype(np.int32), rows), shape)
    return papers["row"].to_numpy(), uses, np.column_stack(sizes).astype(np.int32)


def _kinds(words: Words) -> NDArray[np.int8]:
    numbers = pl.Series(list(_KINDS)).cast(WORD).to_physical().to_numpy()
    # The last place stands for every word with a higher number.
    kinds = np.full(numbers.max() + 2, _CONTENT, np.int8)
    kinds[numbers] = list(_KINDS.values())
    return kinds.take(words.numbers, mode="clip")


def _firsts(ordered: Integers) -> NDArray[np.int64]:
    """Where each run of equal numbers begins."""
    return np.flatnonzero(np.append(len(ordered) > 0, ordered[1:] != ordered[:-1]))


def _uses_by_neighbours(where: int) -> NDArray[np.uint16]:
    """The bits of an occurrence in this place, by the kinds of the words before and after it."""
    before, after = np.indices((_ARTICLE + 1,) * 2)
    # A word before an article is a verb.
    is_head = (after >= _JOINER) & (after != _ARTICLE)
    is_whole = is_head & (before >= _JOINER)
    if where & ~(TITLE | ABSTRACT):
        return np.asarray(where | AS_KEYWORD * (is_whole & (where == KEYWORD)), np.uint16)
    bits = (
        where
        | AS_HEAD * is_head
        | WHOLE * is_whole
        | WHOLE_IN_TITLE * (is_whole & (where == TITLE))
        | BEFORE_OF * (after == _OF)
        | AFTER_ARTICLE * (before == _ARTICLE)
        | AFTER_IN * (before == _IN)
        | AFTER_BEARING * (before == _BEARING)
    )
    return np.asarray(bits, np.uint16)
