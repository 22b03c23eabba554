"""Which papers contain which phrases, and how each is used there.

A paper has a phrase if its words stand in a row in the title, the abstract or one keyword. Nothing else that
is sought has a say in that, so every count equals a search for that phrase alone.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from frontwatch.executor import in_batches
from frontwatch.kernels.matrices import membership, ones_where, only_entries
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
_OPENING_WORDS, _PAPERS_AT_ONCE = 20, 7_500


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

    def papers_of(self, groups: Sequence[Sequence[int]], bits: int = ANYWHERE) -> sparse.csr_array:
        """Groups x papers, with a one where the paper uses a phrase of the group with any of these bits."""
        uses = self.of_phrases[np.array([phrase for group in groups for phrase in group], np.int64)]
        owners = membership(
            np.repeat(np.arange(len(groups)), np.array([*map(len, groups)], np.int64)), len(groups)
        )
        return ones_where((owners.T.tocsr() @ having(uses, bits)).sorted_indices())

    def volumes(self, source: int, papers: slice) -> NDArray[np.int64]:
        """How much text each of these papers has in these places."""
        return np.asarray(self.sizes[papers] @ [int(source & place > 0) for place in _PLACES])


def find_mentions(papers: pl.DataFrame, meanings: pl.DataFrame) -> Mentions:
    """Seek the phrases that recur in the titles or keywords of papers with `WORDS`, there and in abstracts.

    `meanings` has more terms to seek: each `term`, and the `topic` that it stands for, or null to ignore it.

    >>> from frontwatch.text.words import with_words
    >>> texts = pl.DataFrame({"title": ["Rock art"] * 3 + ["Caves"], "abstract": "Rock arts"})
    >>> papers = with_words(texts.with_columns(keywords=None))
    >>> found = find_mentions(papers, pl.DataFrame({"term": ["cave"], "topic": ["rock"]}))
    >>> [int(found.uses[3, found.terms.index_of(term)] & ANYWHERE) for term in ("rock", "rock art")]
    [5, 4]
    """
    own = recurring_phrases(pl.concat([papers["title_words"], papers["keyword_words"]])).to_frame()
    term = pl.col("term")
    sought = pl.concat([meanings.select("term", "topic"), own.with_columns(topic=solid(term))])
    sought = pl.concat([sought, *(sought.with_columns(form(term)) for form in (solid, apart))])
    sought = pl.concat([sought, initials(sought).select("term", topic="term")])
    sought = sought.unique("term", keep="first", maintain_order=True).drop_nulls()
    sought = sought.with_columns(phrase=(pl.col("topic").rank("dense") - 1).cast(pl.Int32))
    terms, finder = sought["topic"].unique().sort().rename("term"), Finder(sought["term"])
    kinds = WORD.categories.to_series().replace_strict(_KINDS, default=_CONTENT, return_dtype=pl.Int8)
    search = partial(_search, finder, sought["phrase"].to_numpy(), kinds.to_numpy())
    batches = in_batches(search, papers.select(WORDS), _PAPERS_AT_ONCE)
    return Mentions(
        terms,
        sought.filter(pl.col("term") != pl.col("topic")).select("term", "phrase").sort("term"),
        sparse.vstack([uses for uses, _ in batches], "csr"),
        np.vstack([sizes for _, sizes in batches]),
    )


def having(uses: sparse.csr_array, bits: int) -> sparse.csr_array:
    """A one for each use with any of these bits."""
    return ones_where(only_entries(uses, uses.data & bits > 0))


def count(uses: sparse.csr_array, bits: int) -> NDArray[np.int64]:
    """For each phrase, the papers that use it with any of these bits."""
    return np.bincount(uses.indices[uses.data & bits > 0], minlength=uses.shape[1])


def place_names(source: int) -> list[str]:
    return [name for place, name in _PLACES.items() if source & place]


def _search(
    finder: Finder, phrases: NDArray[np.int32], kinds: NDArray[np.int8], papers: pl.DataFrame
) -> tuple[sparse.csr_array, NDArray[np.int32]]:
    """These papers' rows of `uses` and of `sizes`. `phrases` has the phrase of each of the finder's terms."""
    # One number holds a paper, a phrase and the bits of one occurrence, so that a sort gathers them.
    keys, sizes = [np.zeros(0, np.int64)], []
    for place, column in enumerate(WORDS):
        words, where = Words.of(papers[column]), 1 << place
        paper, kind, table = words.texts().astype(np.int64), kinds[words.numbers], _uses_by_neighbours(where)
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
    return uses, np.column_stack(sizes).astype(np.int32)


def _firsts(ordered: NDArray[np.int64]) -> NDArray[np.int64]:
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
