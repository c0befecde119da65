"""The study of clustering: its trials, the pooling of its ratios, and its verdict."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from study.clusters.analysis import pool_clustering_ratios
from study.clusters.claims import GEOMETRIC_CLUSTERINGS, compare_clusterers, evaluate_em_claim
from study.clusters.trials.errors import CLUSTERINGS, ESTIMATORS, ClusteringErrorTrial
from study.clusters.trials.level import RejectionTrial
from study.engine.seeds import make_rng
from study.metrics.pointwise import PointwiseErrorTrial


def make_trial(trial_class, density="discrete_comb", n=400, replication=0):
    return trial_class(density, n, make_rng(1, density, n, replication))


def make_ratios(overrides=None, default_ratio=1.2):
    """Make two cells, in each of which every ratio has a relative standard error of 2%."""
    labels = [" ".join(pair) for pair in product(ESTIMATORS, GEOMETRIC_CLUSTERINGS)]
    ratios = dict.fromkeys(labels, default_ratio) | (overrides or {})
    rows = [(n, label, ratio) for n in (50, 100) for label, ratio in ratios.items()]
    table = pd.DataFrame(rows, columns=["n", "variant", "ratio"])
    return table.assign(se=0.02 * table["ratio"])


def test_baseline_scores_equal_those_of_the_comparison():
    expected = [
        score for name in ESTIMATORS for score in make_trial(PointwiseErrorTrial).score(name, {})
    ]
    assert make_trial(ClusteringErrorTrial).score("bic", {})[:-1] == expected


def test_scores_are_independent_of_earlier_calls():
    shared_trial = make_trial(ClusteringErrorTrial)
    actual = {name: shared_trial.score(name, {}) for name in CLUSTERINGS}
    expected = {name: make_trial(ClusteringErrorTrial).score(name, {}) for name in CLUSTERINGS}
    assert actual == expected


def test_told_variants_use_baseline_cluster_count():
    trial = make_trial(ClusteringErrorTrial)
    counts = {name: trial.score(name, {})[-1] for name in CLUSTERINGS}
    assert counts["kmeans-told"] == counts["hierarchical-told"] == counts["bic"] > 1


def test_each_replication_has_distinct_resampling_seed():
    seeds = {make_trial(ClusteringErrorTrial, replication=i).sample.seed for i in range(3)}
    assert len(seeds) == 3


def test_weights_correct_for_thinning():
    x, weights = make_trial(RejectionTrial, "bimodal", 20_000).data["thinned"]
    assert len(x) == 20_000
    assert np.mean(x > 0) == pytest.approx(0.2, abs=0.01)
    assert np.average(x > 0, weights=weights) == pytest.approx(0.5, abs=0.02)


def test_pooling_estimators_on_shared_samples_does_not_reduce_standard_error():
    row = pool_clustering_ratios(make_ratios({"cakde kmeans": 1.2 * 16}), []).iloc[0]
    assert (row["ratio"], row["se"]) == pytest.approx((2.4, 2.4 * 0.02 / np.sqrt(2)))


@pytest.mark.parametrize(
    ("ratios", "win_count", "loss_count", "verdict"),
    [
        (make_ratios(), 8, 0, "holds"),
        (make_ratios({"clsde kmeans-told": 0.8}), 7, 1, "partly holds"),
        # This ratio is significant only without Bonferroni's correction.
        (make_ratios(default_ratio=1.035), 0, 0, "does not hold"),
        (make_ratios(default_ratio=0.8), 0, 8, "does not hold"),
    ],
)
def test_em_claim_requires_lower_error_than_both_variants_of_each_clusterer(
    ratios, win_count, loss_count, verdict
):
    signs = compare_clusterers(ratios, "estimator")
    assert ((signs > 0).sum(), (signs < 0).sum()) == (win_count, loss_count)
    assert evaluate_em_claim(ratios) == verdict
