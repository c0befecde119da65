"""Confidence bands for a fitted density.

Every method has the kinds "bootstrap" and "percentile". An estimator's module may declare more:
`BANDS` maps the name of a kind to a function `(sample, estimate, z, level)` that returns the lower
and upper limits at the points `z`, all in standard units. `DEFAULT_BAND` names the default kind,
which is otherwise "bootstrap".
"""

from statistics import NormalDist

from densitylab.utils.typing import Floats

type Limits = tuple[Floats, Floats]  # The lower and the upper limits.


def compute_critical_value(level: float) -> float:
    """Compute the standard normal quantile for a two-sided interval with confidence `level`."""
    return NormalDist().inv_cdf((1 + level) / 2)
