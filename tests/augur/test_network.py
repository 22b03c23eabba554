import pickle
import random
from fractions import Fraction

import numpy as np
import polars as pl
import pytest

from frontwatch.analytics.augur.network import evolutionary_network, link_pace, topic_pace
from frontwatch.analytics.topic_corpus import MOST_TOPICS_ON_A_PAPER, TopicCorpus
from tests.augur import literal
from tests.augur.corpora import corpus_of, generated, random_papers


@pytest.mark.parametrize(("seed", "span", "min_papers"), [(0, 5, 1), (1, 5, 3), (2, 2, 1), (3, 8, 2)])
def test_paces_are_the_exact_slopes_rounded_once(seed, span, min_papers):
    papers = random_papers(seed)
    links = evolutionary_network(corpus_of(papers), 2018, span=span, min_papers=min_papers)
    expected = literal.evolutionary_network(papers, 2018, span, min_papers)
    found = dict(zip(zip(links.source.tolist(), links.target.tolist(), strict=True), links.pace, strict=True))
    assert found == {pair: float(pace) for pair, pace in expected.items()}
    assert links.pace.min() < 0 < links.pace.max()


@pytest.mark.parametrize("scale", [30, 3_000, 3_000_000])
def test_paces_stay_exact_for_huge_topics(scale):
    rng = random.Random(scale)
    combined = np.array([[rng.randint(2, scale) for _ in range(300)] for _ in range(5)], np.int32)
    shared = np.array([[rng.randint(0, total // 2) for total in year] for year in combined], np.int32)
    expected = [
        float(literal.slope([Fraction(2 * int(w), int(p)) for w, p in zip(*link, strict=True)]))
        for link in zip(shared.T, combined.T, strict=True)
    ]
    assert link_pace(shared, combined).tolist() == expected


def test_a_slope_of_zero_on_paper_is_zero():
    # Strengths 0.1, 0.4, 0, 0, 0.3: in floats, -0.2 - 0.4 + 0.6 is not 0.
    shared, combined = np.array([[1], [4], [0], [0], [3]]), np.full((5, 1), 20)
    assert link_pace(shared, combined).tolist() == [0]
    assert link_pace(shared * 10**6, combined * 10**6).tolist() == [0]


def test_topic_pace_is_the_slope_of_its_papers():
    papers = [(2016 + age, {0}) for age in range(5) for _ in range(3 * age)] + [(2016, {1})]
    assert topic_pace(corpus_of(papers), 2020).tolist() == [3, -0.2]


def test_a_paper_with_thousands_of_topics_counts_as_having_none():
    corpus = corpus_of([(2020, set(range(5000))), (2020, set(range(MOST_TOPICS_ON_A_PAPER)))])
    assert corpus.overtagged.tolist() == [True, False]
    assert corpus.network(2020).links.nnz == MOST_TOPICS_ON_A_PAPER * (MOST_TOPICS_ON_A_PAPER - 1) // 2


def test_row_order_pandas_and_pickling_change_nothing():
    table = generated().table.head(400)
    one = TopicCorpus.from_table(table)
    other = pickle.loads(pickle.dumps(TopicCorpus.from_table(table.reverse().to_pandas())))
    assert one.paper_ids.equals(other.paper_ids)
    for name in ("tags", "authors", "citations"):
        assert getattr(one, name).nnz
        assert (getattr(one, name) != getattr(other, name)).nnz == 0


def test_views_by_year_source_and_shuffle():
    corpus = TopicCorpus.from_links(
        pl.DataFrame({"id": ["b", "a", "c"], "year": [2001, 2002, 2001], "venue": None}),
        pl.DataFrame({"id": ["y", "x"], "name": ["Y", "X"], "in_ontology": [True, False]}),
        pl.DataFrame(
            [("a", "x", "title"), ("b", "x", "abstract"), ("b", "y", "keyword"), ("gone", "y", "title")],
            ["paper", "topic", "source"],
            orient="row",
        ),
    )
    assert corpus.paper_ids.to_list() == ["b", "c", "a"]
    assert corpus.until(2001).tags.toarray().tolist() == [[1, 1], [0, 0]]
    assert corpus.restricted(["keyword", "title"]).tags.toarray().tolist() == [[0, 1], [0, 0], [1, 0]]
    assert corpus.restricted(topics=corpus.in_ontology).topic_papers(2001, 2002).tolist() == [0, 1]
    shuffled = corpus.shuffled(3)
    assert shuffled.years.tolist() == [2001, 2001, 2002]
    assert shuffled.paper_ids.to_list() != ["b", "c", "a"]
    assert shuffled.topic_papers(2001, 2002).tolist() == [2, 1]
