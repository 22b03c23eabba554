"""The six years that a forecast sees: each phrase's papers in them, and whether it has risen."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse

from frontwatch.analytics.corpus import Corpus
from frontwatch.analytics.rolling import FEWEST_PAPERS, LARGEST_SHARE, periods
from frontwatch.kernels.arrays import Floats, Integers, Mask, rows_of
from frontwatch.kernels.matrices import ones_where
from frontwatch.text import mentions as use
from frontwatch.text.mentions import Mentions, count
from frontwatch.text.recurring import FEWEST_HEADINGS

# The earlier, the recent and the coming years are this many each.
PERIOD = 3
LEAST_RISE = 1.2
# A phrase that has grown by this factor is news, however large it now is.
_SURGE = 5
# Keywords or abstracts count towards a rise if this share of papers has them, and the share is steady.
LEAST_COVERAGE, STEADY_RATIO = 0.4, 2 / 3
# A word is a phrase's acronym if this share of its papers spell the phrase out.
_SPELT_OUT = 0.4
_MOST_CANDIDATES = 2000


def steady_source(corpus: Corpus, mentions: Mentions, spans: list[tuple[int, int]]) -> int:
    """The parts of the records that compare across these periods, lest fuller records pass for a rise."""
    papers = [mentions.sizes[corpus.span(*span)] > 0 for span in spans]
    coverage = np.array([each.sum(axis=0) / max(len(each), 1) for each in papers])
    is_steady = coverage.min(axis=0) >= np.maximum(LEAST_COVERAGE, STEADY_RATIO * coverage.max(axis=0))
    return int(use.TITLE | use.KEYWORD * is_steady[1] | use.ABSTRACT * is_steady[2])


def surprise(now: Floats, before: Floats, scale: float) -> Floats:
    """A rise in standard deviations, where the later period has `scale` times the text of the earlier."""
    return np.asarray((now - before * scale) / np.sqrt((now + before) * scale + 1))


class Window:
    """Papers are counted from the first of the six years. Nothing before or after them is looked at."""

    def __init__(self, corpus: Corpus, mentions: Mentions, year: int) -> None:
        self.corpus, self.mentions, self.year = corpus, mentions, year
        self.span = corpus.span(year - 2 * PERIOD + 1, year)
        self.bounds = np.searchsorted(corpus.years[self.span], range(year - 2 * PERIOD + 1, year + 2))
        self.recent_rows = slice(int(self.bounds[PERIOD]), int(self.bounds[-1]))
        self.recent_papers = self.recent_rows.stop - self.recent_rows.start
        self.source = steady_source(corpus, mentions, periods(year)[:2])
        self.sizes = mentions.volumes(self.source, self.span)
        self.volumes = np.diff(np.append(0, self.sizes.cumsum())[self.bounds])
        self.volume = max(int(self.volumes[PERIOD:].sum()), 1)
        self.scale = self.volume / max(int(self.volumes[:PERIOD].sum()), 1)

        self._uses = rows_of(mentions.uses, self.span)
        self.acronyms = _acronyms(self._uses, mentions.acronyms)
        self._long_forms = np.fromiter(self.acronyms, np.int64)
        self._with_acronyms = self.uses(self._long_forms)
        years = (slice(*bounds) for bounds in pairwise(self.bounds))
        self.yearly = np.array([self._count(rows, self.source) for rows in years], float)
        self.earlier, self.recent = self.yearly[:PERIOD].sum(axis=0), self.yearly[PERIOD:].sum(axis=0)
        self.expected = self.earlier * self.scale
        self.rise = surprise(self.recent, self.earlier, self.scale)

    def uses(self, phrases: Integers, rows: slice | None = None) -> sparse.csr_array:
        """Papers x these phrases, with each acronym's uses added to those of its long form."""
        uses = self._uses if rows is None else self._uses[rows] if rows.step else rows_of(self._uses, rows)
        places = np.flatnonzero(np.isin(phrases, self._long_forms)).astype(np.int32)
        short = uses[:, [self.acronyms[phrase] for phrase in phrases[places].tolist()]]
        # A sum would carry, so the acronyms' bits ride in the upper half until the two are one entry.
        entries = short.data.astype(np.uint32) << 16, places[short.indices], short.indptr
        both = uses[:, phrases] + sparse.csr_array(entries, (uses.shape[0], len(phrases)))
        both.data = (both.data | both.data >> 16).astype(np.uint16)
        return both

    def recently(self, bits: int) -> Integers:
        return self._count(self.recent_rows, bits)

    def _count(self, rows: slice, bits: int) -> Integers:
        papers = count(rows_of(self._uses, rows), bits)
        papers[self._long_forms] = count(rows_of(self._with_acronyms, rows), bits)
        return papers

    def variants(self, phrase: int) -> list[int]:
        return [phrase, *([self.acronyms[phrase]] if phrase in self.acronyms else [])]

    def long_form(self, phrase: int) -> int:
        """The phrase, or the one whose acronym it is."""
        return next((long for long, short in self.acronyms.items() if short == phrase), phrase)

    @cached_property
    def known(self) -> Mask:
        """The phrases that head some recent papers, but not so many that they are the field itself."""
        known = self.recently(use.TITLE | self.source & use.KEYWORD) >= FEWEST_HEADINGS
        known[list(self.acronyms.values())] = False
        is_part = self.recent <= LARGEST_SHARE * self.recent_papers
        return np.asarray(known & (is_part | (self.recent >= _SURGE * (self.expected + 1))))

    @cached_property
    def tried(self) -> Mask:
        """Those that are common enough to judge, and that authors use as a name for something."""
        recent = self.recently(self.source & ~use.KEYWORD)
        whole = self.recently(use.WHOLE if self.source & use.ABSTRACT else use.WHOLE_IN_TITLE)
        in_titles = self.recently(use.TITLE) >= np.maximum(FEWEST_HEADINGS, recent / 8)
        in_titles &= (whole >= np.maximum(2, recent / 10)) & (recent >= FEWEST_PAPERS)
        in_keywords = self.recently(use.AS_KEYWORD) >= np.maximum(FEWEST_PAPERS, 0.75 * self.recent)
        return np.asarray(self.known & (self.recent >= FEWEST_PAPERS) & (in_titles | in_keywords))

    @cached_property
    def has_risen(self) -> Mask:
        return np.asarray(
            (self.recent >= FEWEST_PAPERS) & (self.recent + 2 >= LEAST_RISE * (self.expected + 2))
        )

    @cached_property
    def candidates(self) -> Integers:
        """The phrases that were tried and have risen; of very many, the surest."""
        risen = np.flatnonzero(self.tried & self.has_risen)
        return np.sort(risen[np.argsort(-self.rise[risen], kind="stable")[:_MOST_CANDIDATES]])


def _acronyms(uses: sparse.csr_array, pairs: Integers) -> dict[int, int]:
    """For each phrase that has one in these papers, its acronym: the one that it shares most papers with."""
    papers, capitals = count(uses, use.ANYWHERE), count(uses, use.AS_ACRONYM)
    long, short = pairs.T
    likely = (count(uses, use.TITLE | use.KEYWORD)[long] >= FEWEST_HEADINGS) & (
        (capitals[short] >= np.maximum(3, papers[short] / 2)) & (papers[long] >= _SPELT_OUT * papers[short])
    )
    long, short = long[likely], short[likely]
    shared = ones_where(uses[:, long]).multiply(ones_where(uses[:, short])).sum(axis=0)
    found: dict[int, int] = {}
    for place in np.argsort(-shared, kind="stable"):
        if shared[place] >= max(3, _SPELT_OUT * papers[short[place]]) and short[place] not in found.values():
            found.setdefault(int(long[place]), int(short[place]))
    return found
