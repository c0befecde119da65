"""Source C's qualitative claims, each with a statistic and a criterion that give its verdict.

Every `summary` here is the result of `study.separation.summaries.read_summary`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pandas as pd

from study.report import verdicts

COMPARED_METHODS = ("separate", "kmeans", "em", "svm")
# A method is robust to a factor if its excess misclassification rate increases by at most this.
MAX_ERROR_INCREASE = 0.01
# The maximum ratio of the operations per point at the two largest sample sizes.
MAX_WORK_RATIO = 2.0
# The minimum proportion of samples in which the estimated number of components is correct.
MIN_COUNT_ACCURACY = 0.95
# The variant of each method that estimates the number of components. The others have none.
_COUNT_ESTIMATORS = {"separate": "separate", "em": "em-bic"}


@dataclass(frozen=True)
class Claim:
    """A claim that the spline method has a quality, and that some of the baselines lack it.

    Attributes
    ----------
    key
        The claim's name in the paper's macros.
    quality
        The quality's label in the paper's table.
    criticised_methods
        The baselines that source C says lack the quality.
    compute_statistic
        The function of a summary and a method that measures the quality. It returns NaN if the
        statistic does not apply to the method.
    meets_criterion
        The predicate on that statistic that decides whether the method has the quality.
    """

    key: str
    quality: str
    criticised_methods: tuple[str, ...]
    compute_statistic: Callable[[pd.DataFrame, str], float]
    meets_criterion: Callable[[float], bool]

    def compute_verdict(self, summary: pd.DataFrame) -> str:
        """Compute the verdict on this claim from `summary`.

        The claim does not hold if the spline method lacks the quality. It holds only partly if one
        of `criticised_methods` has the quality too.
        """
        spline_passes = self.meets_criterion(self.compute_statistic(summary, "separate"))
        any_baseline_passes = any(
            self.meets_criterion(self.compute_statistic(summary, method))
            for method in self.criticised_methods
        )
        return verdicts.get_verdict(spline_passes and not any_baseline_passes, spline_passes)


def _compute_work_ratio(summary: pd.DataFrame, method: str) -> float:
    """Divide the operations per point at the largest sample size by those at the second largest."""
    work = summary.loc[("size", "work", method), "mean"]
    return float(work.iloc[-1] / work.iloc[-2])


def _compute_error_increase(summary: pd.DataFrame, method: str, factor: str) -> float:
    """Compute the largest increase in excess error from the lowest level of `factor` to another."""
    excess_errors = summary.loc[(factor, "excess", method), "mean"]
    return float(excess_errors.iloc[1:].max() - excess_errors.iloc[0])


def _compute_settings_error_increase(summary: pd.DataFrame, method: str) -> float:
    """Compute the largest increase in excess error from default settings to random ones."""
    random_errors = summary.loc[("settings", "excess", method), "mean"]
    default_errors = summary.loc[("components", "excess", method), "mean"]
    return float((random_errors - default_errors).max())


def _compute_min_count_accuracy(summary: pd.DataFrame, method: str) -> float:
    """Compute the lowest proportion of correct component counts, or NaN if `method` gives none."""
    key = ("components", "right", _COUNT_ESTIMATORS.get(method))
    return float(summary.loc[key, "mean"].min()) if key in summary.index else math.nan


def _is_robust(error_increase: float) -> bool:
    """Check whether `error_increase` is at most `MAX_ERROR_INCREASE`."""
    return error_increase <= MAX_ERROR_INCREASE


CLAIMS = [
    Claim(
        key="amount",
        quality="Any amount of data",
        criticised_methods=("svm",),
        compute_statistic=_compute_work_ratio,
        meets_criterion=lambda work_ratio: work_ratio <= MAX_WORK_RATIO,
    ),
    Claim(
        key="settings",
        quality="Robust to its settings",
        criticised_methods=("svm",),
        compute_statistic=_compute_settings_error_increase,
        meets_criterion=_is_robust,
    ),
    Claim(
        key="outliers",
        quality="Robust to outliers",
        criticised_methods=("kmeans", "em"),
        compute_statistic=partial(_compute_error_increase, factor="outliers"),
        meets_criterion=_is_robust,
    ),
    Claim(
        key="count",
        quality="No preset number",
        criticised_methods=("kmeans", "em"),
        compute_statistic=_compute_min_count_accuracy,
        meets_criterion=lambda accuracy: accuracy >= MIN_COUNT_ACCURACY,
    ),
    Claim(
        key="scale",
        quality="No rescaling",
        criticised_methods=("kmeans", "svm"),
        compute_statistic=partial(_compute_error_increase, factor="scale"),
        meets_criterion=_is_robust,
    ),
]
