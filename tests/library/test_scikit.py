"""`DensityEstimator` with scikit-learn's model selection tools."""

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.neighbors import KernelDensity

import densitylab as dl

X = np.random.default_rng(4).normal(size=(300, 1))


def test_cross_validation_scores_match_sklearn_kde():
    actual = cross_val_score(dl.DensityEstimator("kde", bandwidth=0.4), X)
    expected = cross_val_score(KernelDensity(bandwidth=0.4), X)
    np.testing.assert_allclose(actual, expected, rtol=1e-4)


def test_grid_search_varies_methods_and_options():
    grid = [{"method": ["kde"], "bandwidth": [0.01, 5]}, {"method": ["gmm"], "components": [1]}]
    search = GridSearchCV(dl.DensityEstimator(), grid, cv=KFold(3)).fit(X)
    assert search.best_params_ == {"method": "gmm", "components": 1}
    assert search.best_estimator_.density_.info["means"] == pytest.approx([X.mean()])
    assert search.best_estimator_.sample(5, 0).shape == (5, 1)
