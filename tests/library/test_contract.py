"""The requirements on every registered method. A new estimator is included automatically."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import densitylab as dl

pytestmark = pytest.mark.parametrize("method", dl.methods())

rng = np.random.default_rng(11)
BIMODAL = np.concatenate([rng.normal(0, 1, 400), rng.normal(6, 0.7, 200)])
CASES = {
    "small": (rng.normal(3, 2, 20), {}),
    "bimodal": (BIMODAL, {}),
    "skewed": (rng.gamma(2, size=5000), {}),
    "weighted": (BIMODAL, {"weights": rng.exponential(size=600)}),
    "one bound": (rng.exponential(size=500), {"bounds": (0, None)}),
    "two bounds": (rng.uniform(2, 3, 500), {"bounds": (2, 3)}),
}
parametrize_cases = pytest.mark.parametrize("case", CASES)


def fit_case(method, case):
    x, options = CASES[case]
    return dl.fit(x, method, **options)


@parametrize_cases
def test_pdf_is_non_negative_and_integrates_to_cdf_and_to_one(method, case):
    density = fit_case(method, case)
    edges = np.linspace(*density.ppf([1e-6, 1 - 1e-6]), 200_001)
    pdf_values = density.pdf((edges[1:] + edges[:-1]) / 2)
    integral = np.cumsum(pdf_values * np.diff(edges))
    assert pdf_values.min() >= 0
    assert integral[-1] == pytest.approx(1, abs=5e-4)
    np.testing.assert_allclose(density.cdf(edges[1:]), integral, atol=5e-4)


@parametrize_cases
def test_ppf_inverts_cdf(method, case):
    density, p = fit_case(method, case), np.linspace(0.001, 0.999, 101)
    np.testing.assert_allclose(density.cdf(density.ppf(p)), p, atol=1e-7)


@parametrize_cases
def test_logpdf_equals_log_of_pdf(method, case):
    density, t = fit_case(method, case), np.linspace(-10, 20, 301)
    np.testing.assert_allclose(np.exp(density.logpdf(t)), density.pdf(t), rtol=1e-8, atol=1e-250)


@pytest.mark.parametrize(("shift", "factor"), [(0, 1e-10), (0, 1e10), (1e9, 1), (-40, 1.8)])
@pytest.mark.parametrize("case", ["small", "bimodal", "weighted", "two bounds"])
def test_fit_is_affine_equivariant(method, case, shift, factor):
    x, options = CASES[case]
    if "bounds" in options:
        options = {"bounds": tuple(shift + factor * bound for bound in options["bounds"])}
    t = np.linspace(x.min(), x.max(), 103)[1:-1] + 1e-3
    expected = fit_case(method, case).pdf(t)
    actual = dl.fit(shift + factor * x, method, **options).pdf(shift + factor * t) * factor
    np.testing.assert_allclose(actual, expected, atol=2e-3 * expected.max())


@pytest.mark.parametrize("case", ["one bound", "two bounds"])
def test_mass_outside_bounds_is_zero(method, case):
    density, (lower, upper) = fit_case(method, case), CASES[case][1]["bounds"]
    outside_points = [lower - 1e-9, lower - 5] + ([upper + 1e-9] if upper else [])
    assert not density.pdf(outside_points).any()
    assert density.cdf(lower) == pytest.approx(0, abs=1e-12)
    assert density.ppf(0) >= lower
    assert density.sample(500, seed=0).min() >= lower


def test_weights_affect_estimate_and_are_scale_invariant(method):
    weights = np.where(BIMODAL > 3.5, 6.0, 1.0)
    density = dl.fit(BIMODAL, method, weights=weights)
    assert density.cdf(3.5) == pytest.approx(0.25, abs=0.1)
    scaled = dl.fit(BIMODAL, method, weights=weights * 2.0**-40)
    np.testing.assert_allclose(scaled.pdf(BIMODAL), density.pdf(BIMODAL), rtol=1e-9)


def test_fit_is_invariant_to_row_order_and_zero_weight_rows(method):
    padded = dl.fit([*BIMODAL[::-1], 1e6], method, weights=[1] * 600 + [0])
    expected = fit_case(method, "bimodal").pdf(BIMODAL)
    np.testing.assert_allclose(padded.pdf(BIMODAL), expected, rtol=1e-6)


def test_draws_match_cdf_and_are_reproducible(method):
    density = fit_case(method, "bimodal")
    draws = density.sample(4000, seed=1)
    assert stats.kstest(draws, density.cdf).pvalue > 1e-4
    np.testing.assert_array_equal(draws, density.sample(4000, seed=1))


def test_evaluation_is_elementwise_and_preserves_shape(method):
    density, t = fit_case(method, "bimodal"), np.array([[5.0, -1e300], [0.3, 40.0]])
    for function in (density.pdf, density.logpdf, density.cdf):
        assert function([]).shape == (0,)
        scalar_results = [[function(value) for value in row] for row in t]
        np.testing.assert_allclose(function(t), scalar_results, rtol=1e-12)
        assert isinstance(scalar_results[0][0], float)
    np.testing.assert_array_equal(density.cdf([-np.inf, np.nan, np.inf]), [0, np.nan, 1])


def test_unvalidated_entry_points_match_public_methods(method):
    density, t, p = fit_case(method, "bimodal"), np.linspace(-3, 9, 25), np.linspace(0.1, 0.9, 5)
    np.testing.assert_array_equal(density.evaluate_pdf(t), density.pdf(t))
    np.testing.assert_array_equal(density.evaluate_logpdf(t), density.logpdf(t))
    np.testing.assert_array_equal(density.evaluate_cdf(t).clip(0, 1), density.cdf(t))
    np.testing.assert_array_equal(density.evaluate_ppf(p), density.ppf(p))
    np.testing.assert_array_equal(
        density.draw_values(5, np.random.default_rng(1)), density.sample(5, 1)
    )


def test_pickle_round_trip_preserves_pdf(method):
    density = fit_case(method, "bimodal")
    restored = pickle.loads(pickle.dumps(density))
    np.testing.assert_array_equal(restored.pdf(BIMODAL), density.pdf(BIMODAL))


@given(
    seed=st.integers(0, 2**32),
    n=st.integers(5, 400),
    degrees_of_freedom=st.sampled_from([0.7, 2, 30]),
    decimals=st.sampled_from([0, 1, 12]),
)
def test_random_sample_gives_valid_density(method, seed, n, degrees_of_freedom, decimals):
    x = np.round(
        [-1, 1, *np.random.default_rng(seed).standard_t(degrees_of_freedom, n - 2)], decimals
    )
    density, t = dl.fit(x, method), np.sort(np.concatenate([x, 3 * x + 0.1]))
    assert np.all(np.isfinite(density.pdf(t)) & (density.pdf(t) >= 0))
    assert np.all(np.diff(density.cdf(t)) >= -1e-8)
    assert density.cdf([-1e300, 1e300]) == pytest.approx([0, 1], abs=1e-9)
