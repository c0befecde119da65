"""Tests of the properties that every method's bands must have, and of the bootstrap."""

import pickle
import re
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import densitylab as dl
from densitylab.bands import bootstrap

rng = np.random.default_rng(21)
X = np.concatenate([rng.normal(0, 1, 120), rng.normal(6, 0.7, 60)])
T = np.linspace(-2, 7, 10)
MIN_RESAMPLES = {"resamples": 39}
parametrize_methods = pytest.mark.parametrize("method", dl.methods())


@parametrize_methods
def test_every_kind_preserves_shape_and_evaluates_points_independently(method):
    density, t = dl.fit(X, method), np.array([[0.3, 6.0, np.nan], [-1e300, 40.0, np.inf]])
    assert "bootstrap" in density.band_kinds
    for kind in density.band_kinds:
        lower, upper = density.band(t, kind=kind, **MIN_RESAMPLES)
        assert lower[0, 0] < upper[0, 0]
        np.testing.assert_array_equal(np.isnan([lower, upper]), [np.isnan(t)] * 2)
        scalar_band = density.band(6.0, kind=kind, **MIN_RESAMPLES)
        assert isinstance(scalar_band.lower, float)
        assert scalar_band == pytest.approx((lower[0, 1], upper[0, 1]), rel=1e-12)
        assert density.band([], kind=kind, **MIN_RESAMPLES).upper.shape == (0,)


@parametrize_methods
def test_default_band_contains_estimate_with_weights_and_bounds(method):
    x = np.abs(X)
    density = dl.fit(x, method, bounds=(0, None), weights=np.where(x > 4, 6, 1))
    lower, upper = density.band(T, **MIN_RESAMPLES)
    assert np.all(
        (lower >= 0) & (lower <= density.pdf(T)) & (density.pdf(T) <= upper) & (upper < np.inf)
    )
    assert not upper[T < 0].any()
    assert np.all(upper[T == 0] > 0)


@parametrize_methods
@pytest.mark.parametrize(
    "x",
    [[0, 0, 0, 0, 1], [*X[:30], *[0] * 120], [*X[:60], 1e15], X.round(), np.exp(5 * X[:120])],
    ids=["ties", "atom", "outlier", "rounded", "skewed"],
)
def test_degenerate_samples_give_finite_limits(method, x):
    lower, upper = dl.fit(x, method).band(np.unique(x), 0.5, resamples=11)
    assert np.all((lower >= 0) & (lower <= upper) & (upper < np.inf))


@pytest.mark.parametrize("method", ["kde", "gmm", "histogram"])
@pytest.mark.parametrize(("shift", "factor"), [(0, 1e-10), (1e9, 1e3)])
def test_band_is_affine_equivariant(method, shift, factor):
    density, transformed = dl.fit(X, method), dl.fit(shift + factor * X, method)
    for kind in density.band_kinds:
        limits = np.array(transformed.band(shift + factor * T, kind=kind, **MIN_RESAMPLES)) * factor
        np.testing.assert_allclose(
            limits, density.band(T, kind=kind, **MIN_RESAMPLES), rtol=1e-4, atol=1e-7
        )


def test_band_is_reproducible_from_seed_and_after_pickling():
    density = dl.fit(X, "kde", seed=4)
    pickle_size, band = len(pickle.dumps(density)), density.band(T, **MIN_RESAMPLES)
    assert len(pickle.dumps(density)) < 2 * pickle_size
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(density)).band(T, **MIN_RESAMPLES), band
    )
    np.testing.assert_array_equal(dl.fit(X, "kde").band(T, seed=4, **MIN_RESAMPLES), band)
    assert not np.array_equal(density.band(T, seed=5, **MIN_RESAMPLES), band)
    assert pickle.loads(pickle.dumps(band)).resamples == 39


@pytest.mark.parametrize("n", [2000, 100_000], ids=["case resampling", "binned resampling"])
@pytest.mark.parametrize("weighted", [False, True])
def test_percentile_band_matches_analytic_sd_for_fixed_bandwidth(n, weighted):
    x, t = rng.normal(size=n), np.array([-1.5, 0.0, 1.0])
    w = rng.exponential(size=n) * (1 + x**2) if weighted else np.ones(n)
    density = dl.fit(x, "kde", weights=w, bandwidth=0.1)
    kernels = stats.norm.pdf(t[:, None], x, 0.1)
    sd = np.sqrt((kernels - density.pdf(t)[:, None]) ** 2 @ w**2) / w.sum()
    lower, upper = density.band(
        t, stats.norm.cdf(1) - stats.norm.cdf(-1), "percentile", resamples=599
    )
    np.testing.assert_allclose((upper - lower) / 2, sd, rtol=0.13)
    np.testing.assert_array_less(np.abs((upper + lower) / 2 - density.pdf(t)), 0.25 * sd)


