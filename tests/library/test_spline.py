"""The one-dimensional spline method, beyond the contract that all methods share."""

import numpy as np
import pytest
from scipy import stats
from scipy.interpolate import BSpline

import densitylab as dl

rng = np.random.default_rng(5)


def test_estimate_matches_scipy_bspline_of_numpy_histogram():
    x = rng.gamma(3, size=400)
    density = dl.fit(x, "spline", bin_width=0.7)
    edges = density.info["bin_edge"] + 0.7 * (np.arange(-40, 41) - 1e-9)
    pdf_values = np.histogram(x, edges, density=True)[0]
    expected, t = BSpline(edges, pdf_values[1:-1], 2), np.linspace(-3, 16, 500)
    np.testing.assert_allclose(density.pdf(t), expected(t), atol=1e-8)
    np.testing.assert_allclose(density.cdf(t), expected.antiderivative()(t), atol=1e-8)


def test_error_is_close_to_kde_error():
    t = np.linspace(-4, 4, 401)
    samples = rng.normal(size=(40, 500))
    errors = {
        method: np.mean([np.abs(dl.fit(x, method).pdf(t) - stats.norm.pdf(t)) for x in samples])
        for method in ("spline", "kde")
    }
    assert errors["spline"] == pytest.approx(errors["kde"], rel=0.1)


def test_rounded_data_produce_no_rounding_artefacts():
    density = dl.fit(np.repeat(np.arange(10), 1000), "spline")
    np.testing.assert_allclose(density.pdf(np.linspace(1, 8, 100)), 0.1)


def test_bounded_estimate_has_no_boundary_bias():
    density = dl.fit(np.linspace(0, 1, 20_000), "spline", bounds=(0, 1))
    np.testing.assert_allclose(density.pdf(np.linspace(0, 1, 101)), 1, atol=0.01)


def test_estimate_is_robust_to_outlier():
    density, t = dl.fit([*rng.normal(size=5000), 1e15], "spline"), np.linspace(-2, 2, 41)
    np.testing.assert_allclose(density.pdf(t), stats.norm.pdf(t), atol=0.04)


@pytest.mark.parametrize("width", [0, -1, "wide", np.nan])
def test_invalid_bin_width_raises_input_error(width):
    with pytest.raises(dl.InputError, match="bin_width"):
        dl.fit([1, 2, 4], "spline", bin_width=width)
