"""Snakemake's Slurm executor gives the numbers of a local run. See one-node-slurm.sh for set-up."""

import os
import shutil

import pytest

SUMMARY = "results/quick/summaries/comparison.csv"


@pytest.mark.skipif(not os.environ.get("TEST_SLURM"), reason="set TEST_SLURM=1 to start a cluster")
def test_cluster_run_equals_local_run(project):
    overrides = "comparison: {shard: 8}"
    project.run(SUMMARY, overrides=overrides)
    expected = (project / SUMMARY).read_bytes()
    shutil.rmtree(project / "results")
    process = project.run_unchecked(
        SUMMARY,
        *("--profile", "workflow/profiles/slurm"),
        *("--slurm-init-seconds-before-status-checks", "5"),
        overrides=overrides,
        wrapper=["sh", "workflow/profiles/slurm/one-node-slurm.sh"],
    )
    assert process.returncode == 0, process.stdout[-6000:]
    assert process.stdout.count("has been submitted with SLURM jobid") == 6
    assert "mem_mb=1600" in process.stdout
    assert "runtime=120" in process.stdout
    assert (project / SUMMARY).read_bytes() == expected
