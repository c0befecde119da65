"""The kinds of test in which the claims about the comparison's errors are expressed."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from study.engine.ranking import SIGNIFICANCE_LEVEL, compute_paired_tests
from study.metrics.convergence import compare_consecutive_sizes
from study.report.verdicts import TestCounts

# An error is near another if it exceeds it by at most this fraction.
RELATIVE_TOLERANCE = 0.1


class CellFilter(NamedTuple):
    """The densities and the range of sample sizes that a claim is about; by default, all."""

    densities: Collection[str] | None = None
    min_n: float = 0
    max_n: float = np.inf

    def select_rows(self, table: pd.DataFrame, metric: str = "MAE") -> pd.DataFrame:
        """Select the rows of `table` that hold `metric` in these cells."""
        is_selected = (table["metric"] == metric) & table["n"].between(self.min_n, self.max_n)
        return table[is_selected & table["density"].isin(self.densities or table["density"])]


class CheckResult(NamedTuple):
    """The outcome of testing one claim in all its cases."""

    counts: TestCounts
    ratios: pd.Series  # In each case, the error that the claim is about divided by its baseline.

    @property
    def relative_change(self) -> float:
        """The geometric mean of the ratios, minus 1."""
        return float(np.expm1(np.log(self.ratios).mean()))


class ClaimChecker:
    """Tests of the mean MAE, given the comparison's `summary` and paired differences `pairs`."""

    def __init__(self, summary: pd.DataFrame, pairs: pd.DataFrame) -> None:
        self.summary, self.paired_tests = summary, compute_paired_tests(pairs)

    def check_lower_error(
        self, baselines: Mapping[str, Collection[str]], cells: CellFilter
    ) -> CheckResult:
        """Test in each cell that every key of `baselines` has a lower error than its baselines.

        The tests are paired, with Bonferroni's correction for their number.
        """
        method_pairs = pd.DataFrame(
            [(method, other) for method, others in baselines.items() for other in others],
            columns=["method", "other"],
        )
        means = cells.select_rows(self.summary).rename(
            columns={"method": "other", "mean": "baseline_mean"}
        )
        tests = cells.select_rows(self.paired_tests).merge(method_pairs)
        tests = tests.merge(means[["density", "n", "other", "baseline_mean"]])
        effect = tests["sign"].where(tests["p"] * len(tests) < SIGNIFICANCE_LEVEL, 0)
        ratios = 1 + tests["mean"] / tests["baseline_mean"]
        return CheckResult(TestCounts.from_flags(effect < 0, effect > 0), ratios)

    def check_near_best(
        self, methods: Collection[str], candidates: Collection[str], cells: CellFilter
    ) -> CheckResult:
        """Test in each cell that one of `methods` is near the lowest error among `candidates`."""
        table = cells.select_rows(self.summary)

        def find_lowest_errors(names: Collection[str]) -> pd.Series:
            return table[table["method"].isin(names)].groupby(["density", "n"])["mean"].min()

        ratios = (find_lowest_errors(methods) / find_lowest_errors(candidates)).dropna()
        return CheckResult(TestCounts.from_flags(ratios <= 1 + RELATIVE_TOLERANCE), ratios)

    def check_pooled_near_best(self, methods: Collection[str], cells: CellFilter) -> CheckResult:
        """Test that one of `methods` is near the lowest geometric mean error over all `cells`."""
        pooled = cells.select_rows(self.summary).groupby("method")["mean"].agg(stats.gmean)
        ratios = pd.Series([pooled[pooled.index.isin(methods)].min() / pooled.min()]).dropna()
        return CheckResult(TestCounts.from_flags(ratios <= 1 + RELATIVE_TOLERANCE), ratios)

    def check_error_decrease(
        self, cells: CellFilter, method_suffixes: tuple[str, ...] = ("",)
    ) -> CheckResult:
        """Test that the error decreases significantly from each sample size to the next.

        Only methods whose labels end with one of `method_suffixes` count; by default, all do.
        """
        table = cells.select_rows(self.summary)
        steps = compare_consecutive_sizes(table[table["method"].str.endswith(method_suffixes)])
        counts = TestCounts.from_flags(steps["decreases"], steps["increases"])
        return CheckResult(counts, steps["ratio"])
