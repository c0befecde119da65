"""Finds the best method in each cell, and the methods that are not significantly worse."""

import numpy as np
import pandas as pd
from scipy import stats

CELL_COLUMNS = ["density", "n", "metric"]
SIGNIFICANCE_LEVEL = 0.05
# The means of these have no usable standard error, so they are compared by median and sign test.
HEAVY_TAILED_METRICS = {"MAPE"}


def compute_paired_tests(pairs: pd.DataFrame) -> pd.DataFrame:
    """List each of `pairs` in both orders, with the two-sided p-value ``p`` of its difference.

    The test is the paired t test, or the sign test for a heavy-tailed metric. The column ``sign``
    is negative where the test statistic favours ``method`` over ``other``.
    """
    swapped = pairs.rename(
        columns={"method": "other", "other": "method", "lower": "higher", "higher": "lower"}
    )
    table = pd.concat(
        [pairs, swapped.assign(mean=-pairs["mean"], median=-pairs["median"])], ignore_index=True
    )
    table = table.astype(dict.fromkeys(["mean", "se", "lower", "higher", "pairs"], float))
    t_test_p = 2 * stats.t.sf((table["mean"] / table["se"]).abs(), table["pairs"] - 1)
    minority_count = np.minimum(table["lower"], table["higher"])
    sign_test_p = 2 * stats.binom.cdf(minority_count, table["lower"] + table["higher"], 0.5)
    is_heavy_tailed = table["metric"].isin(HEAVY_TAILED_METRICS)
    p = np.nan_to_num(np.where(is_heavy_tailed, sign_test_p, t_test_p), nan=1.0).clip(max=1.0)
    statistic = np.where(is_heavy_tailed, table["higher"] - table["lower"], table["mean"])
    return table.assign(p=p, sign=np.sign(statistic))


def rank_methods(summary: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """Add to `summary` the ``score`` that methods are ranked by, and flags ``best`` and ``tied``.

    The best method has the lowest score; among equals, it is the one listed first. Another method
    is tied with it unless `pairs` shows it to be significantly worse, with Bonferroni's correction
    for the number of comparisons in the cell.
    """
    score = summary["median"].where(summary["metric"].isin(HEAVY_TAILED_METRICS), summary["mean"])
    table = summary.assign(score=score)
    cells = table.assign(score=score.fillna(np.inf)).groupby(CELL_COLUMNS, sort=False)["score"]
    table["other"] = table["method"].to_numpy()[cells.transform("idxmin").to_numpy()]
    comparison_count = np.maximum(cells.transform("size") - 1, 1)
    tests = table[[*CELL_COLUMNS, "method", "other"]].merge(compute_paired_tests(pairs), how="left")
    is_worse = (tests["sign"] > 0) & (tests["p"] < SIGNIFICANCE_LEVEL / comparison_count)
    is_best = table["method"] == table.pop("other")
    return table.assign(best=is_best, tied=~is_best & ~is_worse & score.notna())
