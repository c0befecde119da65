"""Statistics that the study's claims, figures, tables and macros derive from its summaries."""

import numpy as np
import pandas as pd
from scipy import stats

from study.engine.ranking import SIGNIFICANCE_LEVEL
from study.tuning.variants import pool_ratios


def split_labels(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """Split the labels in `column`, such as "cakde psi", into `estimator` and `clustering`."""
    parts = table[column].str.split()
    return table.assign(estimator=parts.str[0], clustering=parts.str[1])


def pool_clustering_ratios(ratios: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Pool `ratios` to the baseline's MAE, for each clustering and each value of the columns `by`.

    The result has the geometric mean `ratio` and its `se`. Cells are independent, but the
    estimators share samples. Where estimators are pooled too, the standard error is therefore the
    largest that any correlation between them allows.
    """
    group_columns = [*by, "clustering"]
    estimator_columns = list(dict.fromkeys([*group_columns, "estimator"]))
    cells = split_labels(ratios, "variant")
    by_estimator = cells.groupby(estimator_columns, sort=False).apply(pool_ratios)
    ratio, se = by_estimator["ratio"], by_estimator["se"]
    log_scale = pd.DataFrame({"log_ratio": np.log(ratio), "se": se / ratio})
    log_scale = log_scale.groupby(group_columns, sort=False).mean()
    pooled_ratio = np.exp(log_scale["log_ratio"])
    return pd.DataFrame({"ratio": pooled_ratio, "se": pooled_ratio * log_scale["se"]}).reset_index()


def compute_effect_signs(pooled: pd.DataFrame, test_count: int = 1) -> pd.Series:
    """Return 1 or -1 where a `pooled` ratio is significantly above or below 1, and otherwise 0.

    The level has Bonferroni's correction for `test_count` tests.
    """
    change = pooled["ratio"] - 1
    critical_z = stats.norm.isf(SIGNIFICANCE_LEVEL / 2 / test_count)
    return np.sign(change).where(change.abs() > critical_z * pooled["se"], 0)


def count_rejections(level: pd.DataFrame) -> pd.DataFrame:
    """Convert the summary of the experiment "level" to counts of samples.

    The result has a row for each density, size and sampling scheme (`method`). It counts the
    `failures` and the samples that were `tested`. Of those, it counts the samples where the test
    `rejected`, where the fit `missed` or `found` the likelihood's maximum, and the combinations
    `rejected_and_missed` and `rejected_and_found`.
    """
    tested = level["replications"] - level["failures"]
    cells = level.assign(tested=tested, count=(level["mean"] * tested).round())
    index = ["density", "n", "method", "tested", "failures"]
    counts = cells.pivot_table("count", index, "metric", sort=False).reset_index()
    return counts.assign(
        found=counts["tested"] - counts["missed"],
        rejected_and_found=counts["rejected"] - counts["rejected_and_missed"],
    )
