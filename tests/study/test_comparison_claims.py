"""The tests of the comparison's claims, on synthetic scores with known means."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from study.comparison.checks import CellFilter, ClaimChecker
from study.comparison.claims import (
    ALL_METHODS,
    PLAIN_METHODS,
    check_mae_claims,
    evaluate_replication_claim,
)
from study.comparison.summaries import compute_ranking_stability
from study.engine.summaries import summarise_methods, summarise_pairs
from study.report.verdicts import TestCounts


def make_checker(get_mean):
    """Make a checker from 400 scores per method and cell, with the mean `get_mean(method, n)`."""
    rng, summary_rows, pair_rows = np.random.default_rng(0), [], []
    for n in (50, 200, 800, 3200):
        scores = pd.DataFrame(
            {method: get_mean(method, n) * rng.gamma(25, 0.04, 400) for method in ALL_METHODS}
        )
        cell = {"density": "claw", "n": n, "metric": "MAE"}
        summary_rows += [cell | row for row in summarise_methods(scores)]
        pair_rows += [cell | row for row in summarise_pairs(scores)]
    return ClaimChecker(pd.DataFrame(summary_rows), pd.DataFrame(pair_rows))


@pytest.mark.parametrize(
    ("means", "counts", "verdict"),
    [
        ({"cakde": 0.5, "cppde": 0.5, "clsde": 0.5, "cwede": 2}, (16, 12, 4), "holds"),
        ({"cakde": 0.5}, (16, 4, 0), "partly holds"),
        ({"cakde": 0.5, "clsde": 2}, (16, 4, 4), "does not hold"),
    ],
)
def test_clustering_verdict_reflects_mean_errors(means, counts, verdict):
    results = check_mae_claims(make_checker(lambda method, n: means.get(method, 1)))
    expected_change = np.prod([*means.values()]) ** 0.25 - 1
    assert results["clustering"].counts == counts
    assert results["clustering"].counts.verdict == verdict
    assert results["clustering"].relative_change == pytest.approx(expected_change, abs=0.02)
    assert results["clustering-combs"].counts.verdict == "cannot be tested"


def test_near_best_means_within_ten_percent_of_best_candidate():
    checker = make_checker(
        lambda method, n: {"wede": 1.05 if n > 200 else 1.5, "cakde": 0.1}.get(method, 1)
    )
    assert checker.check_near_best(["wede"], PLAIN_METHODS, CellFilter()).counts == (4, 2, 2)
    large_samples = CellFilter(min_n=800)
    assert checker.check_near_best(["wede"], PLAIN_METHODS, large_samples).counts == (2, 2, 0)
    assert checker.check_near_best(["wede"], ALL_METHODS, CellFilter()).counts == (4, 0, 4)


def test_pooled_near_best_compares_with_best_single_method():
    checker = make_checker(
        lambda method, n: {"wede": 0.8, "akde": 0.5 if n == 50 else 2}.get(method, 1)
    )
    assert checker.check_pooled_near_best(["wede", "ppde"], CellFilter()).counts.verdict == "holds"
    change = checker.check_pooled_near_best(["akde"], CellFilter()).relative_change
    assert change == pytest.approx(2**0.5 / 0.8 - 1, abs=0.03)


def test_error_decrease_counts_decreasing_and_increasing_steps():
    checker = make_checker(lambda method, n: n ** (0.2 if method == "wede" else -0.4))
    assert checker.check_error_decrease(CellFilter()).counts == TestCounts(24, 21, 3)


def test_ranking_stability_matches_normal_theory():
    """Two methods share most of their noise, and their means differ by 0.3."""
    rng = np.random.default_rng(1)
    scores = rng.normal(size=(200_000, 1)) + rng.normal([0, 0.3], 0.8, (200_000, 2))
    stability = compute_ranking_stability(scores, part_size=100)
    gap = stats.norm(0.3, 0.8 * 2**0.5 / 10)
    assert stability["same_winner"] == pytest.approx(gap.sf(0), abs=0.005)
    assert stability["pairs"] == pytest.approx(gap.sf(1.96 * gap.std()), abs=0.03)
    assert stability["intervals"] == pytest.approx(gap.sf(2 * 1.96 * 1.64**0.5 / 10), abs=0.02)


@pytest.mark.parametrize(
    ("proportions", "verdict"),
    [([0.2, 0.8], "holds"), ([1, 1], "does not hold"), ([0.2], "cannot be tested")],
)
def test_replication_verdict_reflects_proportions_of_clear_rankings(proportions, verdict):
    replication_counts = [10_000, 100_000][: len(proportions)]
    columns = ["intervals", "pairs", "winner_clear", "same_winner", "same_order"]
    stability = pd.DataFrame(
        {"density": "claw", "metric": "MAE", "replications": replication_counts}
        | dict.fromkeys(columns, proportions)
    )
    assert evaluate_replication_claim(stability)["replications"] == verdict
