"""Generated corpora that the forecast tests share."""

from functools import cache

import numpy as np
import polars as pl

from frontwatch.analytics.augur.settings import AugurSettings
from frontwatch.analytics.forecast.outlook import look_ahead
from frontwatch.analytics.forecast.settings import ForecastSettings
from frontwatch.analytics.topic_corpus import TopicCorpus
from frontwatch.generate import generate_corpus

QUICK = {"memory": 4, "track_years": 3}


@cache
def planted():
    return generate_corpus()


@cache
def corpus():
    return TopicCorpus.from_table(planted().table)


def outlook_of(corpus, year, method="learned", executor=None, **options):
    return look_ahead(corpus, year, method, ForecastSettings(**options), AugurSettings(), executor)


def random_table(seed, papers=400, topics=25, years=12, most=5):
    """Papers with popular and rare keywords, and no trend."""
    rng = np.random.default_rng(seed)
    appeal = 1 / np.arange(2, topics + 2)
    draws = (rng.choice(topics, rng.integers(most + 1), p=appeal / appeal.sum()) for _ in range(papers))
    keywords = ["; ".join(f"topic {topic}" for topic in sorted(set(drawn))) for drawn in draws]
    return pl.DataFrame({"year": 2000 + rng.integers(years, size=papers), "keywords": keywords})


def keyword_sets(table):
    """Each paper's year and set of keywords, for slow and literal counting."""
    return [
        (year, set(text.split("; ")) - {""}) for year, text in table.select("year", "keywords").iter_rows()
    ]
