"""Whether the default fronts' states come true, their names fit, and an update leaves them in place."""

from dataclasses import replace
from itertools import chain, starmap

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.corpora import loaded_store
from benchmarks.measure import markdown
from frontwatch.analytics.fronts.analysis import analyse
from frontwatch.analytics.fronts.settings import FrontSettings
from frontwatch.analytics.terms import NEVER
from frontwatch.analytics.years import choose_period
from frontwatch.kernels.matrices import membership
from frontwatch.steps.corpus import CorpusReader
from frontwatch.text.normalise import normalise_keywords
from frontwatch.text.words import spelt_out, words_of

# The years in which a past window ends.
PAST = {
    "archaeology": range(2004, 2021),
    "information-science": range(2005, 2013),
    "arxiv-networks": range(2011, 2017),
}
AHEAD, HELD_BACK, SEEDS = 3, 0.02, (1, 2)


def fronts_of(corpus, last_year=None, from_year=None):
    corpus, last_year, _ = choose_period(corpus, last_year)
    return analyse(corpus, last_year, FrontSettings(from_year=from_year))


def newest(fronts):
    return fronts.filter(pl.col("start_year") == pl.col("start_year").max())


def text_vectors(corpus):
    texts = corpus.papers.select(pl.concat_str("title", "abstract", separator=" ", ignore_nulls=True))[:, 0]
    vectoriser = TfidfVectorizer(stop_words="english", min_df=3, sublinear_tf=True)
    return sparse.csr_array(vectoriser.fit_transform(texts))


def nearest_fronts(vectors, labels):
    """Each paper's nearest front by its text. A member is left out of its own front's centre."""
    members = membership(labels)
    centres = (members.T @ vectors).toarray()
    products, own = vectors @ centres.T, members.toarray()
    lengths = (centres**2).sum(axis=1) - own * (2 * products - 1)
    return ((products - own) / np.sqrt(np.maximum(lengths, 1e-9))).argmax(axis=1)


def outcomes(corpus, vectors, year):
    """The major fronts of the window to `year`, as seen then, and whether their share of papers rose after.

    The papers of the window and of the next three years are dealt to the fronts by one rule.
    """
    analysis = fronts_of(corpus.until(year), year, from_year=year - 9)
    fronts, span = newest(analysis.tables["fronts"]), corpus.span(year - 4, year + AHEAD)
    labels = analysis.windows[-1].clustering.labels
    dealt = nearest_fronts(
        vectors[span], np.pad(labels, (0, span.stop - span.start - len(labels)), constant_values=-1)
    )
    years = corpus.years[span]
    window, latest, ahead = (
        np.bincount(dealt[part], minlength=fronts.height) / part.sum()
        for part in (years <= year, (years > year - AHEAD) & (years <= year), years > year)
    )
    return fronts.with_columns(on_window=ahead > window, on_latest=ahead > latest).filter("major")


def outcome_row(name, judged):
    cells = []
    for states in (["growing"], ["new"], ["steady"], ["fading"], ["new", "steady", "fading"]):
        some = judged.filter(pl.col("state").is_in(states))
        gained = some.height and (some["on_window"].mean(), some["on_latest"].mean())
        cells.append("{:.0%} ({:.0%}) of {}".format(*gained, some.height) if gained else "")
    return [name, *cells]


def shuffled_share(corpus):
    states = pl.concat(fronts_of(corpus.shuffled(seed)).tables["fronts"]["state"] for seed in SEEDS)
    return (states != "steady").mean()


def name_coverage(corpus, analysis):
    """For each major front, the share of its papers whose title or abstract has a term of its name."""
    papers = corpus.papers.join(analysis.members, on="id", maintain_order="left")
    texts = papers.select(
        pl.concat_str("title", corpus.texts.abstracts_of(papers["id"]), separator=". ", ignore_nulls=True)
    )[:, 0]
    texts, major = " " + spelt_out(words_of(texts)) + " ", analysis.tables["fronts"].filter("major")
    shares = []
    for front, name in major.select("id", "name").iter_rows():
        terms = normalise_keywords(pl.Series(name.replace(" and ", ", ").split(", "))).drop_nulls()
        found = texts.filter(papers["front_id"] == front).str.contains_any(
            (" " + terms + " ").to_list(), ascii_case_insensitive=True
        )
        shares.append(found.mean())
    return major.with_columns(coverage=pl.Series(shares))


def held_back(corpus, seed):
    """Without the newest 2% of the papers, which then cite nothing. Chance orders the papers of a year."""
    order = np.lexsort((np.random.default_rng(seed).random(len(corpus.years)), corpus.years))
    kept, dropped = np.split(order, [round((1 - HELD_BACK) * len(order))])
    years, rest = corpus.graph.years.copy(), corpus.only(np.sort(kept))
    years[corpus.graph.papers[dropped]] = NEVER
    return replace(rest, graph=replace(rest.graph, years=years, as_of=NEVER - 1))


def after_update(before, after):
    """The major fronts, with whether one has the same papers (Jaccard over 0.5) afterwards, and its state."""
    shared = (
        before.members.join(after.members, on="id")
        .group_by(id="front_id", heir="front_id_right")
        .len("shared")
        .with_columns(heirs=pl.sum("shared").over("heir"))
        .join(after.tables["fronts"].select(heir="id", later_state="state"), on="heir")
    )
    major = before.tables["fronts"].filter("major")
    same = major.join(shared, on="id").filter(3 * pl.col("shared") > pl.col("size") + pl.col("heirs"))
    return major.with_columns(
        found=pl.col("id").is_in(same["id"].implode()),
        same_state=pl.col("id").is_in(same.filter(pl.col("state") == pl.col("later_state"))["id"].implode()),
    )


def update_cells(corpus, last_year, analysis):
    fronts = pl.concat(
        after_update(fronts_of(held_back(corpus, seed), last_year), analysis) for seed in SEEDS
    )
    return [
        f"{fronts[kept].mean():.0%} ({newest(fronts)[kept].mean():.0%})" for kept in ("found", "same_state")
    ]


def measured(folder, name):
    """A corpus's past fronts, its row on shuffles and names, and its rows on updates."""
    with loaded_store(folder, name) as store:
        corpus = CorpusReader(store).read("topics", "references", "authors")
    corpus, last_year, _ = choose_period(corpus)
    vectors, analysis = text_vectors(corpus), fronts_of(corpus)
    names = name_coverage(corpus, analysis)
    coverage = f"{names['coverage'].median():.0%} ({newest(names)['coverage'].median():.0%})"
    updates = [[name, "all", *update_cells(corpus, last_year, analysis)]]
    if last_year < corpus.last_year:
        complete = corpus.until(last_year)
        updates.append([name, f"to {last_year}", *update_cells(complete, last_year, fronts_of(complete))])
    past = pl.concat(outcomes(corpus, vectors, year) for year in PAST[name])
    return past, [name, f"{shuffled_share(corpus):.1%}", coverage], updates


def fronts_watch(folder):
    """Three Markdown tables, from the stores in `folder`."""
    past, described, updates = zip(*(measured(folder, name) for name in PAST), strict=True)
    judged, updated = dict(zip(PAST, past, strict=True)) | {"all": pl.concat(past)}, list(chain(*updates))
    tables = {
        ("corpus", "growing", "new", "steady", "fading", "all but growing"): list(
            starmap(outcome_row, judged.items())
        ),
        ("corpus", "not steady, with the years shuffled", "papers that the name covers"): described,
        ("corpus", "papers", "found again", "with the same state"): updated,
    }
    return "\n\n".join(markdown(list(header), rows) for header, rows in tables.items())
