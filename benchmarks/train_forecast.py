"""Fit the default forecast's model on the nine real fields, and write it into the package.

python -m benchmarks.train_forecast STORES

Corpora that the folder STORES lacks are loaded into it first. subjects.csv has phrases that rose in those
fields, each model-labelled as a subject or a stray word.
"""

import json
import sys
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

import lightgbm
import numpy as np
import polars as pl
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

from benchmarks.corpora import FIELDS, loaded_store
from frontwatch.analytics.corpus import Corpus
from frontwatch.analytics.forecast.features import Evidence
from frontwatch.analytics.forecast.forecaster import PhraseAreas
from frontwatch.analytics.forecast.phrases import Phrases
from frontwatch.analytics.forecast.subjects import could_be_subjects, subject_features, usage_features
from frontwatch.analytics.forecast.window import PERIOD, Window, steady_source
from frontwatch.analytics.rolling import periods
from frontwatch.analytics.texts import Texts
from frontwatch.analytics.years import choose_period
from frontwatch.kernels.matrices import column_counts
from frontwatch.steps.corpus import CorpusReader
from frontwatch.text.words import words_of

SEED = 1
YEARS, FEWEST_PAPERS = 24, 300
# Each field is also learnt from as bare titles, with this weight.
TITLES_WEIGHT = 0.3
TREES = {"objective": "cross_entropy", "max_depth": 4, "num_leaves": 16, "learning_rate": 0.05} | {
    "min_data_in_leaf": 50,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "deterministic": True,
    "num_threads": 1,
    "seed": SEED,
    "verbose": -1,
}
ROUNDS = 200
WORD_ABSTRACTS, RAREST_WORD = 6000, 5e-4
LABELS = pl.read_csv(Path(__file__).with_name("subjects.csv"), schema_overrides={"term": pl.String})


@dataclass
class Lessons:
    """What one field teaches."""

    features: pl.DataFrame
    outcomes: pl.DataFrame  # earlier, recent and ahead at one volume, and the weight of the row
    usage: pl.DataFrame  # with term and is_subject
    words: dict[str, float]  # the share of abstracts with each word


def read_field(folder, name):
    with loaded_store(folder, name, with_ontology=False) as store:
        corpus = CorpusReader(store).read("keywords", "authors")
        return Phrases.of(choose_period(corpus).corpus.until(FIELDS[name][-1]))


def lessons(name, phrases):
    corpus = phrases.corpus
    bare = corpus.papers.with_columns(abstract=None, keywords=None, venue=None)
    titles = replace(Corpus.of(bare), texts=Texts.of(bare))
    features, outcomes, usage = [], [], []
    for each, weight in ((phrases, 1), (Phrases.of(titles), TITLES_WEIGHT)):
        for year in range(corpus.last_year - PERIOD - YEARS + 1, corpus.last_year - PERIOD + 1):
            (first, middle), *_ = periods(year)
            if corpus.paper_count(first, middle) < FEWEST_PAPERS or corpus.paper_count(first, first) < 20:
                continue
            window = Window(each.corpus, each.mentions, year)
            candidates = window.candidates[could_be_subjects(each.mentions.terms.gather(window.candidates))]
            evidence = Evidence(window, window.candidates)
            kept = pl.Series(np.isin(window.candidates, candidates))
            features.append(pl.DataFrame(evidence.features).cast(pl.Float64).filter(kept))
            outcomes.append(_outcomes(each, window, candidates).with_columns(weight=float(weight)))
            used = pl.DataFrame(usage_features(evidence)).with_columns(term=evidence.terms).filter(kept)
            usage.append(used.join(LABELS.filter(field=name, year=year).drop("field", "year"), on="term"))
    outcomes = pl.concat(outcomes)
    abstracts = corpus.texts.abstracts_of(corpus.papers["id"]).drop_nulls().tail(WORD_ABSTRACTS)
    words = words_of(abstracts).list.unique().explode().value_counts()
    return Lessons(
        pl.concat(features),
        # A large field counts for more, but less than in proportion.
        outcomes.with_columns(pl.col("weight") * (5000 / pl.sum("weight")).sqrt()),
        pl.concat(usage).sort("term", maintain_order=True),
        {word: papers / len(abstracts) for word, papers in words.iter_rows()},
    )


