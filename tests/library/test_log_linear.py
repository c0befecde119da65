"""The LogLinear density, compared with closed forms and numerical integration."""

import numpy as np
import pytest
from scipy import integrate, stats

from densitylab.shapes.log_linear import LogLinear, interpolate_bin_centers


def test_linear_log_pdf_matches_truncated_exponential():
    nodes, t = np.array([0.0, 0.3, 1.0, 2.0]), np.linspace(-1, 3, 41)
    density, expected = LogLinear(nodes, 5 - nodes, (0.0, 0.0)), stats.truncexpon(2)
    np.testing.assert_allclose(density.pdf(t), expected.pdf(t), rtol=1e-10)
    np.testing.assert_allclose(density.cdf(t), expected.cdf(t), atol=1e-14)
    np.testing.assert_allclose(density.ppf(t[10:21]), expected.ppf(t[10:21]), atol=1e-12)


def test_tail_pdf_cdf_and_ppf_are_consistent():
    density = LogLinear(np.array([-1.0, 0.0, 2.0]), np.array([-1.0, 0.0, 0.0]), (0.5, 3.0))
    for t in (-30, -1.5, 9):
        assert integrate.quad(density.pdf, t - 1, t)[0] == pytest.approx(
            density.cdf(t) - density.cdf(t - 1)
        )
        assert density.ppf(density.cdf(t)) == pytest.approx(t)


def test_interpolating_exact_bin_masses_recovers_density():
    edges, t = np.sinh(np.linspace(-2.5, 2.5, 200)), np.linspace(-3, 3, 101)
    density = LogLinear(
        *interpolate_bin_centers(edges, np.diff(stats.norm.cdf(edges)), False, False)
    )
    np.testing.assert_allclose(density.pdf(t), stats.norm.pdf(t), atol=2e-4)
