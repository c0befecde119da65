"""The Padé study: metrics against closed forms, and summaries and verdicts on synthetic scores."""

import math
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import spatial, stats

import densitylab as dl
from densitylab.shapes.normal_mixture import NormalMixture
from study.configuration import resolve_run_config
from study.densities import get_true_density
from study.engine.seeds import make_rng
from study.pade import claims, design, examples, summaries, tables
from study.pade.metrics import KLD_FLOOR, SCORE_NAMES, MetricEvaluator
from study.pade.reference_values import GRID_WINDOWS
from study.pade.trials import AllMetricsTrial, L1Trial, fit_method
from study.pade.validity import DENSITIES, ValidityTrial, detect_violations
from study.scipy_density import SciPyDensity

REPOSITORY = Path(__file__).parents[2]
CONFIG = yaml.safe_load((REPOSITORY / "config.yaml").read_text("utf-8"))
QUICK_CONFIG = resolve_run_config(CONFIG, "quick")


def compute_scores(true_density, estimate, window=None):
    scores = MetricEvaluator(true_density, window).compute_scores(estimate)
    return dict(zip(SCORE_NAMES, scores, strict=True))


def test_metrics_match_closed_forms_for_two_normals():
    sd, offset_in_sds, window_length = 3.0, 0.8, 120.0
    normals = (NormalMixture([1], [mean], [sd]) for mean in (0, offset_in_sds * sd))
    actual = compute_scores(*normals, (-60, 60))
    square_integral = 1 / (2 * math.sqrt(math.pi) * sd)
    product_integral = square_integral * math.exp(-(offset_in_sds**2) / 4)
    expected = {
        "WD": offset_in_sds * sd,
        "BD": offset_in_sds**2 / 8,
        "CC": (product_integral - 1 / window_length) / (square_integral - 1 / window_length),
        "KLD": offset_in_sds**2 / 2,
        "L1": 4 * stats.norm.cdf(offset_in_sds / 2) - 2,
        "L2": math.sqrt(2 * (square_integral - product_integral)),
    }
    assert {name: actual[name] for name in expected} == pytest.approx(expected, rel=1e-4)


def test_metrics_match_closed_forms_for_two_exponentials():
    actual = compute_scores(get_true_density("exponential"), SciPyDensity(stats.expon(scale=2)))
    expected = {
        "WD": 1,
        "BD": -math.log(2 * math.sqrt(0.5) / 1.5),
        "KLD": math.log(2) - 0.5,  # KLD is asymmetric here, so this checks the argument order.
        "L1": 0.5,
        "L2": math.sqrt(1 / 12),
    }
    assert {name: actual[name] for name in expected} == pytest.approx(expected, rel=1e-4)


def test_kld_applies_floor_where_estimate_is_zero():
    actual = compute_scores(SciPyDensity(stats.uniform(0, 2)), SciPyDensity(stats.uniform(0, 1)))
    assert actual["KLD"] == pytest.approx(-0.5 * math.log(2 * KLD_FLOOR), rel=1e-6)


def test_vector_scores_match_scipy_on_normalised_vectors():
    true_density, estimate = get_true_density("gamma"), SciPyDensity(stats.gamma(4))
    t = np.linspace(0, 12, 1000)
    p, q = (density.pdf(t) / density.pdf(t).sum() for density in (true_density, estimate))
    expected = {
        "vector-WD": stats.wasserstein_distance(range(1000), range(1000), p, q),
        "vector-BD": -math.log(t[1] * np.sqrt(p * q).sum()),
        "CC": stats.pearsonr(p, q).statistic,
        "vector-L1": spatial.distance.cityblock(p, q),
        "vector-L2": spatial.distance.euclidean(p, q),
    }
    actual = compute_scores(true_density, estimate, GRID_WINDOWS["gamma"])
    assert {name: actual[name] for name in expected} == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("name", "mean", "variance"),
    [
        ("mixture", 270 / 7, 25100 / 49),
        ("beta", 2 / 7, 10 / 392),
        ("gamma", 5, 5),
        ("exponential", 1, 1),
    ],
)
def test_source_density_has_expected_moments_and_samples_match_cdf(name, mean, variance):
    density = get_true_density(name)
    t, step = np.linspace(*density.ppf([1e-10, 1 - 1e-10]), 200_001, retstep=True)
    moments = [np.trapezoid(density.pdf(t) * (t - mean) ** k, dx=step) for k in range(3)]
    assert moments == pytest.approx([1, 0, variance], rel=1e-6, abs=1e-6)
    assert stats.kstest(density.sample(5000, seed=1), density.cdf).pvalue > 1e-3


def test_from_zero_bounds_only_non_negative_samples():
    x = get_true_density("gamma").sample(100, seed=0)
    actual = fit_method(x, "pade2", {"from_zero": True})
    np.testing.assert_array_equal(actual.pdf(x), dl.fit(x, "pade2", bounds=(0, None)).pdf(x))
    assert fit_method(x - 5, "pade2", {"from_zero": True}).info["origin"] < x.min() - 5


def test_outliers_increase_error_only_in_unfenced_fits_that_request_them():
    trial = L1Trial("gamma", 100, np.random.default_rng(0))
    clean_error = trial.score("pade1", {})[0]
    assert trial.score("pade1", {"outliers": 0.02})[0] > 1.5 * clean_error
    assert trial.score("pade1", {"outliers": 0.02, "fence": 3})[0] < 1.5 * clean_error
    assert trial.score("pade1", {})[0] == clean_error


