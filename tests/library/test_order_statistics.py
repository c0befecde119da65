"""Weighted order statistics, compared with NumPy."""

import numpy as np

from densitylab.numerics.order_statistics import compute_quantiles


def test_quantiles_with_equal_weights_match_numpy():
    z, p = np.sort(np.random.default_rng(0).normal(size=37)), np.linspace(0, 1, 23)
    np.testing.assert_allclose(compute_quantiles(z, np.full(37, 1 / 37), p), np.quantile(z, p))
