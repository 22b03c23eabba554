"""The parts of the learned forecast, against slow versions and other libraries."""

from itertools import combinations

import numpy as np
import polars as pl
import pytest
from scipy import optimize, stats
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from frontwatch.analytics.forecast.context import Context
from frontwatch.analytics.forecast.growth import GrowthModel, chance_of_reaching, stationary_null
from frontwatch.analytics.forecast.history import History
from frontwatch.analytics.forecast.links import link_cases
from frontwatch.analytics.forecast.meetings import sampled_strangers
from frontwatch.analytics.forecast.regression import Regression, logistic, negative_binomial
from frontwatch.analytics.forecast.settings import ForecastSettings
from frontwatch.analytics.forecast.topics import expected_rates, topic_cases
from frontwatch.analytics.forecast.track_record import (
    AREAS,
    Trial,
    area_under_curve,
    calibration,
    clearly_better,
    track_record,
    yearly_scores,
)
from frontwatch.analytics.topic_corpus import TopicCorpus
from tests.forecast.corpora import keyword_sets, random_table

TABLE, YEAR = random_table(1, papers=700, topics=40), 2008
PAPERS = keyword_sets(TABLE)
HISTORY = History.of(TopicCorpus.from_table(TABLE), 2011)
NAMES = HISTORY.corpus.topic_ids.gather(HISTORY.topics).to_list()
CONTEXT = Context(HISTORY.at(YEAR, ForecastSettings()))
TOPICS = topic_cases(CONTEXT.snapshot)


def count(first, last, *topics):
    return sum(first <= year <= last and own >= {NAMES[topic] for topic in topics} for year, own in PAPERS)


@pytest.mark.parametrize("family", ["counts", "events"])
def test_regression_finds_the_penalised_maximum_likelihood(family):
    rng = np.random.default_rng(0)
    features, offset, weights = rng.normal(size=(500, 3)), rng.normal(size=500), rng.uniform(0.5, 1, 500)
    truth = offset + features @ [0.8, -0.5, 0]
    if family == "counts":
        outcomes = rng.poisson(np.exp(truth)).astype(float)
        likelihood = negative_binomial(outcomes, 4)
    else:
        outcomes = (rng.random(500) < expit(truth)).astype(float)
        likelihood = logistic(outcomes)
    design = np.column_stack([np.ones(500), stats.zscore(features)])

    def loss(coefficients):
        predictor = offset + design @ coefficients
        if family == "counts":
            fit = stats.nbinom.logpmf(outcomes, 4, 4 / (4 + np.exp(predictor)))
        else:
            fit = stats.bernoulli.logpmf(outcomes, expit(predictor))
        return -weights @ fit + np.array([1, 2, 5, 50]) @ coefficients**2 / 2

    fitted = Regression.fit(features, offset, likelihood, weights, np.array([2.0, 5, 50]))
    np.testing.assert_allclose(fitted(features), design @ optimize.minimize(loss, np.zeros(4)).x, atol=2e-3)


def test_the_chance_of_a_count_is_the_negative_binomial_tail():
    mark, mean, shape = np.array([5.0, 8, 20]), np.array([2.0, 9, 11]), 1 / (0.05 + 1 / 10)
    expected = stats.nbinom.sf(mark - 1, shape, shape / (shape + mean))
    np.testing.assert_allclose(chance_of_reaching(mark, mean, np.full(3, 9.0)), expected)


def test_links_and_their_doublings_equal_a_literal_count():
    expected = {}
    for pair in combinations(range(len(NAMES)), 2):
        if count(YEAR - 4, YEAR, *pair) >= 3:
            past, future = count(YEAR - 2, YEAR, *pair), count(YEAR + 1, YEAR + 3, *pair)
            doubled = future * count(YEAR - 2, YEAR) >= 2 * past * count(YEAR + 1, YEAR + 3)
            expected[pair] = future >= 5 and doubled
    links = link_cases(CONTEXT, TOPICS, 10_000)
    pairs = zip(HISTORY.source[links.units], HISTORY.target[links.units], strict=True)
    assert dict(zip(pairs, links.grew(), strict=True)) == expected
    assert 0 < sum(expected.values()) < len(expected)


def test_an_areas_yearly_papers_equal_a_literal_count():
    rng = np.random.default_rng(0)
    areas = [rng.choice(len(NAMES), size, replace=False) for size in range(1, 30)]
    named = [{NAMES[topic] for topic in area} for area in areas]
    expected = [
        [sum(year == each and len(own & area) > 1 for year, own in PAPERS) for each in HISTORY.years]
        for area in named
    ]
    assert HISTORY.area_years(areas).tolist() == expected