def test_examples_use_same_samples_as_single_sample_tables(tmp_path):
    examples.write_pade_examples(tmp_path / "curves.csv", tmp_path / "settings.json", QUICK_CONFIG)
    curves = pd.read_csv(tmp_path / "curves.csv").query("example == 'gamma' and n == 50")
    x = AllMetricsTrial("gamma", 50, make_rng(QUICK_CONFIG["seed"], "gamma", 50, 0)).x
    expected = dl.fit(x, "kde", bandwidth="silverman").pdf(curves["x"])
    np.testing.assert_allclose(curves["kde"], expected, atol=1e-5)


def test_full_validity_experiment_has_at_least_100_000_fits():
    experiment = design.build_validity_experiment(resolve_run_config(CONFIG, "full"))
    fit_count = len(experiment.levels) * len(experiment.methods) * experiment.replication_count
    assert fit_count >= 100_000
    assert len(DENSITIES) == 19


@pytest.mark.parametrize("options", [{}, {"order": 12}])
@pytest.mark.parametrize("method", ["pade1", "pade2"])
def test_every_fit_is_valid_density(method, options):
    for seed in range(200):
        trial = ValidityTrial("assorted", 50, np.random.default_rng(seed))
        assert not any(trial.score(method, options))


@pytest.mark.parametrize(
    ("pdf", "pole_real_part", "expected"),
    [
        (lambda t: np.where(t > 5, np.nan, 1.0), -1, (True, False, False)),
        (lambda t: np.sin(t) * np.exp(-abs(t)), -1, (False, True, False)),
        (abs, -1, (False, False, True)),
        (stats.norm.pdf, 0.01, (False, False, True)),
    ],
)
def test_each_violation_is_detected(pdf, pole_real_part, expected):
    estimate = SimpleNamespace(pdf=pdf, info={"poles": [[pole_real_part, 1]]})
    assert detect_violations(estimate, np.array([-1.0, 1.0])) == expected


def test_win_proportions_exclude_failed_fits_and_split_ties():
    losses = pd.DataFrame({"a": [1, np.nan, 2, 5], "b": [2, 9, 2, 4]})
    assert [row["share"] for row in summaries.compute_win_proportions(losses)] == [1.5 / 4, 2.5 / 4]


def test_contrast_standard_error_matches_monte_carlo_sd():
    rng, rows = np.random.default_rng(0), []
    for _ in range(300):
        shared = rng.gamma(4, size=100)
        losses = {"kde": shared + rng.gamma(2, size=100), "pade2": shared * rng.gamma(9, 0.1, 100)}
        rows += summaries.compute_contrasts(pd.DataFrame(losses))
    contrasts = pd.DataFrame(rows)
    assert contrasts["ratio"].mean() == pytest.approx(0.6, rel=0.01)
    assert contrasts["se"].mean() == pytest.approx(contrasts["ratio"].std(), rel=0.1)


def test_reference_comparison_reports_proportion_below_and_quantiles():
    (row,) = summaries.compare_with_reference(
        pd.DataFrame({"kde": np.arange(101.0)}), {"kde": 10.5}
    )
    assert (row["below"], row["q025"], row["q75"]) == (11 / 101, 2.5, 75)


@pytest.mark.parametrize(
    ("small_sample_ratios", "large_sample_ratios", "expected"),
    [
        ([0.5] * 4, [0.8] * 4, ["holds", "holds", "holds"]),
        ([0.8] * 4, [0.5] * 4, ["holds", "holds", "does not hold"]),
        ([1.2] * 4, [1.5] * 4, ["does not hold"] * 3),
        ([0.99] * 4, [0.99] * 4, ["does not hold"] * 3),
        ([0.5, 0.5, 1, 2], [0.8, 0.8, 1, 1], ["partly holds"] * 3),
    ],
)
def test_verdicts_match_synthetic_contrasts(small_sample_ratios, large_sample_ratios, expected):
    rows = [
        {"density": density, "n": n, "metric": "L1", "rival": method, "ratio": ratio * factor}
        for n, ratios in {50: small_sample_ratios, 300: large_sample_ratios}.items()
        for density, ratio in zip("abcd", ratios, strict=True)
        for method, factor in {"pade1": 1, "kde": 1, "gmm": 0.1}.items()
    ]
    contrasts = pd.DataFrame(rows).assign(se=0.01, pairs=1000)
    assert [counts.verdict for counts in claims.check_main_claims(contrasts).values()] == expected
    single_size_counts = claims.check_main_claims(contrasts[contrasts["n"] == 50])
    assert single_size_counts["small-samples"].verdict == "cannot be tested"


def test_bold_marks_minimum_distance_and_maximum_correlation(tmp_path):
    rows = [
        {"density": "beta", "n": 50, "method": method, "metric": metric, "value": value}
        for metric in SCORE_NAMES
        for method, value in [("kde", 0.2), ("gmm", 0.7)]
    ]
    tables.write_single_sample_tables(pd.DataFrame(rows), tmp_path)
    gmm_row = (tmp_path / "table-1.tex").read_text("utf-8").splitlines()[-3].split("&")
    assert ["bold" in text for text in gmm_row[1:]] == [False, False, True, False, False, False]


def test_most_reference_rows_violate_pinsker_inequality():
    reference_values = pd.read_csv(REPOSITORY / "src/study/pade/reference_values.csv")
    assert len(reference_values) == 12 * 6
    assert reference_values.eval("KLD < L1 ** 2 / 2").mean() > 0.5
