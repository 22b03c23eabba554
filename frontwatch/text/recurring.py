"""The phrases that are worth seeking in a corpus: those that recur in its headings, and their acronyms."""

import numpy as np
import polars as pl
import pyarrow as pa

from frontwatch.text.normalise import BREAK
from frontwatch.text.search import steps
from frontwatch.text.words import WORD, Words

LONGEST = 4
FEWEST_HEADINGS = 3

# No phrase that is found begins or ends with one of these.
GRAMMAR = """
    a about above across after again against all almost along also although always among amongst an and
    another any are around as at based be because been before behind being below besides between beyond both
    but by can cannot could despite did do does during each either etc even ever every for from further had
    has have having he hence her here his how however i if in including instead into is it its itself just
    like may might more most much must my namely neither never new no nor not novel now of often on once only
    onto or other our over own per rather same several she should since so some such than that the their them
    then there therefore these they this those though through throughout thus to too toward towards under
    unlike until upon us use used using versus very via vs was we were what when where whereas whether which
    while who whom whose why will with within without would yet you your
""".split()  # noqa: SIM905


def recurring_phrases(headings: pl.Series) -> pl.Series:
    """The terms of up to LONGEST words that occur often enough in these lists of words, in order.

    One that does not has no longer form.
    """
    words, spelt = Words.of(headings).numbers, WORD.categories.to_series()
    is_content, is_break = (
        each.fill_null(False).to_numpy() for each in (~spelt.is_in([BREAK, *GRAMMAR]), spelt == BREAK)
    )
    starts = np.flatnonzero(is_content[words])
    openings, stems, found = np.zeros(len(starts), np.int32), pl.Series([""]), []
    for length in range(LONGEST):
        goes_on = ~is_break[words[starts + length]]
        starts, openings = starts[goes_on], openings[goes_on]
        encoded = pa.array(steps(openings, words[starts + length])).dictionary_encode()
        places = encoded.indices.to_numpy()
        common = np.bincount(places) >= FEWEST_HEADINGS
        stem, last = np.divmod(encoded.dictionary.to_numpy()[common], 1 << 32)
        terms = stems.gather(stem) + spelt.gather(last)
        found.append(terms.filter(is_content[last]))
        stems, starts = terms + " ", starts[common[places]]
        openings = (np.cumsum(common, dtype=np.int32) - 1)[places[common[places]]]
    return pl.concat(found).rename("term").sort()


def initials(terms: pl.DataFrame) -> pl.DataFrame:
    """The rows of several words, with each `term` abbreviated, with and without its joining words."""
    longer = terms.filter(pl.col("term").str.contains(" "))
    words, word = pl.col("term").str.split(" "), pl.element()
    forms = [
        words.list.eval(kept.str.head(1)).list.join("").str.to_lowercase()
        for kept in (word, word.filter(~word.is_in(GRAMMAR)))
    ]
    forms += [form.str.to_uppercase() for form in forms]
    found = pl.concat(longer.with_columns(form) for form in forms).unique(maintain_order=True)
    return found.filter(pl.col("term").str.len_chars() > 1, ~pl.col("term").is_in(GRAMMAR))
