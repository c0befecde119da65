"""Evaluation of the source's claims against the published summaries, by fixed rules."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from densitylab.selection.model import METRICS
from study.engine.ranking import HEAVY_TAILED_METRICS
from study.report.verdicts import TestCounts, get_verdict
from study.selection.labels import (
    BASE_CLASSIFIERS,
    HYBRID_CLASSIFIERS,
    KDA_KERNEL_VARIANTS,
    REFERENCE_CLASSIFIERS,
)

_INDEX_COLUMNS = ["metric", "split", "selector"]
# The maximum absolute difference at which an error rate counts as reproducing the source's.
_ERROR_RATE_TOLERANCE = 0.05
# The claim about hybrids holds if they improve in this many of the four hybrid-metric pairs.
_MIN_HYBRID_GAIN_COUNT = 3


def read_scores(errors_path: Path, regret_path: Path) -> pd.DataFrame:
    """Join selection.csv and selection_regret.csv, indexed by metric, split and selector.

    The column ``regret`` is the excess regret that selectors are compared by: that of the mean, or
    of the geometric mean for a heavy-tailed metric. ``error_se`` and ``regret_se`` are the standard
    errors of ``error`` and ``regret``.
    """
    error_rates = pd.read_csv(errors_path).rename(columns={"se": "error_se"})
    table = error_rates.merge(pd.read_csv(regret_path), on=_INDEX_COLUMNS)
    is_heavy_tailed = table["metric"].isin(HEAVY_TAILED_METRICS)
    geometric_mean = np.exp(table["log_regret"])
    table["regret"] = np.where(is_heavy_tailed, geometric_mean - 1, table["excess"])
    table["regret_se"] = np.where(is_heavy_tailed, geometric_mean * table["log_se"], table["se"])
    return table.set_index(_INDEX_COLUMNS).sort_index()


def read_reference_values(path: Path) -> pd.Series:
    """Read the error rates of the source's Table 1, indexed by metric, split and selector."""
    table = pd.read_csv(path, comment="#").melt("selector")
    table[["split", "metric"]] = table["variable"].str.split("_", expand=True)
    return table.set_index(_INDEX_COLUMNS)["value"].sort_index()


def find_best_selector(
    scores: pd.Series, metric: str, split: str, selectors: Sequence[str] = REFERENCE_CLASSIFIERS
) -> str:
    """Find the one of `selectors` that has the lowest of the `scores` for `metric` and `split`."""
    return str(scores.loc[metric, split].loc[list(selectors)].idxmin())


def evaluate_claims(scores: pd.DataFrame) -> dict[str, str]:
    """Give a verdict on each of the source's four claims, from the validation error rates."""

    def check_is_best(name: str, selectors: Sequence[str]) -> str:
        win_count = sum(
            find_best_selector(scores["error"], metric, "validation", selectors) == name
            for metric in METRICS
        )
        return get_verdict(win_count == len(METRICS), win_count > 0)

    gain_count = count_hybrid_gains(scores)
    return {
        "kda": check_is_best("KDA", BASE_CLASSIFIERS),
        "nn": check_is_best("NN", BASE_CLASSIFIERS),
        "kernel": check_is_best("KDA", ["KDA", *KDA_KERNEL_VARIANTS]),
        "hybrids": get_verdict(gain_count >= _MIN_HYBRID_GAIN_COUNT, gain_count > 0),
    }


def count_reproduced_rates(scores: pd.DataFrame, reference_values: pd.Series) -> TestCounts:
    """Count the source's validation error rates that `scores` reproduces within the tolerance."""
    expected = reference_values.xs("validation", level="split", drop_level=False)
    differences = scores["error"].reindex(expected.index) - expected
    return TestCounts.from_flags(differences.abs() <= _ERROR_RATE_TOLERANCE)


def count_hybrid_gains(scores: pd.DataFrame) -> int:
    """Count the cases in which a hybrid outperforms both its components by two standard errors."""
    keys = [(metric, "validation", name) for metric in METRICS for name in HYBRID_CLASSIFIERS]
    cases = scores.loc[keys]
    return int((cases["lead"] > 2 * cases["lead_se"]).sum())
