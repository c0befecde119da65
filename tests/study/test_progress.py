"""The estimate of a run's progress and remaining time."""

from dataclasses import replace
from pathlib import Path

from study.engine import progress
from study.engine.design import Experiment
from study.engine.planning import ShardJob

EXPERIMENT = Experiment(
    "slow", "module:Trial", 0, ["claw"], [50], [], replication_count=4, shard_size=4
)


def make_job(**changes):
    return ShardJob(replace(EXPERIMENT, **changes), range(4), "", Path(), {})


def test_remaining_time_accounts_for_the_cost_of_each_experiment():
    slow, quick = (Path(f"raw/{name}/0-4/a.parquet") for name in ("slow", "quick"))
    jobs = {slow: make_job(), quick: make_job(name="quick", levels=[50, 100])}
    costs = progress.estimate_costs(jobs, {"slow": 3.0, "quick": 0.5})
    assert progress.format_progress(costs, {quick}, 1500) == (
        "Simulated 25% (1 of 2 shards) in 25 min; about 1 h 15 min to go."
    )
    assert progress.format_progress(costs, {quick, slow}, 20) == (
        "Simulated 100% (2 of 2 shards) in 20 s."
    )


def test_jobs_on_the_same_samples_share_their_cost():
    separate, *overlapping = (Path(f"raw/slow/0-4/{name}.parquet") for name in "abc")
    jobs = {separate: make_job(scenarios=["outlier"]), **dict.fromkeys(overlapping, make_job())}
    costs = progress.estimate_costs(jobs, {})
    assert progress.format_progress(costs, {separate}, 60).startswith("Simulated 50%")
