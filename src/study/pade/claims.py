"""Statistical tests of the source paper's claims.

A claim is tested in every cell that it covers, at the 5% level with Bonferroni's correction. The
input, `contrasts`, is one reading's rows of pade_contrasts.csv. Its column ``ratio`` is the ratio
of the two-sided estimator's mean loss to that of the method in the column ``rival``.
"""

import numpy as np
import pandas as pd
from scipy import stats

from study.engine.ranking import CELL_COLUMNS, SIGNIFICANCE_LEVEL
from study.pade.labels import ONE_POINT
from study.report.verdicts import TestCounts

SOURCE_DENSITIES = ("mixture", "beta", "gamma", "exponential")


def check_main_claims(contrasts: pd.DataFrame) -> dict[str, TestCounts]:
    """Test the three claims that cover all densities."""
    baseline_contrasts = select_best_baseline_contrasts(contrasts)
    return {
        "one-point": _check_lower_loss(select_one_point_contrasts(contrasts)),
        "baselines": _check_lower_loss(baseline_contrasts),
        "small-samples": _check_small_sample_advantage(baseline_contrasts),
    }


def check_density_claims(contrasts: pd.DataFrame) -> dict[str, TestCounts]:
    """Test the claims about individual densities."""
    mixture, beta, gamma, exponential = (
        contrasts[contrasts["density"] == name] for name in SOURCE_DENSITIES
    )
    is_gmm_at_max_size = (mixture["n"] == contrasts["n"].max()) & (mixture["rival"] == "gmm")
    return {
        "gmm-overtakes": _check_higher_loss(mixture[is_gmm_at_max_size]),
        "first-on-mixture": _check_lower_loss(_select_max_ratios(mixture)),
        "first-on-beta": _check_lower_loss(_select_max_ratios(beta)),
        "first-on-gamma": _check_lower_loss(_select_max_ratios(gamma)),
        "one-point-on-exponential": _check_higher_loss(select_one_point_contrasts(exponential)),
    }


def select_one_point_contrasts(contrasts: pd.DataFrame) -> pd.DataFrame:
    """Select each cell's contrast with the one-point estimator."""
    return contrasts[contrasts["rival"] == ONE_POINT]


def select_best_baseline_contrasts(contrasts: pd.DataFrame) -> pd.DataFrame:
    """Select each cell's contrast with the baseline that has the lowest mean loss."""
    return _select_max_ratios(contrasts[contrasts["rival"] != ONE_POINT])


def _select_max_ratios(contrasts: pd.DataFrame) -> pd.DataFrame:
    """Select each cell's contrast with the method that has the lowest mean loss."""
    return contrasts.loc[contrasts.groupby(CELL_COLUMNS, sort=False)["ratio"].idxmax()]


def _check_lower_loss(contrasts: pd.DataFrame) -> TestCounts:
    """Test in each row of `contrasts` whether the two-sided estimator has the lower loss."""
    signs = _compute_significant_signs(*_compute_log_ratios(contrasts), contrasts["pairs"])
    return TestCounts.from_flags(signs < 0, signs > 0)


def _check_higher_loss(contrasts: pd.DataFrame) -> TestCounts:
    """Test in each row of `contrasts` whether the two-sided estimator has the higher loss."""
    total, lower_count, higher_count = _check_lower_loss(contrasts)
    return TestCounts(total, supporting=higher_count, contradicting=lower_count)


def _check_small_sample_advantage(contrasts: pd.DataFrame) -> TestCounts:
    """Test whether the ratio at the smallest n is below both 1 and the ratio at the largest n."""
    small, large = (
        contrasts[contrasts["n"] == n].set_index(["density", "metric"])
        for n in (contrasts["n"].min(), contrasts["n"].max())
    )
    if len(small) == len(contrasts):  # With one sample size, the claim cannot be tested.
        return TestCounts(0, 0, 0)
    small_log_ratios, small_se = _compute_log_ratios(small)
    large_log_ratios, large_se = _compute_log_ratios(large.loc[small.index])
    trend_signs = _compute_significant_signs(
        small_log_ratios - large_log_ratios, np.hypot(small_se, large_se), small["pairs"]
    )
    small_signs = _compute_significant_signs(small_log_ratios, small_se, small["pairs"])
    return TestCounts.from_flags(
        (trend_signs < 0) & (small_signs < 0), (trend_signs > 0) | (small_signs > 0)
    )


def _compute_log_ratios(contrasts: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Compute the logarithm of each ratio, and its delta-method standard error."""
    return np.log(contrasts["ratio"]), contrasts["se"] / contrasts["ratio"]


def _compute_significant_signs(
    estimates: pd.Series, se: pd.Series, pair_counts: pd.Series
) -> pd.Series:
    """Return the sign of each estimate that differs significantly from 0, and 0 for the others."""
    critical_values = stats.t.isf(SIGNIFICANCE_LEVEL / 2 / max(len(estimates), 1), pair_counts - 1)
    return np.sign(estimates) * (estimates.abs() > critical_values * se)
