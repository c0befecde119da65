"""After a fault, the same command gives the same numbers and recomputes only the lost shards."""

import os
import resource
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from copy import copy

import pytest

SUMMARY, RAW = "results/quick/summaries/comparison.csv", "results/quick/raw/comparison"
OVERRIDES = "comparison: {densities: [claw], methods: [ppde, wede], replications: 800, shard: 200}"
SHARD_COUNT = 4


def get_shard_times(project):
    """Map each shard to its modification time."""
    return {path: path.stat().st_mtime_ns for path in sorted((project / RAW).rglob("*.parquet"))}


def delete_shards(project, count):
    for path in list(get_shard_times(project))[:count]:
        shutil.rmtree(path.parent)


@pytest.fixture(scope="module")
def expected(project):
    project.run(SUMMARY, overrides=OVERRIDES)
    shutil.copytree(project / RAW, project / "complete")
    return (project / SUMMARY).read_bytes()


@pytest.fixture
def simulated(project, expected):
    """Reset the project, so that it has every shard but no summary."""
    shutil.rmtree(project / "results")
    shutil.copytree(project / "complete", project / RAW)
    return project


def rerun_and_list_changed_shards(project, expected):
    previous_times = get_shard_times(project)
    project.run(SUMMARY, overrides=OVERRIDES)
    assert (project / SUMMARY).read_bytes() == expected
    assert not list((project / RAW).rglob("*.partial"))
    return {path for path, _ in get_shard_times(project).items() - previous_times.items()}


def start_and_wait_until(project, condition):
    # A test runner in the background ignores Ctrl-C, and its children would inherit that.
    process = subprocess.Popen(
        project.build_command(SUMMARY, "--cores", "1", overrides=OVERRIDES),
        cwd=project.directory,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while not condition():
        assert process.poll() is None
        time.sleep(0.01)
    return process


def has_started_every_shard(project):
    return len(list((project / RAW).iterdir())) == SHARD_COUNT


@pytest.mark.parametrize(
    ("send_signal", "signal_number"),
    [(os.killpg, signal.SIGKILL), (os.kill, signal.SIGKILL), (os.killpg, signal.SIGINT)],
    ids=["kill -9", "kill -9 leaving a job running", "Ctrl-C"],
)
def test_interrupted_run_resumes(simulated, expected, send_signal, signal_number):
    delete_shards(simulated, 2)
    process = start_and_wait_until(simulated, lambda: has_started_every_shard(simulated))
    send_signal(process.pid, signal_number)
    assert process.wait() != 0
    finished = get_shard_times(simulated)
    assert len(finished) == SHARD_COUNT - 1
    assert not rerun_and_list_changed_shards(simulated, expected) & finished.keys()
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def test_shard_is_kept_if_snakemake_is_killed_before_recording_it(simulated, expected):
    delete_shards(simulated, 1)
    process = start_and_wait_until(
        simulated, lambda: len(get_shard_times(simulated)) == SHARD_COUNT
    )
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert rerun_and_list_changed_shards(simulated, expected) == set()


def test_summary_truncated_by_a_kill_is_rewritten(simulated, expected):
    process = start_and_wait_until(simulated, (simulated / SUMMARY).exists)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    (simulated / SUMMARY).write_bytes(expected[:100])
    assert rerun_and_list_changed_shards(simulated, expected) == set()


def test_only_deleted_empty_and_truncated_shards_are_recomputed(simulated, expected):
    _, deleted, empty, truncated = get_shard_times(simulated)
    deleted.unlink()
    os.truncate(empty, 0)
    os.truncate(truncated, truncated.stat().st_size // 2)
    recomputed = rerun_and_list_changed_shards(simulated, expected)
    assert sorted(p.parent for p in recomputed) == [p.parent for p in (deleted, empty, truncated)]


def test_dry_run_changes_no_file(simulated):
    os.truncate(next(iter(get_shard_times(simulated))), 100)
    before = simulated.read_files("results", "paper", "figures")
    simulated.run("--dry-run", overrides=OVERRIDES)
    assert simulated.read_files("results", "paper", "figures") == before


def test_full_disk_loses_no_shard(simulated, expected):
    missing = list(get_shard_times(simulated))[1]
    max_size = missing.stat().st_size - 1000
    missing.unlink()
    process = simulated.run_unchecked(
        SUMMARY,
        overrides=OVERRIDES,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (max_size, max_size)),
    )
    assert process.returncode != 0
    assert "in write_shard" in process.stdout
    assert "File too large" in process.stdout
    assert rerun_and_list_changed_shards(simulated, expected) == {missing}


def test_concurrent_run_is_refused_and_the_first_continues(simulated, expected):
    delete_shards(simulated, 1)
    first = start_and_wait_until(simulated, lambda: has_started_every_shard(simulated))
    os.killpg(first.pid, signal.SIGSTOP)
    second = simulated.run_unchecked(SUMMARY, overrides=OVERRIDES)
    os.killpg(first.pid, signal.SIGCONT)
    assert second.returncode != 0
    assert "Another run is working in this directory" in second.stdout
    assert first.wait() == 0
    assert (simulated / SUMMARY).read_bytes() == expected


def test_copied_project_simulates_nothing(simulated, expected, tmp_path):
    rerun_and_list_changed_shards(simulated, expected)
    copied = copy(simulated)
    copied.directory = tmp_path / "path with spaces"
    # `copyfile` gives every file a new modification time.
    shutil.copytree(
        simulated.directory, copied.directory, symlinks=True, copy_function=shutil.copyfile
    )
    (copied / SUMMARY).unlink()
    assert rerun_and_list_changed_shards(copied, expected) == set()
