"""Computes one shard, and records the code and environment that computed it."""

import json
import sys
import time
from collections import Counter
from importlib import import_module
from pathlib import Path

import numpy as np
import pyarrow as pa

from study.engine.design import Experiment
from study.engine.environment import describe_environment
from study.engine.planning import ShardJob
from study.engine.simulate import MethodCall, Scores, simulate_scenario
from study.engine.storage import FINGERPRINT_COLUMN, SHARED_COLUMN, read_shared_work, write_shard
from study.engine.trial import Trial


def compute_shard(job: ShardJob, path: Path) -> None:
    """Run `job` and write its scores to `path`. Failed fits are reported on standard error."""
    start_time, experiment = time.process_time(), job.experiment
    if experiment.compute_source_hash() != job.source_hash:
        raise RuntimeError(
            f"the source code of experiment {experiment.name} changed after the run started; "
            "run the command again"
        )
    calls = resolve_calls(experiment, job.option_directory)
    environment = describe_environment(
        options["rscript"] for _, options in calls if "rscript" in options
    )
    keys = {
        scenario: list(method_keys.values())
        for scenario, method_keys in experiment.compute_keys().items()
    }
    tables, failures, r_seconds = [], Counter[str](), 0.0
    for scenario in experiment.scenarios:
        shared_work = None
        if experiment.shared_module:
            shared_work = _SharedWork(experiment.shared_module, job.shared_sources, scenario)
        scores = simulate_scenario(
            experiment.trial,
            experiment.seed,
            experiment.is_pilot,
            scenario,
            experiment.levels,
            job.replications,
            calls,
            shared_work.prepare_trial if shared_work else None,
        )
        for message, count in scores.failures.items():
            print(f"{count} failed fits on {scenario}: {message}", file=sys.stderr)
        failures += scores.failures
        r_seconds += _sum_r_seconds(scores, calls)
        table = _tabulate_scores(scores)
        if shared_work:
            table = table.append_column(
                SHARED_COLUMN, pa.array(shared_work.rows, pa.list_(pa.float64()))
            )
        tables.append(table)
    metadata = {
        "keys": keys,
        "methods": calls,
        "shared_keys": {
            scenario: experiment.compute_shared_key(scenario)
            for scenario in keys
            if experiment.shared_module
        },
        "failures": failures,
        "cpu_seconds": time.process_time() - start_time + r_seconds,
        "source_hash": job.source_hash,
        "environment": environment,
    }
    write_shard(path, tables, metadata)


def resolve_calls(experiment: Experiment, option_directory: Path) -> list[MethodCall]:
    """List each method's name and options, with defaults from its file in `option_directory`."""
    calls: list[MethodCall] = []
    for method in experiment.methods:
        defaults = {}
        if method.options_file:
            defaults = json.loads((option_directory / method.options_file).read_bytes())
        calls.append((method.name, {**defaults, **method.options}))
    return calls


def _tabulate_scores(scores: Scores) -> pa.Table:
    """Arrange `scores` in the columns of a shard."""
    levels, replications = np.array(scores.rows, np.int32).T
    columns = {
        f"{index}/{metric}": values
        for index, method_values in enumerate(scores.values)
        for metric, values in zip(scores.metrics, method_values, strict=True)
    }
    return pa.table(
        {
            "n": levels,
            "replication": replications,
            FINGERPRINT_COLUMN: scores.fingerprints,
            **columns,
        }
    )


def _sum_r_seconds(scores: Scores, calls: list[MethodCall]) -> float:
    """Sum the timed fits that ran in R, which this process's CPU time leaves out."""
    if "seconds" not in scores.metrics:
        return 0.0
    runs_in_r = ["rscript" in options for _, options in calls]
    return float(np.nansum(scores.values[runs_in_r, scores.metrics.index("seconds")]))


class _SharedWork:
    """Work that all methods share on each sample, such as a fitted mixture.

    The module's ``compute_shared_work(trial)`` returns values that are stored with the scores, and
    its ``restore_shared_work(trial, values)`` passes them to the trials of a later shard.
    """

    def __init__(self, module: str, sources: dict[str, Path], scenario: str) -> None:
        self.module, self.is_stored = import_module(module), scenario in sources
        self.rows = read_shared_work(sources[scenario], scenario) if self.is_stored else []

    def prepare_trial(self, trial: Trial, row: int) -> None:
        """Restore the work for `trial` if it is stored, and otherwise compute it."""
        if self.is_stored:
            if self.rows[row] is not None:
                self.module.restore_shared_work(trial, self.rows[row])
            return
        try:
            self.rows.append(self.module.compute_shared_work(trial))
        except Exception:  # the methods that need the work raise the same error, and are counted
            self.rows.append(None)
