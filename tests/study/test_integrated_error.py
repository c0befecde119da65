"""L1 and ISE, against closed forms and quadrature on a fine grid."""

import numpy as np
import pytest
from scipy import special, stats

import densitylab as dl
from study.curve import CallableDensity
from study.densities import get_true_density
from study.metrics.integrated_error import compute_integrated_errors

X = np.random.default_rng(0).normal(size=50)
GAUSSIAN, UNIFORM = get_true_density("gaussian"), get_true_density("uniform")


def integrate_normal_product(mean_difference, sd, other_sd):
    """Integrate the product of two normal densities."""
    return stats.norm.pdf(mean_difference, scale=np.hypot(sd, other_sd))


@pytest.mark.parametrize("shift", [0.02, 1.0, 500.0])
def test_shifted_normal_matches_closed_form_even_without_overlap(shift):
    expected_l1 = 2 * (2 * stats.norm.cdf(shift / 2) - 1)
    expected_ise = 2 * (integrate_normal_product(0, 1, 1) - integrate_normal_product(shift, 1, 1))
    errors = compute_integrated_errors(GAUSSIAN, stats.norm(shift).pdf, X + shift)
    assert errors == pytest.approx((expected_l1, expected_ise), rel=1e-3)


@pytest.mark.parametrize("sd", [1e-3, 1e-7])
def test_narrow_spike_on_observation_is_resolved(sd):
    def pdf(t):
        return 0.98 * stats.norm.pdf(t) + 0.02 * stats.norm.pdf(t, X[0], sd)

    l1, ise = compute_integrated_errors(GAUSSIAN, pdf, X)
    squared_distance = (
        integrate_normal_product(0, sd, sd)
        - 2 * integrate_normal_product(X[0], sd, 1)
        + integrate_normal_product(0, 1, 1)
    )
    assert ise == pytest.approx(0.02**2 * squared_distance, rel=1e-3)
    assert l1 == pytest.approx(0.04, rel=1e-3 + 4 * sd)


def test_cauchy_tails_are_not_truncated():
    errors = compute_integrated_errors(UNIFORM, stats.cauchy.pdf, X)
    assert errors == pytest.approx((1.5, 0.5 + 1 / (2 * np.pi)), rel=1e-4)


def test_densities_with_poles_match_closed_forms():
    x, pdf = np.linspace(0.1, 0.9, 5), stats.uniform.pdf
    crossing_point = (1 - np.sqrt(1 - 4 / np.pi**2)) / 2
    l1, _ = compute_integrated_errors(get_true_density("arcsine"), pdf, x)
    assert l1 == pytest.approx(4 * (stats.arcsine.cdf(crossing_point) - crossing_point), rel=1e-4)
    _, ise = compute_integrated_errors(get_true_density("normal_product"), pdf, x)
    # The square of K0(|x|) / π integrates to 1/2.
    assert ise == pytest.approx(0.5 - 2 * special.iti0k0(1)[1] / np.pi + 1, rel=1e-4)


def test_histogram_matches_closed_form():
    x = UNIFORM.sample(300, seed=0)
    pdf_values, edges = np.histogram(x, 40, (0, 1), density=True)
    pdf = stats.rv_histogram((pdf_values, edges), density=True).pdf
    expected = np.abs(pdf_values - 1).mean(), pdf_values.var()
    assert compute_integrated_errors(UNIFORM, pdf, x) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("name", ["double_claw", "discrete_comb", "sawtooth"])
def test_kde_errors_match_trapezoidal_rule_on_fine_grid(name):
    true_density, grid = get_true_density(name), np.linspace(-8, 8, 800_001)
    x = true_density.sample(400, seed=1)
    pdf = dl.fit(x, "kde").pdf
    difference = pdf(grid) - true_density.pdf(grid)
    expected = np.trapezoid([np.abs(difference), difference**2], grid)
    assert compute_integrated_errors(true_density, pdf, x) == pytest.approx(expected, rel=5e-4)


@pytest.mark.parametrize(
    ("pdf", "message"),
    [
        (lambda t: np.where(t > 3, np.nan, stats.norm.pdf(t)), "got NaN"),
        (lambda t: np.where(np.abs(t) < 1, np.inf, 0), "infinite on a whole interval"),
        (np.ones_like, "must decay to 0"),
        (lambda t: stats.norm.pdf(t)[:, None], r"must return shape \(50,\); got \(50, 1\)"),
    ],
)
def test_invalid_pdf_raises_error(pdf, message):
    with pytest.raises((ArithmeticError, ValueError), match=message):
        compute_integrated_errors(GAUSSIAN, pdf, X)


def test_true_density_without_unit_mass_raises_value_error():
    unnormalised_density = CallableDensity(lambda t: 2 * stats.norm.pdf(t), X)
    with pytest.raises(ValueError, match=r"must integrate to 1; got 2\.0"):
        compute_integrated_errors(unnormalised_density, stats.norm.pdf, X)
