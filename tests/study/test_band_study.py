"""The band study: coverage against theory, and verdicts on synthetic summaries."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import densitylab as dl
import reference
from densitylab import datasets
from study.bands import claims, summaries
from study.bands.trials import GRID_POINT_COUNT, CoverageTrial, make_grid
from study.bands.uncorrected_wald import compute_uncorrected_wald_limits
from study.densities import get_true_density
from study.engine.seeds import make_rng


def simulate_scores(density, n, replication_count, method, **options):
    rows = [
        CoverageTrial(density, n, make_rng(1, density, n, replication)).score(method, options)
        for replication in range(replication_count)
    ]
    return pd.DataFrame(rows, columns=CoverageTrial.metrics)


def test_galaxies_density_matches_mixtools_fit():
    density, expected = get_true_density("galaxies"), reference.load_table("galaxies_fit")
    actual = np.transpose([density.weights, density.means, density.sds])
    np.testing.assert_allclose(actual, expected[["weight", "mean", "sd"]], rtol=2e-5)


@pytest.mark.parametrize("unit_factor", [1, 60])
def test_uncorrected_wald_width_is_off_by_square_root_of_bin_width(unit_factor):
    fit = dl.fit(unit_factor * datasets.old_faithful()["waiting"], "histogram", bins=50)
    t = 80.5 * unit_factor
    _, uncorrected_upper = compute_uncorrected_wald_limits(fit, t)
    ratio = (uncorrected_upper - fit.pdf(t)) / (fit.band(t, kind="wald").upper - fit.pdf(t))
    assert ratio == pytest.approx(np.sqrt(1.06 * unit_factor))


def test_delta_band_of_gaussian_has_asymptotic_coverage_and_width():
    cell = {"density": "gaussian", "n": 500, "method": "gmm delta"}
    scores = simulate_scores("gaussian", 500, 400, "gmm", kind="delta", true_component_count=True)
    pointwise, x = summaries.summarise_pointwise(cell, scores), make_grid("gaussian")
    se = stats.norm.pdf(x) * np.sqrt((x**2 + (x**2 - 1) ** 2 / 2) / 500)
    np.testing.assert_allclose(pointwise["width"], 2 * 1.96 * se, rtol=0.05)
    assert scores["coverage"].mean() == pytest.approx(0.95, abs=0.025)
    assert pointwise["coverage"][GRID_POINT_COUNT // 2] == pytest.approx(0.95, abs=0.03)


def test_singular_hessians_are_counted_and_excluded_from_coverage():
    scores = simulate_scores("claw", 60, 30, "gmm", kind="delta", true_component_count=True)
    rows = summaries.summarise_overall({"method": "gmm delta"}, scores)
    summary = pd.DataFrame(rows).set_index("metric")
    singular_count = scores["singular"].sum()
    assert 0 < singular_count < 30
    assert summary["failures"]["coverage"] == singular_count
    assert round(30 * summary["mean"]["singular"]) == singular_count
    expected_coverage = scores["coverage"].sum() / (30 - singular_count)
    assert summary["mean"]["coverage"] == pytest.approx(expected_coverage)


def test_exact_limits_have_higher_coverage_of_bin_means_than_of_density():
    bin_mean_scores, density_scores = (
        simulate_scores("gaussian", 1000, 60, "histogram", kind="pointwise", bin_means=bin_means)
        for bin_means in (True, False)
    )
    assert density_scores["coverage"].mean() < 0.88 < 0.9 < bin_mean_scores["coverage"].mean()


def test_verdicts_match_synthetic_coverage():
    coverage = pd.DataFrame({"mean": [0.95, 0.91, 0.91], "se": [0.001, 0.02, 0.001]})
    assert list(claims.is_adequate(coverage)) == [True, True, False]
    verdicts = [
        claims.compute_verdict(claims.is_adequate(cells))
        for cells in (coverage[:2], coverage, coverage[2:])
    ]
    assert verdicts == ["holds", "partly holds", "does not hold"]


def test_default_is_dominated_only_by_higher_coverage_up_to_confidence_level():
    band_aggregates = pd.DataFrame(
        {
            "method": list("aabb"),
            "is_default": [True, False] * 2,
            "worst": [0.8, 0.94, 0.95, 1.0],
            "worst_se": 0.01,
        }
    )
    assert claims.find_dominated_defaults(band_aggregates) == ["a"]
