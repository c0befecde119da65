"""Tests of the delta-method bands against R, finite differences and simulation."""

import numpy as np
import pytest
from scipy import stats

import densitylab as dl
import reference
from densitylab import datasets
from densitylab.bands.delta import SingularHessian

CRITICAL_VALUE = stats.norm.ppf(0.975)
R_REFERENCE = reference.load_table("galaxies_delta_se")
rng = np.random.default_rng(8)


@pytest.fixture(scope="module")
def galaxies_fit():
    return dl.fit(datasets.galaxies(), "gmm", components=3)


def compute_standard_errors(density, t):
    lower, upper = density.band(t, kind="delta")
    return (upper - lower) / (2 * CRITICAL_VALUE)


def test_galaxies_fit_matches_mixtools(galaxies_fit):
    expected = reference.load_table("galaxies_fit")
    assert galaxies_fit.info["loglik"] >= expected["loglik"][0] - 1e-6
    np.testing.assert_allclose(galaxies_fit.info["means"], expected["mean"], rtol=1e-5)


def test_standard_errors_match_r_reference(galaxies_fit):
    np.testing.assert_allclose(
        compute_standard_errors(galaxies_fit, R_REFERENCE["x"]),
        R_REFERENCE["se_precise"],
        rtol=1e-3,
    )
    lower, upper = galaxies_fit.band(R_REFERENCE["x"], kind="log-delta")
    np.testing.assert_allclose(
        np.log(upper / lower) / (2 * CRITICAL_VALUE), R_REFERENCE["se_log"], rtol=2e-3
    )


def test_delta_lower_limit_is_negative_and_log_delta_upper_limit_exceeds_peak(galaxies_fit):
    t = R_REFERENCE["x"]
    assert galaxies_fit.band(t, kind="delta").lower.min() < 0
    assert galaxies_fit.band(t, kind="log-delta").upper.max() > galaxies_fit.pdf(t).max()


@pytest.mark.parametrize("bounds", [(-np.inf, np.inf), (-1.5, 4.0)])
def test_overlapping_components_match_finite_differences(bounds):
    x = np.concatenate([rng.normal(0, 1, 300), rng.normal(2.5, 0.6, 200)])
    x, t = x[(x > bounds[0]) & (x < bounds[1])], np.linspace(-1.4, 3.9, 9)
    density = dl.fit(x, "gmm", bounds, components=2)
    theta = np.array([*density.info["means"], *density.info["sds"], density.info["weights"][0]])

    def evaluate_mixture(function, points, parameters):
        mean_1, mean_2, sd_1, sd_2, weight = parameters
        first, second = function(points, mean_1, sd_1), function(points, mean_2, sd_2)
        return weight * first + (1 - weight) * second

    def make_gradient(function):
        return lambda parameters: np.array(
            [
                (function(parameters + step) - function(parameters - step)) / 2e-4
                for step in 1e-4 * np.eye(5)
            ]
        )

    def compute_log_likelihood(parameters):
        return np.log(evaluate_mixture(stats.norm.pdf, x, parameters)).sum()

    def compute_truncated_pdf(parameters):
        mass = np.diff(evaluate_mixture(stats.norm.cdf, bounds, parameters))
        return evaluate_mixture(stats.norm.pdf, t, parameters) / mass

    hessian = make_gradient(make_gradient(compute_log_likelihood))(theta)
    gradient = make_gradient(compute_truncated_pdf)(theta)
    expected = np.sqrt(np.sum(gradient * np.linalg.solve(-hessian, gradient), axis=0))
    np.testing.assert_allclose(compute_standard_errors(density, t), expected, rtol=1e-4)


def test_weighted_standard_errors_match_simulated_sd():
    t, pdf_values, standard_errors = np.array([-2.0, 0.0, 1.5]), [], []
    for _ in range(400):
        x = rng.normal(0, 2, 500)
        density = dl.fit(x, "gmm", weights=np.exp(-3 / 8 * x**2), components=1)
        pdf_values.append(density.pdf(t))
        standard_errors.append(compute_standard_errors(density, t))
    np.testing.assert_allclose(
        np.mean(standard_errors, axis=0), np.std(pdf_values, axis=0), rtol=0.12
    )


def test_nearly_equal_weights_match_unweighted_standard_errors(galaxies_fit):
    weights = 1 + 1e-6 * rng.random(82)
    density = dl.fit(datasets.galaxies(), "gmm", weights=weights, components=3)
    np.testing.assert_allclose(
        compute_standard_errors(density, R_REFERENCE["x"]),
        compute_standard_errors(galaxies_fit, R_REFERENCE["x"]),
        rtol=1e-3,
    )


@pytest.mark.parametrize("kind", ["delta", "log-delta"])
def test_singular_hessian_raises_and_default_band_succeeds(kind):
    density = dl.fit([*rng.normal(size=100), 50], "gmm", components=2)
    with pytest.raises(SingularHessian, match="bootstrap"):
        density.band(0, kind=kind)
    lower, upper = density.band(0, resamples=39)
    assert 0 < lower < density.pdf(0) < upper < 1
