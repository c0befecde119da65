"""Tests of the default method: atoms, rounding, extreme scales, large samples, and its band."""

import os

import numpy as np
import pytest
from scipy import stats

import densitylab as dl

NORMAL_VALUES = np.random.default_rng(5).normal(size=1000)


def compute_l1_error(density, distribution):
    """Compute the L1 distance as twice the mass by which `density` is below `distribution`."""
    t = distribution.ppf((np.arange(20_000) + 0.5) / 20_000)
    return 2 * np.maximum(1 - density.pdf(t) / distribution.pdf(t), 0).mean()


def test_atom_is_reported_and_continuous_part_is_fitted():
    density = dl.fit(np.where(np.arange(1000) < 800, 0.1, NORMAL_VALUES))
    assert density.info["atoms"] == [{"value": 0.1, "share": pytest.approx(0.8)}]
    assert density.cdf(0.1) - density.cdf(np.nextafter(0.1, 0)) == pytest.approx(0.8)
    assert density.pdf([-1, 0.1, 1]) == pytest.approx(0.2 * stats.norm.pdf([-1, 0.1, 1]), rel=0.25)
    assert density.ppf(0.5) == 0.1
    assert np.mean(density.sample(10_000, seed=0) == 0.1) == pytest.approx(0.8, abs=0.02)


def test_clipped_values_become_atom_at_maximum():
    density = dl.fit(np.minimum(NORMAL_VALUES, 1.25))
    assert density.atoms == {1.25: pytest.approx(np.mean(NORMAL_VALUES >= 1.25))}
    assert density.cdf(1.25) > 0.995


def test_atom_in_count_data_leaves_no_zero_density_gap():
    rng = np.random.default_rng(0)
    density = dl.fit(np.where(rng.random(20_000) < 0.3, 20, rng.poisson(20, 20_000)))
    assert density.atoms == {20: pytest.approx(0.3, abs=0.02)}
    assert density.pdf(20) == pytest.approx(0.7 * stats.poisson(20).pmf(20), rel=0.07)


@pytest.mark.parametrize("step", [0.05, 0.5, 1.0])
def test_rounding_is_detected_and_corrected(step):
    density = dl.fit(step * np.rint(np.random.default_rng(1).normal(size=20_000) / step))
    assert (density.info["rounding_step"], density.atoms) == (pytest.approx(step), {})
    assert compute_l1_error(density, stats.norm()) < 0.04


def test_significant_digits_cause_no_rounding_artefacts():
    x = [float(f"{value:.2g}") for value in np.random.default_rng(2).lognormal(size=5000)]
    assert compute_l1_error(dl.fit(x), stats.lognorm(1)) < 0.06


def test_duplicating_every_row_does_not_change_fit():
    t = np.linspace(-3, 3, 61)
    expected = dl.fit(NORMAL_VALUES).pdf(t)
    np.testing.assert_allclose(dl.fit(np.tile(NORMAL_VALUES, 7)).pdf(t), expected, atol=1e-4)


def test_auto_is_robust_to_outlier():
    density = dl.fit([*np.random.default_rng(3).random(5999), 1e15])
    assert compute_l1_error(density, stats.uniform()) < 0.06


def test_fit_is_accurate_across_ten_orders_of_magnitude():
    distribution = stats.lognorm(3.5)
    density = dl.fit([0, *distribution.rvs(5000, random_state=4)])
    t = distribution.ppf([0.01, 0.1, 0.5, 0.9, 0.99])
    np.testing.assert_allclose(density.pdf(t), distribution.pdf(t), rtol=0.35)


def test_neural_is_reflection_equivariant():
    x, t = np.exp(NORMAL_VALUES / 2), np.linspace(0.3, 4, 50)
    expected = dl.fit(x, "neural").pdf(t)
    np.testing.assert_allclose(dl.fit(-x, "neural").pdf(-t), expected, rtol=0.03)


@pytest.mark.parametrize("distribution", [stats.skewnorm(3), stats.trapezoid(0.1, 0.6)])
def test_error_decreases_beyond_max_training_size(distribution):
    samples = (distribution.rvs(n, random_state=6) for n in (200, 10_000, 500_000))
    errors = [compute_l1_error(dl.fit(x), distribution) for x in samples]
    assert errors[0] > 2 * errors[1] > 4 * errors[2]


def test_learned_band_has_nominal_coverage():
    distribution, rng = stats.johnsonsu(0.5, 1.5), np.random.default_rng(7)
    t = distribution.ppf((np.arange(40) + 0.5) / 40)
    true_pdf, coverages_by_level = distribution.pdf(t), {0.6: [], 0.95: []}
    for _ in range(100):
        density = dl.fit(distribution.rvs(300, random_state=rng))
        for level, coverages in coverages_by_level.items():
            lower, upper = density.band(t, level)
            coverages.append(np.mean((lower <= true_pdf) & (true_pdf <= upper)))
    assert np.mean(coverages_by_level[0.6]) == pytest.approx(0.6, abs=0.1)
    assert np.mean(coverages_by_level[0.95]) == pytest.approx(0.95, abs=0.04)


def test_band_excludes_atoms():
    density = dl.fit(np.where(np.arange(1000) < 800, 0.0, NORMAL_VALUES))
    lower, upper = density.band([-1, 0, 1])
    pdf_values = density.pdf([-1, 0, 1])
    assert np.all((lower < pdf_values) & (pdf_values < upper) & (upper < 0.15))


def test_onnx_runtime_telemetry_is_disabled():
    dl.fit(NORMAL_VALUES)
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


@pytest.mark.parametrize("experts", ["gmm", ["kde"], 3])
def test_invalid_experts_raise_input_error(experts):
    with pytest.raises(dl.InputError, match="experts must be a list"):
        dl.fit(NORMAL_VALUES, experts=experts)


@pytest.mark.parametrize("n", [2000, 20_000, 200_000])
def test_pdf_at_bound_is_stable_across_samples(n):
    samples = (np.random.default_rng(seed).uniform(size=n) for seed in range(8))
    pdf_values = [dl.fit(x, bounds=(0, 1)).pdf([0, 1]) for x in samples]
    assert np.abs(np.subtract(pdf_values, 1)).max() < 0.25


def test_pole_and_zero_at_bounds_are_preserved():
    distribution = stats.beta(0.5, 3)
    density = dl.fit(distribution.rvs(5000, random_state=0), bounds=(0, 1))
    assert density.pdf(1e-5) == pytest.approx(distribution.pdf(1e-5), rel=0.5)
    assert density.pdf(1.0) < 0.02
