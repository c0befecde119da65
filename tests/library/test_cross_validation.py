"""The cross-validated log score."""

from functools import partial

import numpy as np
import pytest
from scipy import stats

from densitylab.estimators import estimate_density
from densitylab.model_selection.cross_validation import CrossValidatedLogScore
from densitylab.shapes.normal_mixture import NormalMixture
from densitylab.shapes.piecewise_constant import PiecewiseConstant

X = np.random.default_rng(3).normal(size=1000)


def test_score_of_smooth_density_equals_logpdf():
    scores = CrossValidatedLogScore(X).compute_scores(lambda sample: NormalMixture([1], [0], [1]))
    np.testing.assert_allclose(scores, stats.norm.logpdf(np.sort(X)), atol=0.03)


def test_scored_rows_are_excluded_from_training_sample():
    def fit_point_masses(sample):
        return NormalMixture(sample.w, sample.x, np.full(len(sample.x), 1e-9))

    scorer = CrossValidatedLogScore(np.arange(50.0))
    scores = scorer.compute_scores(fit_point_masses)
    np.testing.assert_allclose(scores, np.log(scorer.floor_pdf / 50))


def test_zero_density_gets_finite_score():
    uniform = PiecewiseConstant(np.array([0.0, 1.0]), np.ones(1))
    scores = CrossValidatedLogScore(X).compute_scores(lambda sample: uniform)
    assert -20 < scores.min() < -8


def test_spikes_on_rounded_values_do_not_improve_score():
    scorer = CrossValidatedLogScore(np.round(5 * X))

    def compute_mean_score(bandwidth):
        fit = partial(estimate_density, method="kde", options={"bandwidth": bandwidth})
        return scorer.compute_scores(fit).mean()

    expected = pytest.approx(-stats.norm(0, 5).entropy(), abs=0.05)
    assert compute_mean_score(1e-6) < compute_mean_score(1.0) == expected
