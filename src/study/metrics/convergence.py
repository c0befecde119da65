"""Tests of whether a method's mean error decreases as the sample size grows."""

import numpy as np
import pandas as pd

_CRITICAL_Z = 3


def compare_consecutive_sizes(summary: pd.DataFrame) -> pd.DataFrame:
    """Compare each mean error with that of the same density and method at the previous size.

    `summary` holds the rows of one metric. The result has a row for each pair of consecutive sizes,
    with the `ratio` of the two means. Its flags `decreases` and `increases` mark a change of more
    than three standard errors.
    """
    current = summary.sort_values("n")
    previous = current.groupby(["density", "method"])[["mean", "se"]].shift()
    z = (current["mean"] - previous["mean"]) / np.hypot(current["se"], previous["se"])
    ratio = current["mean"] / previous["mean"]
    steps = pd.DataFrame({"decreases": z < -_CRITICAL_Z, "increases": z > _CRITICAL_Z})
    return steps.assign(ratio=ratio)[z.notna()]
