"""The default forecast on nine real fields, each by a model that never saw it, scored by an outside judge.

python -m benchmarks.forecast_quality STORES

The judge is judge/judge.py, beside the folder of real data. It counts phrases in the raw text by itself.
"""

import runpy
import sys

import numpy as np
import polars as pl

from benchmarks.corpora import DATA, FIELDS
from benchmarks.measure import markdown
from benchmarks.train_forecast import fit, lessons, read_field
from frontwatch.analytics.forecast.forecaster import PhraseForecaster
from frontwatch.analytics.forecast.model import Model
from frontwatch.analytics.forecast.phrases import Phrases
from frontwatch.analytics.rolling import evaluate
from frontwatch.analytics.skill import FIRST

AREAS, SHUFFLE_SEED = 20, 1
SCORES = ["hits", "caught", "null's hits", "null's caught", "stated chance"]


def measure(name, phrases, model, judge):
    """The judge's scores, the product's verdict, the same with the years shuffled, and the newest list."""
    first, last, newest = FIELDS[name]
    forecaster = PhraseForecaster(phrases, AREAS, model)
    record = evaluate([forecaster], range(first, last + 1), newest)
    papers = phrases.corpus.papers.filter(pl.col("year").is_between(first - 5, last + 3))
    papers = papers.with_columns(phrases.corpus.texts.abstracts_of(papers["id"]))
    scores = judge["judge"](judge["Corpus"](papers), record.entries.rename({"name": "phrase"}))
    own, null = scores["listed"], scores["surest-rise"]
    stated = record.entries.filter(pl.col("rank") <= FIRST)["probability"].mean()
    shuffled = PhraseForecaster(Phrases.of(phrases.corpus.shuffled(SHUFFLE_SEED)), AREAS, model)
    verdicts = (
        each.skill()["verdict"][0] for each in (record, evaluate([shuffled], range(first, last + 1), newest))
    )
    listed, by_chance = (next(each(newest)).areas.table for each in (forecaster, shuffled))
    return (
        [own["hits"], own["caught"], null["hits"], null["caught"], stated],
        [next(verdicts), f"{next(verdicts)}, {by_chance.filter(tier='strong').height}"],
        "; ".join(listed["name"].head(FIRST)),
    )


def forecast_quality(folder):
    """The tables, as Markdown."""
    judge = runpy.run_path(str(DATA.parent / "judge/judge.py"))
    fields = {name: read_field(folder, name) for name in FIELDS}
    taught = {name: lessons(name, phrases) for name, phrases in fields.items()}
    found = {
        name: measure(name, phrases, Model(fit([taught[other] for other in FIELDS if other != name])), judge)
        for name, phrases in fields.items()
    }
    rows = [
        [name, "{}-{}".format(*FIELDS[name]), *(f"{score:.2f}" for score in scores), *verdicts]
        for name, (scores, verdicts, _) in found.items()
    ]
    means = np.mean([scores for scores, _, _ in found.values()], axis=0)
    rows.append(["mean", "", *(f"{mean:.2f}" for mean in means), "", ""])
    header = ["corpus", "years", *SCORES, "verdict", "shuffled: verdict, strong areas"]
    newest = [[name, str(FIELDS[name][-1]), names] for name, (_, _, names) in found.items()]
    return markdown(header, rows) + "\n\n" + markdown(["corpus", "year", "first ten"], newest)


if __name__ == "__main__":
    print(forecast_quality(sys.argv[1] if len(sys.argv) > 1 else sys.exit(__doc__)))
