"""The histogram method: its risk, bin selection and bands."""

import numpy as np
import pytest
from scipy import stats

import densitylab as dl
from densitylab import datasets

rng = np.random.default_rng(3)
WAITING = datasets.old_faithful()["waiting"]
SKEWED = rng.gamma(3, size=300)


def compute_leave_one_out_risk(x, edges):
    """Compute ∫f² minus twice the mean leave-one-out pdf, refitting without each value of `x`."""

    def compute_pdf(values):
        return np.histogram(values, edges)[0] / len(values) / np.diff(edges)

    bin_indices = np.clip(np.searchsorted(edges, x, side="right") - 1, 0, len(edges) - 2)
    held_out_pdf = [compute_pdf(np.delete(x, i))[j] for i, j in enumerate(bin_indices)]
    return compute_pdf(x) ** 2 @ np.diff(edges) - 2 * np.mean(held_out_pdf)


@pytest.mark.parametrize(
    ("x", "options"),
    [
        (SKEWED, {}),
        (SKEWED, {"bins": 1}),
        (WAITING, {"bins": 80}),
        (WAITING, {}),
        (rng.exponential(4, 200).round(), {"bounds": (0, None)}),
        (np.append(SKEWED, 1e4), {}),
    ],
)
def test_risk_matches_explicit_leave_one_out(x, options):
    info = dl.fit(x, "histogram", **options).info
    assert info["risk"] == pytest.approx(
        compute_leave_one_out_risk(x, np.array(info["edges"])), rel=1e-9
    )


@pytest.mark.parametrize("n", [60, 400, 3200])
def test_bin_count_matches_numpy_stone_rule(n):
    x = rng.gamma(3, size=n)
    expected = len(np.histogram_bin_edges(x, "stone")) - 1
    assert dl.fit(x, "histogram", max_bins=100).info["bins"] == expected


@pytest.mark.parametrize("bins", [1, 2, 10, 50, 53, 80])
def test_fixed_bins_match_numpy(bins):
    expected, edges = np.histogram(WAITING, bins, density=True)
    density = dl.fit(WAITING, "histogram", bins=bins)
    np.testing.assert_allclose(density.pdf((edges[1:] + edges[:-1]) / 2), expected, rtol=1e-7)
    np.testing.assert_allclose(density.pdf([43, 96]), expected[[0, -1]], rtol=1e-7)


def test_bins_align_with_rounding_step_unless_step_is_zero():
    info = dl.fit(WAITING, "histogram", max_bins=200).info
    assert info["step"] == pytest.approx(1)
    np.testing.assert_allclose(np.array(info["edges"]) % 1, 0.5, atol=1e-6)
    assert dl.fit(WAITING, "histogram", max_bins=200, step=0).info["bins"] == 200
    assert dl.fit(WAITING, "histogram", step=5).info["width"] % 5 == pytest.approx(0, abs=1e-9)


def test_rounded_data_produce_no_rounding_artefacts():
    digits = dl.fit(np.repeat(np.arange(10), 1000), "histogram")
    np.testing.assert_allclose(digits.pdf(np.linspace(-0.49, 9.49, 500)), 0.1, rtol=1e-6)
    t = np.linspace(-2, 2, 500)
    tenths = dl.fit(rng.normal(size=200_000).round(1), "histogram")
    np.testing.assert_allclose(tenths.pdf(t), stats.norm.pdf(t), rtol=0.2)


@pytest.mark.parametrize("outlier", [1e15, -1e15])
def test_outlier_is_assigned_to_overflow_bin(outlier):
    density = dl.fit([*SKEWED, outlier], "histogram")
    without_outlier = dl.fit(SKEWED, "histogram")
    np.testing.assert_allclose(
        density.pdf(SKEWED) * 301 / 300, without_outlier.pdf(SKEWED), rtol=1e-6
    )
    assert density.pdf(outlier) > 0


def test_bins_extend_only_to_nearby_bounds():
    x = rng.uniform(100.1, 100.9, 200)
    assert dl.fit(x, "histogram", bounds=(100, 101)).support == pytest.approx((100, 101))
    assert dl.fit(x, "histogram", bounds=(0, None)).support == pytest.approx((x.min(), x.max()))


def test_width_is_near_asymptotic_optimum_for_large_sample():
    n = 300_000
    optimal_width = (24 * np.sqrt(np.pi) / n) ** (1 / 3)
    assert dl.fit(rng.normal(size=n), "histogram").info["width"] == pytest.approx(
        optimal_width, rel=0.4
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bins": 0}, "bins must be an integer"),
        ({"bins": 10**9}, "to 100,000"),
        ({"bins": [1, 2]}, "bins must be an integer"),
        ({"max_bins": 2.5}, "max_bins must be"),
        ({"step": -1}, "step must be"),
        (
            {"bins": 5, "step": 1},
            "bins cannot be combined with max_bins or step; got bins=5, step=1",
        ),
    ],
)
def test_invalid_option_error_names_parameter(options, message):
    with pytest.raises(dl.InputError, match=message):
        dl.fit(WAITING, "histogram", **options)


def test_exact_bands_match_scipy_and_wald_band_matches_formula():
    counts, edges = np.histogram(WAITING, 10)
    density, n, h = dl.fit(WAITING, "histogram", bins=10), len(WAITING), edges[1] - edges[0]
    t = edges[:-1] + h / 3
    for kind, level in [("pointwise", 0.9), ("simultaneous", 0.99)]:
        expected = [stats.binomtest(k, n).proportion_ci(level) for k in counts]
        np.testing.assert_allclose(
            h * np.transpose(density.band(t, 0.9, kind)), expected, rtol=1e-6
        )
    f = counts / (n * h)
    half_width = stats.norm.ppf(0.975) * np.sqrt(f * (1 - f * h) / (n * h))
    np.testing.assert_allclose(
        density.band(t, kind="wald"), [f - half_width, f + half_width], rtol=1e-6
    )


def test_upper_limit_is_positive_outside_data_range():
    lower, upper = dl.fit(WAITING, "histogram", bins=10).band(40)
    assert lower == 0
    assert upper >= (1 - 0.025 ** (1 / 272)) / 5.3001


def test_default_band_covers_density_where_pointwise_band_undercovers():
    t, covered = np.linspace(-2, 2, 21), []
    for _ in range(100):
        density = dl.fit(rng.normal(size=300), "histogram")
        bands = np.array([density.band(t, kind=kind) for kind in ("pointwise", None)])
        covered.append((bands[:, 0] <= stats.norm.pdf(t)) & (stats.norm.pdf(t) <= bands[:, 1]))
    pointwise_coverage, default_coverage = np.mean(covered, axis=(0, 2))
    assert pointwise_coverage < 0.9 < 0.94 < default_coverage


def test_wald_band_has_nominal_coverage_with_nonuniform_weights():
    t, covered = np.array([-1.0, 0.0, 1.0]), []
    for _ in range(300):
        x = rng.normal(0, 2, 1000)
        density = dl.fit(
            x, "histogram", weights=stats.norm.pdf(x) / stats.norm.pdf(x, 0, 2), bins=30
        )
        edges = np.array(density.info["edges"])
        bin_means = (np.diff(stats.norm.cdf(edges)) / np.diff(edges))[edges.searchsorted(t) - 1]
        lower, upper = density.band(t, 0.8, "wald")
        covered.append((lower <= bin_means) & (bin_means <= upper))
    np.testing.assert_allclose(np.mean(covered, axis=0), 0.8, atol=0.06)