def test_the_stationary_null_is_the_poisson_chance_at_the_whole_historys_rate():
    quiet = TOPICS[TOPICS.recent <= 2]
    tags = {span: sum(len(own) for year, own in PAPERS if span <= year <= YEAR) for span in (0, YEAR - 2)}
    ahead = quiet.moment.expected_papers / count(YEAR - 2, YEAR)
    means = [count(0, YEAR, topic) / tags[0] * tags[YEAR - 2] * ahead for topic in quiet.units]
    assert means
    np.testing.assert_allclose(stationary_null(quiet), stats.poisson.sf(4, means), rtol=1e-5)


def test_strangers_have_never_met_and_are_marked_if_they_do():
    pairs = sampled_strangers(CONTEXT, expected_rates(CONTEXT.snapshot, TOPICS, GrowthModel([])))
    established = [topic for topic in range(len(NAMES)) if count(0, YEAR, topic) >= 5]
    apart = [pair for pair in combinations(established, 2) if not count(0, YEAR, *pair)]
    found = dict(zip(zip(pairs.one, pairs.other, strict=True), pairs.met, strict=True))
    assert found == {pair: count(YEAR + 1, YEAR + 3, *pair) > 0 for pair in apart}
    assert pairs.can_be_scored
    assert pairs.bias == pytest.approx(0)


def test_closeness_equals_dense_products():
    links = CONTEXT.links.toarray()
    strengths = np.maximum(links.sum(axis=1), 1e-9)
    walk = links / strengths[:, None]
    association = np.log1p(links / (np.outer(strengths, strengths) / strengths.sum() + 0.5))
    association /= np.maximum(np.linalg.norm(association, axis=1), 1e-9)[:, None]
    one, other = np.random.default_rng(0).choice(np.flatnonzero(CONTEXT.degrees), (2, 200))
    lift, cosine = CONTEXT.closeness(one, other)
    np.testing.assert_allclose(lift - 0.2, (walk @ walk / strengths * strengths.sum())[one, other], atol=1e-9)
    np.testing.assert_allclose(cosine, (association @ association.T)[one, other], atol=1e-9)


def test_auc_equals_scikit_learns_with_ties():
    rng = np.random.default_rng(0)
    happened, scores = rng.random(300) < 0.2, rng.integers(6, size=300).astype(float)
    assert area_under_curve(happened, scores) == pytest.approx(roc_auc_score(happened, scores))
    assert np.isnan(area_under_curve(np.zeros(3, bool), np.arange(3.0)))


def test_skill_is_the_margin_over_the_best_null_with_a_widened_t_interval():
    scores = [0.8, 0.7, 0.8, 0.7, 0.85]
    trials = [
        Trial("task", "AUC", year, score, {"weak": 0.5, "strong": 0.7}) for year, score in enumerate(scores)
    ]
    trials.append(Trial("task", "AUC", 9, np.nan, {"weak": 0.5}))
    (record,) = track_record(yearly_scores(trials, "own")).to_dicts()
    interval = stats.t.interval(0.95, 4, 0.07, stats.sem(scores) * 2**0.5)
    assert (record["best_null"], record["years"]) == ("strong", 5)
    assert (record["skill"], record["low"], record["high"]) == pytest.approx((0.07, *interval), abs=1e-6)


def test_growth_is_averaged_geometrically_and_two_years_give_no_interval():
    trials = [Trial("areas", "growth", year, score, {"null": 1.5}) for year, score in enumerate([1.0, 4.0])]
    record = track_record(yearly_scores(trials, "own")).select("score", "skill", "low")
    assert record.rows() == [(2.0, 0.5, None)]


def test_a_method_is_clearly_better_only_beyond_chance():
    def years(*scores):
        return yearly_scores(
            [Trial(AREAS, "growth", *each, {"null": 1}) for each in enumerate(scores)], "own"
        )

    assert clearly_better(years(1.5, 1.6, 1.5, 1.6), years(1, 1, 1, 1))
    assert not clearly_better(years(2, 0.8, 2, 0.8), years(1, 1, 1, 1))
    assert not clearly_better(years(2, 2), years(1, 1))


def test_calibration_sets_stated_chances_beside_outcomes():
    trial = Trial("task", "AUC", 1, 0.5, {}, np.array([0.11, 0.19, 0.9]), np.array([True, False, True]))
    assert calibration([trial]).drop("task").rows() == [(0.15, 0.5, 2), (0.9, 1.0, 1)]
    assert calibration([]).schema["stated"] == pl.Float64
