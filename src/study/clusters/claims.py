"""The source's claim that EM gives better density estimates than k-means and Ward's method."""

import pandas as pd

from study.clusters.analysis import compute_effect_signs, pool_clustering_ratios
from study.report.verdicts import get_verdict

# Each selects its own number of clusters, or with the suffix "-told" is given that of EM with BIC.
GEOMETRIC_CLUSTERINGS = ["kmeans", "kmeans-told", "hierarchical", "hierarchical-told"]


def compare_clusterers(ratios: pd.DataFrame, by: str) -> pd.Series:
    """Compare EM with each geometric clusterer, for each value of the column `by`.

    The result is 1 where EM's MAE is significantly lower, -1 where it is significantly higher, and
    otherwise 0. A clusterer is represented by the better of its two variants, so 1 means that EM's
    MAE is lower than both.
    """
    pooled = pool_clustering_ratios(ratios, [by])
    pooled = pooled[pooled["clustering"].isin(GEOMETRIC_CLUSTERINGS)]
    clusterer = pooled["clustering"].str.removesuffix("-told").rename("clusterer")
    signs = compute_effect_signs(pooled, test_count=len(pooled))
    return signs.groupby([pooled[by], clusterer], sort=False).min()


def evaluate_em_claim(ratios: pd.DataFrame) -> str:
    """Return the verdict on the claim.

    It holds if EM has a significantly lower MAE than both clusterers with every estimator, and
    partly holds if it does in at least one of these comparisons.
    """
    is_em_better = compare_clusterers(ratios, "estimator") > 0
    return get_verdict(is_em_better.all(), is_em_better.any())
