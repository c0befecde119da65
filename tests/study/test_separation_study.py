"""Tests of the separation study's scenarios, scores and verdicts."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import pdist

from study.separation.claims import CLAIMS, COMPARED_METHODS
from study.separation.design import COMMON_METHODS
from study.separation.scenarios import make_mixture
from study.separation.scoring import compute_misclassification_rate
from study.separation.trials import MisclassificationTrial


def test_misclassification_rate_matches_labels_one_to_one_and_ignores_outliers():
    true_labels = np.array([0, 0, 0, 1, 1, -1])
    permuted_labels = np.array([1, 1, 1, 0, 0, 1])
    split_labels = np.array([1, 1, 2, 0, 0, 0])
    merged_labels = np.zeros(6, int)
    assert compute_misclassification_rate(true_labels, permuted_labels) == 0
    assert compute_misclassification_rate(true_labels, split_labels) == pytest.approx(0.2)
    assert compute_misclassification_rate(true_labels, merged_labels) == pytest.approx(0.4)


def test_bayes_error_rate_matches_theoretical_value():
    rng = np.random.default_rng(0)
    mixture = make_mixture("components", 2, rng)
    points, true_labels = mixture.draw_sample(rng, 400_000)
    error_rate = np.mean(mixture.compute_bayes_labels(points) != true_labels)
    # The means are 6 standard deviations apart, so the decision boundary is 3 from each.
    assert error_rate == pytest.approx(stats.norm.sf(3), rel=0.15)


@pytest.mark.parametrize(("factor", "level"), [("weight", 90), ("correlation", 90), ("scale", 10)])
def test_bayes_labels_maximise_weighted_scipy_density(factor, level):
    rng = np.random.default_rng(1)
    mixture = make_mixture(factor, level, rng)
    points, _ = mixture.draw_sample(rng)
    covariance = mixture.linear_map @ mixture.linear_map.T
    weighted_densities = [
        weight * stats.multivariate_normal(mixture.linear_map @ mean, covariance).pdf(points)
        for weight, (mean,) in zip(mixture.weights, mixture.means, strict=True)
    ]
    expected = np.argmax(weighted_densities, axis=0)
    np.testing.assert_array_equal(mixture.compute_bayes_labels(points), expected)


def test_levels_have_units_stated_in_config():
    rng = np.random.default_rng(2)
    np.testing.assert_allclose(pdist(make_mixture("distance", 45, rng).means[:, 0]), 4.5)
    assert pdist(make_mixture("components", 5, rng).means[:, 0]).min() == pytest.approx(6)
    _, labels = make_mixture("outliers", 5, rng).draw_sample(rng)
    assert np.mean(labels < 0) == 0.05
    points, labels = make_mixture("correlation", 60, rng).draw_sample(rng, 30_000)
    assert np.corrcoef(points[labels == 0].T)[0, 1] == pytest.approx(0.6, abs=0.02)


def test_methods_classify_well_separated_components_independently_of_order():
    methods = [*COMMON_METHODS, "em-bic", "kmeans-scaled", "svm-scaled"]

    def score_methods(ordered_methods):
        trial = MisclassificationTrial("distance", 70, np.random.default_rng(3))
        return {method: trial.score(method, {}) for method in ordered_methods}

    scores = score_methods(methods)
    assert scores == score_methods(methods[::-1])
    assert max(error for error, *_ in scores.values()) < 0.01


def compute_verdicts(mean_overrides):
    """Compute the verdicts where every method has every quality, except for `mean_overrides`."""
    factors = ["size", "settings", "components", "outliers", "scale"]
    metrics = ["work", "excess", "right"]
    index = list(product(factors, metrics, [*COMPARED_METHODS, "em-bic"], [1, 2]))
    summary = pd.DataFrame({"mean": 1.0}, pd.MultiIndex.from_tuples(index)).sort_index()
    for key, mean in mean_overrides.items():
        summary.loc[key, "mean"] = mean
    return {claim.key: claim.compute_verdict(summary) for claim in CLAIMS}


@pytest.mark.parametrize(
    ("claim_key", "factor", "metric", "criticised_methods"),
    [
        ("amount", "size", "work", ["svm"]),
        ("settings", "settings", "excess", ["svm"]),
        ("outliers", "outliers", "excess", ["kmeans", "em"]),
        ("scale", "scale", "excess", ["kmeans", "svm"]),
    ],
)
def test_verdict_depends_on_which_methods_fail(claim_key, factor, metric, criticised_methods):
    baseline_failures = {(factor, metric, method, 2): 3.0 for method in criticised_methods}
    spline_failure = {(factor, metric, "separate", 2): 3.0}
    assert compute_verdicts({})[claim_key] == "partly holds"
    assert compute_verdicts(baseline_failures)[claim_key] == "holds"
    assert compute_verdicts(spline_failure)[claim_key] == "does not hold"


def test_count_claim_requires_accuracy_at_every_component_count():
    baseline_failure = {("components", "right", "em-bic", 2): 0.9}
    spline_failure = {("components", "right", "separate", 2): 0.9}
    assert compute_verdicts({})["count"] == "partly holds"
    assert compute_verdicts(baseline_failure)["count"] == "holds"
    assert compute_verdicts(spline_failure)["count"] == "does not hold"
