"""The leaderboard's unseen densities against their formulas, and the helpers in `study.curve`."""

import numpy as np
import pytest
from scipy import integrate, special, stats

from study.curve import CallableDensity, interpolated
from study.densities import get_true_density, is_square_integrable

# The support of the Marchenko-Pastur density.
LOWER, UPPER = (1 - 0.4**0.5) ** 2, (1 + 0.4**0.5) ** 2
CHIRP_MASS = 1 + 0.8 * special.fresnel(12**0.5)[0] / 12**0.5

UNSEEN_FORMULAS = {
    "gumbel": lambda x: np.exp(-x - np.exp(-x)),
    "weibull": lambda x: 1.5 * x**0.5 * np.exp(-(x**1.5)),
    "pareto": lambda x: 3 / (1 + x) ** 4,
    "inverse_gaussian": lambda x: np.exp(-((x - 1) ** 2) / (2 * x)) / np.sqrt(2 * np.pi * x**3),
    "marchenko_pastur": lambda x: np.sqrt((UPPER - x) * (x - LOWER)) / (2 * np.pi * 0.4 * x),
    "fejer": lambda x: (np.sin(x) / x) ** 2 / (2 * special.sici(8 * np.pi)[0]),
    "normal_product": lambda x: special.kv(0, np.abs(x)) / np.pi,
    "cusp": lambda x: np.exp(-np.sqrt(np.abs(x))) / 4,
    "chirp": lambda x: (1 + 0.8 * np.sin(6 * np.pi * x**2)) / CHIRP_MASS,
    "sawtooth": lambda x: (0.2 + x - np.floor(x)) / 2.8,
}


@pytest.mark.parametrize("name", UNSEEN_FORMULAS)
def test_pdf_samples_and_quantiles_match_formula(name):
    density, formula = get_true_density(name), UNSEEN_FORMULAS[name]
    x = density.sample(5000, seed=0)
    np.testing.assert_allclose(density.pdf(x), formula(x), rtol=1e-6)
    assert stats.kstest(x, density.cdf).pvalue > 1e-3
    lower, upper = density.ppf([0.05, 0.9])
    breakpoints = [point for point in range(4) if lower < point < upper]
    mass, _ = integrate.quad(formula, lower, upper, points=breakpoints or None)
    assert mass == pytest.approx(0.85, rel=1e-5)


def test_square_integrability_is_the_default_unless_a_density_declares_otherwise():
    assert not is_square_integrable("arcsine")
    assert all(map(is_square_integrable, ["gaussian", "pareto", "normal_product"]))


def test_callable_density_cdf_is_integral_of_normalised_pdf():
    initial_nodes, t = np.random.default_rng(0).normal(size=50), np.linspace(-30, 30, 99)
    density = CallableDensity(lambda t: 3 * stats.t.pdf(t, 2), initial_nodes, normalise=True)
    np.testing.assert_allclose(density.cdf(t), stats.t.cdf(t, 2), atol=1e-6)


def test_interpolated_pdf_extends_half_step_beyond_grid():
    pdf = interpolated(np.array([0.25, 0.75]), np.array([0.5, 1.5]))
    np.testing.assert_allclose(pdf(np.array([-0.01, 0, 0.5, 1, 1.01])), [0, 0.5, 1, 1.5, 0])
