"""Planning, simulating and summarising, without Snakemake."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from densitylab.mixture import fitting
from study.engine import blocks
from study.engine.design import Experiment, Method
from study.engine.planning import plan_shards
from study.engine.ranking import rank_methods
from study.engine.ratios import compute_mean_ratio
from study.engine.scores import read_scores
from study.engine.sharding import compute_shard
from study.engine.storage import read_metadata
from study.engine.summaries import summarise_experiment, summarise_methods, summarise_pairs
from study.metrics.pointwise import PointwiseErrorTrial

SMALL = Experiment(
    name="small",
    trial="study.metrics.pointwise:PointwiseErrorTrial",
    seed=1,
    scenarios=["claw", "bimodal"],
    levels=[40, 200],
    methods=[Method.parse("ppde"), Method.parse("cppde")],
    replication_count=6,
    shard_size=3,
    shared_module="study.comparison.trials",
)


def compute_missing_shards(experiment, raw_directory, published_directory=None):
    """Compute the missing shards. Return all shards, and the keys that the summaries take."""
    plan = plan_shards(experiment, raw_directory, published_directory)
    for path, job in plan.jobs.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        compute_shard(job, path)
    return plan.shards, experiment.compute_keys()


def compute_scores(experiment, raw_directory):
    return pd.concat(
        {
            cell[:3]: cell[3]
            for cell in read_scores(*compute_missing_shards(experiment, raw_directory))
        }
    )


def test_scores_do_not_depend_on_shard_size_or_other_entries(tmp_path):
    subset = replace(
        SMALL,
        shard_size=4,
        scenarios=["bimodal"],
        levels=[200],
        methods=SMALL.methods[1:],
        shared_module=None,
    )
    subset_scores = compute_scores(subset, tmp_path / "a")
    assert subset_scores["cppde"].nunique() == 12
    pd.testing.assert_frame_equal(
        subset_scores,
        compute_scores(SMALL, tmp_path / "b").loc[subset_scores.index, ["cppde"]],
        check_exact=True,
    )


@pytest.mark.parametrize(("keep_all", "starts"), [(True, [0, 2, 4, 6]), (False, [0, 6])])
def test_blocks_hold_the_moments_of_their_replications(tmp_path, keep_all, starts):
    experiment = replace(SMALL, publishes_all_blocks=keep_all, replication_count=7)
    shards, _ = compute_missing_shards(experiment, tmp_path)
    table, all_scores = (
        blocks.summarise_blocks(experiment, shards),
        compute_scores(experiment, tmp_path),
    )
    assert len(table) == 16 * len(starts)
    assert sorted(set(table["start"])) == starts
    for row in table.itertuples():
        cell_scores = all_scores[row.method].sort_index()[row.density, row.n, row.metric]
        values = cell_scores[row.start : row.stop]
        expected = (values.mean(), values.std() if len(values) > 1 else 0, len(values))
        assert (row.mean, row.sd, row.count) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("change", [{"seed": 2}, {"is_pilot": True}])
def test_seed_and_pilot_flag_change_the_samples(tmp_path, change):
    assert (
        compute_scores(SMALL, tmp_path) != compute_scores(replace(SMALL, **change), tmp_path)
    ).all(axis=None)


def test_only_missing_scores_are_planned(tmp_path):
    compute_missing_shards(SMALL, tmp_path)

    def list_planned_jobs(**change):
        jobs = plan_shards(replace(SMALL, **change), tmp_path).jobs.values()
        return {
            (
                scenario,
                job.replications.start,
                job.replications.stop,
                *(method.name for method in job.experiment.methods),
            )
            for job in jobs
            for scenario in job.experiment.scenarios
        }

    assert list_planned_jobs() == list_planned_jobs(methods=[Method("renamed", "ppde")]) == set()
    assert list_planned_jobs(scenarios=["claw"], replication_count=9) == {
        ("claw", 6, 9, "ppde", "cppde")
    }
    assert {job[0] for job in list_planned_jobs(scenarios=["claw", "outlier"])} == {"outlier"}
    assert {
        job[3:] for job in list_planned_jobs(methods=[*SMALL.methods, Method.parse("cwede")])
    } == {("cwede",)}


def test_added_method_reuses_stored_shared_work(tmp_path, monkeypatch):
    extended = replace(SMALL, methods=[*SMALL.methods, Method.parse("cwede")])
    expected = compute_scores(extended, tmp_path / "fresh")
    compute_missing_shards(SMALL, tmp_path / "incremental")
    monkeypatch.delattr(fitting, "_MixtureFitter")
    pd.testing.assert_frame_equal(
        compute_scores(extended, tmp_path / "incremental"), expected, check_exact=True
    )


def test_job_groups_scenarios_up_to_shard_size(tmp_path):
    packed = replace(SMALL, scenarios=["claw", "bimodal", "outlier"], shard_size=13)
    jobs = plan_shards(packed, tmp_path / "packed").jobs.values()
    assert [job.experiment.scenarios for job in jobs] == [["claw", "bimodal"], ["outlier"]]
    expected = compute_scores(replace(packed, shard_size=3), tmp_path / "separate")
    pd.testing.assert_frame_equal(
        compute_scores(packed, tmp_path / "packed"), expected, check_exact=True
    )


def test_shard_path_is_unchanged_after_other_jobs_finish(tmp_path):
    experiment = replace(SMALL, scenarios=["claw", "bimodal", "outlier"], shard_size=12)
    (first, job), (second, _) = plan_shards(experiment, tmp_path).jobs.items()
    first.parent.mkdir(parents=True)
    compute_shard(job, first)
    assert list(plan_shards(experiment, tmp_path).jobs) == [second]


def test_truncated_shard_is_replaced_but_not_deleted_by_planning(tmp_path):
    expected, shard = compute_scores(SMALL, tmp_path), plan_shards(SMALL, tmp_path).shards[1]
    truncated = shard.read_bytes()[:500]
    shard.write_bytes(truncated)
    assert len(plan_shards(SMALL, tmp_path).jobs) == 1
    assert shard.read_bytes() == truncated
    pd.testing.assert_frame_equal(compute_scores(SMALL, tmp_path), expected)
    assert not plan_shards(SMALL, tmp_path).jobs


def test_only_peers_are_taken_from_the_published_shards(tmp_path):
    experiment = replace(SMALL, methods=[Method("peer", "ppde", is_peer=True), SMALL.methods[1]])
    expected = compute_scores(experiment, tmp_path / "published")
    plan = plan_shards(experiment, tmp_path / "raw", tmp_path / "published")
    assert {method.label for job in plan.jobs.values() for method in job.experiment.methods} == {
        "cppde"
    }
    assert all(path.is_relative_to(tmp_path / "published") for path in plan.peer_shards)
    cells = read_scores(
        *compute_missing_shards(experiment, tmp_path / "raw", tmp_path / "published")
    )
    actual = pd.concat({cell[:3]: cell[3] for cell in cells})
    pd.testing.assert_frame_equal(actual, expected, check_exact=True)

    changed = replace(experiment, methods=[Method("peer", "ppde", {"order": 5}, is_peer=True)])
    assert len(plan_shards(changed, tmp_path / "raw", tmp_path / "published").jobs) == 4


def test_job_raises_if_sources_changed_after_planning(tmp_path):
    path, job = next(iter(plan_shards(SMALL, tmp_path).jobs.items()))
    with pytest.raises(RuntimeError, match="changed after the run started"):
        compute_shard(replace(job, source_hash="0" * 16), path)


def test_failed_fits_are_counted_with_their_errors(tmp_path, monkeypatch):
    def score(self, method, options):
        if method == "cppde" and len(self.x) == 40:
            raise ArithmeticError("overflow")
        return 1.0, 2.0

    monkeypatch.setattr(PointwiseErrorTrial, "score", score)
    shards, keys = compute_missing_shards(SMALL, tmp_path)
    summarise_experiment(shards, keys, tmp_path / "summary.csv")
    summary = pd.read_csv(tmp_path / "summary.csv")
    is_failing = (summary["method"] == "cppde") & (summary["n"] == 40)
    assert summary["failures"].tolist() == (6 * is_failing).tolist()
    assert set(summary["replications"]) == {6}
    assert read_metadata(shards[0])["failures"] == {"cppde: ArithmeticError('overflow')": 3}


def test_job_raises_if_every_fit_of_a_method_fails(tmp_path):
    with pytest.raises(RuntimeError, match="order must be"):
        compute_missing_shards(
            replace(SMALL, methods=[Method("invalid", "ppde", {"order": 9})]), tmp_path
        )


def test_summaries_match_scipy():
    a, b = np.random.default_rng(0).normal(size=(2, 50))
    frame = pd.DataFrame({"a": [*a, np.nan], "b": [*b, 5.0]})
    summary, pair = next(summarise_methods(frame)), next(summarise_pairs(frame))
    assert (summary["mean"], summary["se"], summary["median"]) == pytest.approx(
        (a.mean(), stats.sem(a), np.median(a))
    )
    assert (summary["failures"], pair["pairs"], pair["lower"]) == (1, 50, (a < b).sum())
    assert pair["mean"] / pair["se"] == pytest.approx(stats.ttest_rel(a, b).statistic)


@pytest.mark.parametrize(
    ("metric", "best", "tied"),
    [("MAE", "base", {"same", "noisy"}), ("MAPE", "heavy_tailed", set())],
)
def test_ranking_uses_paired_means_or_for_mape_medians_and_signs(metric, best, tied):
    base = np.random.default_rng(0).exponential(size=400) + 1
    frame = pd.DataFrame(
        {
            "worse": base * 1.001,  # not significant without pairing
            "base": base,
            "same": base,
            "noisy": base + np.resize([-0.05, 0.0501], 400),
            "heavy_tailed": np.where(np.arange(400) < 30, 100, base * 0.8),
        }
    )
    cell = {"density": "d", "n": 1, "metric": metric}
    ranked = rank_methods(
        *(
            pd.DataFrame(rows).assign(**cell)
            for rows in (summarise_methods(frame), summarise_pairs(frame))
        )
    )
    assert list(ranked.query("best")["method"]) == [best]
    assert set(ranked.query("tied")["method"]) == tied


def test_mean_ratio_standard_error_matches_the_spread_over_repetitions():
    rng = np.random.default_rng(0)
    denominators = rng.exponential(size=(2000, 400))
    numerators = denominators * rng.gamma(3, size=denominators.shape)
    ratios, standard_errors, _ = np.transpose(
        list(map(compute_mean_ratio, numerators, denominators, strict=True))
    )
    assert ratios.mean() == pytest.approx(3, rel=0.005)
    assert standard_errors.mean() == pytest.approx(ratios.std(), rel=0.05)


@pytest.mark.parametrize(
    ("numerator", "denominator", "expected"),
    [
        ([3, 9, np.nan, 1], [2, 4, 5, np.nan], (2, 1 / 3, 2)),
        ([3, np.nan], [2, 4], (1.5, np.nan, 1)),
        ([np.nan], [2], (np.nan, np.nan, 0)),
    ],
)
def test_mean_ratio_drops_pairs_with_a_failed_fit(numerator, denominator, expected):
    assert compute_mean_ratio(numerator, denominator) == pytest.approx(expected, nan_ok=True)
