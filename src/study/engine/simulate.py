"""Draws the samples of one scenario and scores methods on them.

This module is part of every stored score's key, so it imports nothing that only stores or reports.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

import numpy as np
from numpy.typing import NDArray

from study.engine.seeds import make_rng
from study.engine.trial import Trial

# A method's name and options.
type MethodCall = tuple[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Scores:
    """The scores of some methods on the samples of one scenario."""

    rows: list[tuple[int, int]]  # the level and replication number of each sample
    metrics: Sequence[str]
    values: NDArray[np.float32]  # indexed by method, metric and row; NaN for a failed fit
    failures: Counter[str]  # the number of fits that raised each error
    fingerprints: NDArray[np.float32]  # of each row's trial, or NaN if the trial has none


def simulate_scenario(
    trial_name: str,
    seed: int,
    is_pilot: bool,
    scenario: str,
    levels: Sequence[int],
    replications: range,
    calls: Sequence[MethodCall],
    prepare_trial: Callable[[Trial, int], None] | None = None,
) -> Scores:
    """Score each of `calls` on every sample. A fit fails if it raises or a score is not finite.

    `trial_name` is the "module:Class" of the trial. `prepare_trial` receives each trial and its row
    index before any method is scored.

    Raises
    ------
    RuntimeError
        If every fit of a method fails, which indicates an invalid option or a broken method.
    """
    trial_class: type[Trial] = resolve_name(trial_name)
    rows = [(level, replication) for level in levels for replication in replications]
    values = np.full((len(calls), len(trial_class.metrics), len(rows)), np.nan, np.float32)
    failures: Counter[str] = Counter()
    fingerprints = np.empty(len(rows), np.float32)

    max_points = getattr(trial_class, "max_group_points", 0)
    for group in _group_rows(levels, len(replications), max_points):
        trials = {
            row: trial_class(scenario, rows[row][0], make_rng(seed, scenario, *rows[row], is_pilot))
            for row in group
        }
        for row, trial in trials.items():
            fingerprints[row] = getattr(trial, "fingerprint", np.nan)
            if prepare_trial:
                prepare_trial(trial, row)
        for method_index, (name, options) in enumerate(calls):
            for row, trial in trials.items():
                try:
                    values[method_index, :, row] = trial.score(name, options)
                except Exception as error:
                    failures[f"{name}: {error!r}"] += 1

    for (name, options), method_values in zip(calls, values, strict=True):
        is_failed = ~np.isfinite(method_values).all(axis=0)
        if is_failed.all():
            raise RuntimeError(
                f"every fit of {name} with options {options} failed on {scenario}: "
                f"{list(failures)[:3]}"
            )
        method_values[:, is_failed] = np.nan
    return Scores(rows, trial_class.metrics, values, failures, fingerprints)


def _group_rows(levels: Sequence[int], replication_count: int, max_points: int) -> Iterator[range]:
    """Yield groups of rows with up to `max_points` observations in total, or one row.

    Each method runs on a whole group in turn, which keeps its code in the processor's cache.
    """
    for index, level in enumerate(levels):
        rows = range(index * replication_count, (index + 1) * replication_count)
        step = max(max_points // max(level, 1), 1)
        yield from (rows[start : start + step] for start in range(0, replication_count, step))
