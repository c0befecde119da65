"""A study's provenance comes from its shards, and survives the publication of another study."""

import platform
from dataclasses import replace
from importlib.metadata import version

import pytest

from study.engine import sharding
from study.engine.design import Experiment, Method
from study.engine.environment import describe_environment
from study.engine.planning import plan_shards
from study.report.provenance import describe_study, merge_studies, write_provenance

EXPERIMENT = Experiment(
    name="small",
    trial="study.metrics.pointwise:PointwiseErrorTrial",
    seed=1,
    scenarios=["claw"],
    levels=[40],
    methods=[Method.parse("ppde")],
    replication_count=4,
    shard_size=2,
)


def compute_at_commit(experiment, directory, commit):
    plan = plan_shards(experiment, directory)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sharding, "describe_environment", lambda _: {"commit": commit})
        for path, job in plan.jobs.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            sharding.compute_shard(job, path)
    return {experiment.name: plan.shards}


def list_origins(provenance, study):
    origins = provenance["studies"][study]["experiments"]["small"]["origins"]
    commits = {key: value["commit"] for key, value in provenance["environments"].items()}
    return sorted(
        (commits[origin["environment"]], origin["methods"], origin["shards"]) for origin in origins
    )


def test_environment_has_the_installed_versions():
    environment = describe_environment()
    assert environment["python"] == platform.python_version()
    assert environment["packages"]["numpy"] == version("numpy")


def test_each_method_keeps_the_commit_that_computed_it(tmp_path):
    compute_at_commit(EXPERIMENT, tmp_path, "first")
    extended = replace(EXPERIMENT, methods=[*EXPERIMENT.methods, Method.parse("wede")])
    shards = compute_at_commit(extended, tmp_path, "second")
    provenance = describe_study("a", {}, [extended], shards, {})
    assert list_origins(provenance, "a") == [("first", ["ppde"], 2), ("second", ["wede"], 2)]


def test_merging_takes_each_study_from_its_own_source(tmp_path):
    for study, commit in [("a", "old"), ("b", "new")]:
        shards = compute_at_commit(EXPERIMENT, tmp_path / study, commit)
        provenance = describe_study(study, {}, [EXPERIMENT], shards, {})
        write_provenance(provenance, tmp_path / f"{study}.json")
    merged = merge_studies({study: tmp_path / f"{study}.json" for study in "ab"})
    assert list_origins(merged, "a") == [("old", ["ppde"], 2)]
    assert list_origins(merged, "b") == [("new", ["ppde"], 2)]
    with pytest.raises(ValueError, match="has no study 'b'"):
        merge_studies({"b": tmp_path / "a.json"})