def test_binned_resampling_does_not_inflate_wavelet_band():
    x, t = rng.normal(size=300_000), np.linspace(-1, 1, 101)
    lower, upper = dl.fit(x, "wede").band(t, 0.5, "percentile", resamples=7)
    assert np.mean((upper - lower) / stats.norm.pdf(t)) < 0.1


def test_default_band_covers_oversmoothed_peak():
    t = np.linspace(-0.3, 0.3, 13)
    true_pdf, covered = 2 / 3 * stats.norm.pdf(t) + stats.norm.pdf(t, 0, 0.1) / 3, []
    for _ in range(30):
        density = dl.fit(rng.normal(0, rng.choice([1, 1, 0.1], 1000)), "akde")
        bands = [density.band(t, kind=kind, **MIN_RESAMPLES) for kind in ("percentile", None)]
        covered.append([(lower <= true_pdf) & (true_pdf <= upper) for lower, upper in bands])
    percentile_coverage, default_coverage = np.mean(covered, axis=(0, 2))
    assert percentile_coverage < 0.5
    assert default_coverage > 0.9


def test_replicates_are_recomputed_only_if_they_exceed_cache_limit(monkeypatch):
    def record_progress(density):
        events = []
        bands = [
            density.band(t, progress=lambda *event: events.append(event), **MIN_RESAMPLES)
            for t in (T[:3], T)
        ]
        return events, bands[1]

    cached_events, expected = record_progress(dl.fit(X, "kde"))
    assert cached_events == [("refitting", step, 39) for step in range(1, 40)]
    monkeypatch.setattr(bootstrap, "_MAX_CACHE_BYTES", 0)
    uncached_events, band = record_progress(dl.fit(X, "kde"))
    assert uncached_events == 2 * cached_events
    np.testing.assert_array_equal(band, expected)


def test_memory_is_bounded_for_many_points(monkeypatch):
    density, t = dl.fit(X, "kde"), np.linspace(-2, 7, 20_000)
    expected = density.band(t[::1999], resamples=199)
    monkeypatch.setattr(bootstrap, "_MAX_BLOCK_VALUES", 2**18)
    tracemalloc.start()
    band = density.band(t, resamples=199)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 199 * t.nbytes / 4
    np.testing.assert_allclose(np.array(band)[:, ::1999], expected, rtol=1e-12)


def test_failed_resamples_are_counted_and_too_many_raise_input_error(caplog):
    density = dl.fit([0, 0, 0, 0, 1], "kde")
    failure_probability = 0.8**5 + 0.2**5  # A fit fails if all resampled values are equal.
    assert density.band(0).failures == pytest.approx(999 * failure_probability, abs=50)
    assert "at least 2 distinct values" in caplog.text
    with pytest.raises(dl.InputError, match="at least 39 successful resamples"):
        density.band(0, **MIN_RESAMPLES)


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ({"level": 95}, "level must be"),
        ({"level": 1}, "strictly between"),
        ({"kind": "delta"}, "one of bootstrap, percentile for method 'kde'; got kind='delta'"),
        ({"resamples": 10}, "resamples must be at least 39 for level=0.95; got 10"),
        ({"resamples": 10**6}, "resamples must be"),
        ({"seed": -1}, "seed must be"),
        ({"t": "high"}, "t must be numeric"),
        ({"t": np.zeros(2_000_000)}, "size of t must be at most"),
    ],
)
def test_invalid_arguments_raise_input_error_before_any_refit(arguments, expected_message):
    with pytest.raises(dl.InputError, match=expected_message):
        dl.fit(X, "kde").band(**{"t": T, "progress": pytest.fail, **arguments})


def test_documentation_examples_run():
    text, namespace = (Path(__file__).parents[2] / "docs/bands.md").read_text("utf-8"), {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), namespace)
    assert str(namespace["d"].band_kinds) in text
    assert (namespace["h"].info["bins"], namespace["h"].info["width"]) == pytest.approx((9, 6))
