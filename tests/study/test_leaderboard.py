"""The leaderboard's trials, ratios, ranks and targets, on inputs with known results."""

import json
import time

import numba
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import densitylab as dl
from study import methods
from study.leaderboard import real_data
from study.leaderboard.claims import evaluate_targets
from study.leaderboard.rankings import Rankings, summarise_coverage
from study.leaderboard.summaries import compute_error_ratios
from study.leaderboard.trials.band_coverage import BandCoverageTrial
from study.leaderboard.trials.integrated_error import measure_fit
from study.leaderboard.trials.log_score import LogScoreTrial


@pytest.fixture
def rankings(tmp_path):
    ratios = {
        "a": {"auto": 1, "reliable": 2, "unreliable": 8, "variant": 0.1},
        "b": {"auto": 1, "reliable": 0.5, "unreliable": np.nan, "variant": 0.1},
        "c": {"auto": 1, "reliable": 3, "unreliable": 1.6, "variant": 0.1},
    }
    pd.DataFrame(
        [
            (density, 50, metric, method, ratio, ratio / 10)
            for density, method_ratios in ratios.items()
            for method, ratio in method_ratios.items()
            for metric in ("L1", "ISE")
        ],
        columns=["density", "n", "metric", "method", "ratio", "se"],
    ).to_csv(tmp_path / "ratios.csv")
    roles = {"ours": ["auto"], "peer": ["reliable", "unreliable"], "ablation": ["variant"]}
    density_sets = {"benchmark": ["a", "b"], "unseen": ["c"]}
    (tmp_path / "groups.json").write_text(json.dumps(roles | density_sets))
    return Rankings(tmp_path / "ratios.csv", tmp_path / "groups.json")


def make_band_summary(*coverages):
    cells = pd.DataFrame({"mean": coverages, "se": 0.01})
    return pd.concat([cells.assign(metric="coverage"), cells.assign(metric="width")])


def test_ratio_excludes_samples_on_which_either_method_failed():
    scores = pd.DataFrame(
        {"auto": [1, 2, 9, np.nan], "peer": [2, 4, np.nan, 50], "failing": np.nan}
    )
    _, peer_row, failing_row = compute_error_ratios(scores)
    assert peer_row == {"method": "peer", "ratio": 2, "se": 0, "pairs": 2}
    assert failing_row["pairs"] == 0
    assert np.isnan(failing_row["ratio"])


def test_ratio_standard_error_matches_standard_deviation_over_runs():
    common, auto_noise, peer_noise = np.random.default_rng(0).gamma(4, size=(3, 400, 100))
    runs = zip(common + auto_noise, 2 * common + peer_noise, strict=True)
    peer_rows = pd.DataFrame(
        list(compute_error_ratios(pd.DataFrame({"auto": auto_errors, "peer": peer_errors})))[1]
        for auto_errors, peer_errors in runs
    )
    assert peer_rows["se"].mean() == pytest.approx(peer_rows["ratio"].std(), rel=0.1)


def test_pooled_ratio_is_geometric_mean_over_cells_with_results(rankings):
    pooled = rankings.pool_ratios().loc["benchmark", "L1"]
    assert list(pooled.loc["reliable"]) == pytest.approx([1, 0.1 / 2**0.5, 2])
    assert list(pooled.loc["unreliable"]) == pytest.approx([8, 0.8, 1])


def test_ranks_exclude_ablations_and_put_failed_method_last(rankings):
    ranks = rankings.compute_ranks().query("density == 'b' and metric == 'L1'")
    assert list(ranks.sort_values("rank")["method"]) == ["reliable", "auto", "unreliable"]


def test_targets_are_evaluated_against_best_peer(rankings):
    band_summary = make_band_summary(0.99, 0.99, 0.99, 0.8)
    targets = {target.key: target for target in evaluate_targets(rankings, band_summary)}
    assert {key: (round(target.value, 4), target.is_met) for key, target in targets.items()} == {
        "benchmark-L1": (1, False),
        "benchmark-ISE": (1, False),
        "unseen-L1": (1.6, True),
        "unseen-ISE": (1.6, False),
        "worst-cell": (2, False),
        "coverage": (0.9425, True),
        "covering-cells": (0.75, False),
    }
    assert targets["unseen-L1"].deciding_case == "unreliable"
    assert targets["worst-cell"].se == pytest.approx(0.2)


def test_pass_rate_standard_error_comes_from_cells_near_threshold():
    assert summarise_coverage(make_band_summary(0.99, 0.5))["pass_rate_se"] == pytest.approx(0)
    assert summarise_coverage(make_band_summary(0.99, 0.85))["pass_rate_se"] == pytest.approx(0.25)


def test_coverage_is_weighted_by_true_density(monkeypatch):
    def compute_constant_band(self, t, level):
        return np.full(len(t), stats.norm.pdf(1)), np.full(len(t), 1.0)

    monkeypatch.setattr(dl.Fitted, "band", compute_constant_band)
    scores = BandCoverageTrial("gaussian", 50, np.random.default_rng(0)).score("kde", {})
    expected_width = (1 - stats.norm.pdf(1)) * 2 * np.pi**0.5
    assert scores == pytest.approx((2 * stats.norm.cdf(1) - 1, expected_width), abs=0.005)


def test_real_columns_have_expected_row_counts():
    counts = [np.isfinite(real_data.load_column(name)).sum() for name in real_data.COLUMNS]
    assert counts == [272, 272, 82, 150, 178, 569, 569, 442, 442, 235, 100, 309, 62, 203, 220, 944]


def test_log_score_is_not_inflated_by_mass_above_one(monkeypatch):
    trial = LogScoreTrial("real", real_data.get_column_index("nile"), np.random.default_rng(0))
    normal = stats.norm(900, 170)
    expected = trial.scorer.compute_scores(lambda train_sample: normal).mean()

    def fit_unnormalised(x):
        return lambda t: 5 * normal.pdf(t)

    monkeypatch.setattr(methods, "load_external_method", lambda name: fit_unnormalised)
    assert trial.score("scipy_kde", {})[0] == pytest.approx(expected, abs=1e-4)


def test_only_first_fit_and_fits_that_compile_are_repeated_for_timing(monkeypatch):
    fitted_sizes, cpu_seconds = [], 0.0
    compiled_function = numba.njit(lambda value: value)

    def fit(x):
        nonlocal cpu_seconds
        fitted_sizes.append(len(x))
        needs_warm_up = len(fitted_sizes) == 1 or (
            len(x) > 100 and not compiled_function.signatures
        )
        cpu_seconds += 60 if needs_warm_up else 1
        if len(x) > 100:
            compiled_function(1)
        return np.ones_like

    monkeypatch.setattr(methods, "list_external_methods", lambda: ["stub"])
    monkeypatch.setattr(methods, "load_external_method", lambda name: fit)
    monkeypatch.setattr(time, "process_time", lambda: cpu_seconds)
    x = np.random.default_rng(0).normal(size=200)
    assert [measure_fit(x[:n], "stub", {}).seconds for n in (10, 20, 200, 150)] == [1, 1, 1, 1]
    assert fitted_sizes == [10, 10, 20, 200, 200, 150]
