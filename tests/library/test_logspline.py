"""The log-spline, against SciPy's splines, numerical integration and R's logspline."""

import numpy as np
import pytest
from scipy import stats
from scipy.interpolate import CubicSpline

import densitylab as dl
import reference
from densitylab.logspline.basis import change_basis, make_polynomials
from densitylab.logspline.density import LogSpline
from densitylab.logspline.likelihood import (
    ABSCISSAE,
    WeightedNodes,
    _integrate_density,
    maximise_likelihood,
)
from densitylab.logspline.statistics import compute_score_statistic, find_min_wald_knot

Z = np.sort(reference.load_sample("trimodal_400"))
KNOTS = np.quantile(Z, [0, 0.1, 0.3, 0.5, 0.6, 0.85, 1], method="nearest")
NODES = WeightedNodes(Z, np.full(400, 1 / 400), -np.inf, np.inf)


def evaluate_reference_basis(knots, t):
    """Evaluate SciPy's natural spline basis with linear tails at `t`, one column per knot."""
    splines = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    clipped_t = np.clip(t, knots[0], knots[-1])
    return splines(clipped_t) + splines(clipped_t, 1) * (t - clipped_t)[:, None]


def compute_basis_moments(density, knots, low, high):
    """Compute the mean and covariance of the basis, without its first column, under `density`."""
    t = np.linspace(low, high, 200_001)
    basis, weights = evaluate_reference_basis(knots, t)[:, 1:], density.pdf(t)
    return np.average(basis, 0, weights), np.cov(basis.T, aweights=weights, bias=True)


@pytest.fixture(scope="module")
def fixed_knot_fit():
    fit = maximise_likelihood(NODES, KNOTS, np.pad(-np.abs(KNOTS) - 1, 2), 1e-14)
    return fit, LogSpline(KNOTS, make_polynomials(fit.basis, fit.coefficients), -np.inf, np.inf)


@pytest.mark.parametrize("case", reference.CASES)
def test_fit_is_natural_spline_that_solves_likelihood_equations(case):
    x = reference.load_sample(case)
    density = dl.fit(x, "lsde")
    knots, t = np.array(density.info["knots"]), np.linspace(x.min() - 3, x.max() + 3, 501)
    np.testing.assert_allclose(
        density.logpdf(t),
        evaluate_reference_basis(knots, t) @ density.logpdf(knots),
        rtol=1e-7,
        atol=1e-7,
    )
    expected, covariance = compute_basis_moments(density, knots, *density.ppf([1e-12, 1 - 1e-12]))
    score = evaluate_reference_basis(knots, x)[:, 1:].mean(axis=0) - expected
    assert len(x) * score @ np.linalg.solve(covariance, score) < 1e-3


def test_reported_loglik_equals_mean_logpdf(fixed_knot_fit):
    fit, density = fixed_knot_fit
    assert fit.loglik == pytest.approx(density.logpdf(Z).mean(), abs=1e-8)


@pytest.mark.parametrize("index", [10, 70, 150, 222, 300, 380])
def test_score_statistic_matches_dense_information_matrix(fixed_knot_fit, index):
    fit, density = fixed_knot_fit
    knots = np.sort([*KNOTS, Z[index]])
    expected, covariance = compute_basis_moments(density, knots, -12, 12)
    score = evaluate_reference_basis(knots, Z)[:, 1:].mean(axis=0) - expected
    statistic = compute_score_statistic(NODES, fit, int(np.searchsorted(KNOTS, Z[index])), Z[index])
    assert 400 * statistic == pytest.approx(
        400 * score @ np.linalg.solve(covariance, score), rel=0.02, abs=0.01
    )


def test_deleted_knot_has_minimum_wald_statistic(fixed_knot_fit):
    fit, density = fixed_knot_fit
    cubic_coefficients = CubicSpline(KNOTS, np.eye(7), bc_type="natural").c[0]
    jumps = np.diff(cubic_coefficients, axis=0, prepend=0, append=0)
    inverse_information = np.linalg.inv(compute_basis_moments(density, KNOTS, -12, 12)[1])
    wald_statistics = (jumps @ density.logpdf(KNOTS)) ** 2 / np.diag(
        jumps[:, 1:] @ inverse_information @ jumps[:, 1:].T
    )
    knot_index, coefficients = find_min_wald_knot(fit)
    assert knot_index == np.argmin(wald_statistics)
    constrained = LogSpline(KNOTS, make_polynomials(fit.basis, coefficients), -np.inf, np.inf)
    assert jumps[knot_index] @ constrained.logpdf(KNOTS) == pytest.approx(0, abs=1e-8)


def test_knot_insertion_preserves_spline(fixed_knot_fit):
    fit, knots = fixed_knot_fit[0], np.sort([*KNOTS, 0.123])
    initial_coefficients = change_basis(KNOTS, make_polynomials(fit.basis, fit.coefficients), knots)
    assert maximise_likelihood(NODES, knots, initial_coefficients, 1e-14).loglik > fit.loglik
    initial_fit = maximise_likelihood(NODES, knots, initial_coefficients, 1.0)
    initial_density = LogSpline(
        knots, make_polynomials(initial_fit.basis, initial_coefficients), -np.inf, np.inf
    )
    np.testing.assert_allclose(initial_density.logpdf(Z), fixed_knot_fit[1].logpdf(Z), atol=1e-9)


def test_mean_bic_is_at_least_that_of_r_logspline():
    def compute_bic_difference(case):
        x, reference_fit = reference.load_sample(case), reference.load_fit(case)
        density = dl.fit(x, "lsde")
        extra_knot_count = len(density.info["knots"]) - reference_fit["logspline_nknots"]
        return (
            2 * (density.logpdf(x).sum() - reference_fit["logspline_loglik"])
            - np.log(len(x)) * extra_knot_count
        )

    assert np.mean([compute_bic_difference(case) for case in reference.CASES]) > -1


def test_binned_fit_solves_likelihood_equations():
    x = np.random.default_rng(4).gamma(3, size=30_000)
    density = dl.fit(x, "lsde")
    knots = np.array(density.info["knots"])
    expected, covariance = compute_basis_moments(density, knots, *density.ppf([1e-12, 1 - 1e-12]))
    score = evaluate_reference_basis(knots, x)[:, 1:].mean(axis=0) - expected
    assert len(x) * score @ np.linalg.solve(covariance, score) < 1e-2


@pytest.mark.parametrize("distance", [30, 1e3, 1e6, 1e12])
@pytest.mark.parametrize("distant_count", [1, 200])
def test_fit_is_robust_to_large_gaps(distance, distant_count):
    x = np.random.default_rng(5).normal(size=1000) + distance * (np.arange(1000) < distant_count)
    assert stats.kstest(x, dl.fit(x, "lsde").cdf).statistic < 0.04


def test_peak_between_abscissae_gives_infinite_integral():
    knots = np.array([-1.0, 0.0, 1.0, 2.0])
    peak = 0.5 * (ABSCISSAE[7] + ABSCISSAE[8])
    polynomials = np.zeros((5, 4))
    polynomials[[0, -1], 1] = -1  # Both tails decrease.
    polynomials[2] = [50 - 1e6 * peak**2, 2e6 * peak, -1e6, 0]  # 50 - 1e6 (u - peak)²
    mass = _integrate_density(NODES, knots, polynomials, np.empty((5, 16)), np.empty((5, 7)))
    assert mass == np.inf
