"""The criteria by which the study evaluates the coverage of a band."""

import numpy as np
import pandas as pd

from study.bands.trials import CONFIDENCE_LEVEL
from study.report.verdicts import TestCounts

_COVERAGE_TOLERANCE = 0.02  # A smaller deviation from the level has no practical importance.
MIN_COVERAGE = CONFIDENCE_LEVEL - _COVERAGE_TOLERANCE
_MAX_COVERAGE = CONFIDENCE_LEVEL + _COVERAGE_TOLERANCE


def is_adequate(coverage: pd.DataFrame) -> pd.Series:
    """Flag each cell whose `coverage` is at most two standard errors below `MIN_COVERAGE`."""
    return coverage["mean"] + 2 * coverage["se"].fillna(0) >= MIN_COVERAGE


def is_calibrated(coverage: pd.DataFrame) -> pd.Series:
    """Flag each cell whose `coverage` is adequate and not significantly too high.

    A 95% band that always covers is as far from its level as one with 90% coverage.
    """
    return is_adequate(coverage) & (coverage["mean"] - 2 * coverage["se"] <= _MAX_COVERAGE)


def compute_verdict(holds: pd.Series | bool) -> str:
    """Compute the verdict on a claim from `holds`, which is one flag or a flag for each case."""
    return TestCounts.from_flags(pd.Series(holds)).verdict


def find_dominated_defaults(band_aggregates: pd.DataFrame) -> list[str]:
    """Find the methods whose default band has significantly lower worst-cell coverage than another.

    The difference must exceed two standard errors, and coverage above `CONFIDENCE_LEVEL` does not
    count. `band_aggregates` is the result of `analysis.aggregate_by_band`.
    """
    defaults = band_aggregates[band_aggregates["is_default"]]
    pairs = band_aggregates.merge(defaults, on="method", suffixes=("", "_default"))
    gain = pairs["worst"].clip(upper=CONFIDENCE_LEVEL) - pairs["worst_default"]
    is_significant = gain > 2 * np.hypot(pairs["worst_se"], pairs["worst_se_default"])
    return list(pairs["method"][is_significant].unique())