def _outcomes(phrases, window, candidates):
    spans = periods(window.year)
    source = steady_source(phrases.corpus, phrases.mentions, spans)
    variants = [window.variants(phrase) for phrase in candidates.tolist()]
    areas = PhraseAreas(table=pl.DataFrame(), phrases=phrases, variants=variants, source=source)
    scaled = [
        column_counts(areas.papers(*span)) * areas.volume(*spans[1]) / areas.volume(*span) for span in spans
    ]
    return pl.DataFrame(dict(zip(("earlier", "recent", "ahead"), scaled, strict=True)))


def fit(fields):
    """The model's data, from some fields' lessons."""
    features = pl.concat([field.features for field in fields])
    earlier, recent, ahead, weights = pl.concat([field.outcomes for field in fields]).to_numpy().T
    # A near miss teaches nearly as much as a narrow hit, so the label is softened by the count's own noise.
    emerged = expit(8 * (np.sqrt(ahead + 0.25) - np.sqrt(np.maximum(2 * (earlier + 1), recent))))
    both = np.concatenate([weights * emerged, weights * (1 - emerged)])
    logistic = LogisticRegression(C=0.05, solver="newton-cholesky")
    subjects = []
    for field in fields:
        usage = {column.name: column.to_numpy() for column in field.usage.drop("term", "is_subject")}
        others = everyday([other for other in fields if other is not field])
        subjects.append(pl.DataFrame(subject_features(field.usage["term"], usage, others)))
    is_subject = pl.concat([field.usage["is_subject"] for field in fields]).to_numpy()
    return {
        "seed": SEED,
        "emergence": _linear(logistic, pl.concat([features] * 2), np.repeat([1, 0], len(ahead)), both),
        "growth": _linear(Ridge(100), features, np.log((ahead + 2) / (recent + 2)), weights),
        "subject": _linear(logistic.set_params(C=0.1), pl.concat(subjects), is_subject, None),
        "trees": _trees(features, emerged, weights),
        "everyday": everyday(fields),
    }


def everyday(fields):
    """For each word that most fields use, the logarithm of how much more than the rarest such word."""
    words = sorted(set().union(*(field.words for field in fields)))
    shares = np.quantile([[field.words.get(word, 0) for word in words] for field in fields], 0.3, axis=0)
    commonness = np.log(np.maximum(shares / RAREST_WORD, 1)).round(1)
    return {word: value for word, value in zip(words, commonness.tolist(), strict=True) if value}


def _linear(estimator, features, targets, weights):
    table, scaler = features.to_numpy(), StandardScaler()
    estimator.fit(scaler.fit_transform(table), targets, sample_weight=weights)
    slopes = estimator.coef_.ravel() / scaler.scale_
    rows = np.column_stack([slopes, table.min(axis=0), table.max(axis=0)]).round(5).tolist()
    intercept = np.ravel(estimator.intercept_)[0] - slopes @ scaler.mean_
    return {"intercept": round(intercept, 5), "weights": dict(zip(features.columns, rows, strict=True))}


def _trees(features, targets, weights):
    booster = lightgbm.train(TREES, lightgbm.Dataset(features.to_numpy(), targets, weight=weights), ROUNDS)
    nodes = []

    def add(node):
        place = len(nodes)
        nodes.append((0, 0, place, place, round(node.get("leaf_value", 0), 5)))
        if "split_feature" in node:
            children = add(node["left_child"]), add(node["right_child"])
            nodes[place] = (node["split_feature"], round(node["threshold"], 5), *children, 0)
        return place

    roots = [add(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    columns = zip(("feature", "threshold", "left", "right", "value"), zip(*nodes, strict=True), strict=True)
    return {"features": features.columns, "depth": TREES["max_depth"], "roots": roots, **dict(columns)}


if __name__ == "__main__":
    folder = sys.argv[1] if len(sys.argv) > 1 else sys.exit(__doc__)
    fitted = fit([lessons(name, read_field(folder, name)) for name in FIELDS])
    parts = (
        f"{json.dumps(name)}: {json.dumps(part, separators=(',', ':'))}" for name, part in fitted.items()
    )
    path = Path(str(files("frontwatch.analytics.forecast") / "model.json"))
    path.write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")
