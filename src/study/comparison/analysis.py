"""Statistics that the comparison's figures, tables and macros derive from its summaries."""

import pandas as pd
from scipy import stats

from study.engine.ranking import (
    CELL_COLUMNS,
    SIGNIFICANCE_LEVEL,
    compute_paired_tests,
    rank_methods,
)


def aggregate_rankings(ranked: pd.DataFrame) -> pd.DataFrame:
    """Aggregate `ranked`, a result of `rank_methods`, over the cells, by metric and method.

    The columns are `win_count`, `tie_count`, `failure_count`, and the geometric mean and the
    maximum of the ratio of the method's score to the cell's lowest: `mean_ratio` and `max_ratio`.
    """
    lowest_scores = ranked.groupby(CELL_COLUMNS)["score"].transform("min")
    table = ranked.assign(ratio=ranked["score"] / lowest_scores)
    return table.groupby(["metric", "method"], sort=False).agg(
        win_count=("best", "sum"),
        tie_count=("tied", "sum"),
        mean_ratio=("ratio", stats.gmean),
        max_ratio=("ratio", "max"),
        failure_count=("failures", "sum"),
    )


def compute_clustering_gain(summary: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """Compare each plain method with its clustered version, in every cell where both were run.

    The column `method` names the plain method, and `ratio` is the clustered version's score divided
    by the plain method's. `effect` is -1 where clustering significantly lowers the error, 1 where
    it significantly raises it, and otherwise 0.
    """
    scores = rank_methods(summary, pairs)[[*CELL_COLUMNS, "method", "score"]]
    plain = scores.assign(other="c" + scores["method"])
    clustered = scores.rename(columns={"method": "other", "score": "clustered_score"})
    tests = compute_paired_tests(pairs)[[*CELL_COLUMNS, "method", "other", "p", "sign"]]
    table = plain.merge(clustered).merge(tests)
    effect = -table["sign"].where(table["p"] < SIGNIFICANCE_LEVEL, 0)
    return table.assign(ratio=table["clustered_score"] / table["score"], effect=effect)
