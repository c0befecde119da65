"""Widening of a confidence band to account for smoothing bias.

Bootstrap replicates have the same bias as the estimate, so their variance does not reveal it, but
the data do. If f and F are the estimate's pdf and cdf, and g is the density of U = F(X), then the
true density is exactly f(x) g(F(x)). The density ratio g equals 1 only where the estimate is
correct. So f times a confidence interval for g is a confidence interval for the true density, for
any method. Here g is estimated by a cosine series, which is undersmoothed to keep its bias small.
"""

import numpy as np

from densitylab.bands import Limits, compute_critical_value
from densitylab.core.density import Density
from densitylab.utils.typing import Floats

_CELL_COUNT = 2048  # The range of U is divided into this many equal cells.
_CELL_CENTERS = (np.arange(_CELL_COUNT) + 0.5) / _CELL_COUNT
_FREQUENCIES = np.pi * np.arange(_CELL_COUNT)
_MAX_PROBE_COUNT = 4 * _CELL_COUNT
# This factor times n^(-1/3) is the largest bandwidth for g that kept the coverage on pilot samples.
_MAX_BANDWIDTH_FACTOR = 0.25
_BANDWIDTH_COUNT = 20


def widen_for_bias(
    limits: Limits, estimate: Density, x: Floats, w: Floats, t: Floats, level: float
) -> Limits:
    """Widen `limits` at the points `t` to contain `estimate` and the interval f(t) g(F(t)).

    The observations `x` are sorted and in the units of `estimate`. Their weights `w` sum to 1.
    """
    lower_ratio, upper_ratio = _compute_ratio_limits(estimate, x, w, level)
    f, u = estimate.pdf(t), estimate.cdf(t)
    return (
        np.minimum(limits[0], f * np.minimum(np.interp(u, _CELL_CENTERS, lower_ratio), 1.0)),
        np.maximum(limits[1], f * np.maximum(np.interp(u, _CELL_CENTERS, upper_ratio), 1.0)),
    )


def _compute_ratio_limits(estimate: Density, x: Floats, w: Floats, level: float) -> Limits:
    """Compute confidence limits for the density ratio g at the center of each cell."""
    from scipy.fft import dct  # Deferred because the import is slow.

    def evaluate_series(coefficients: Floats) -> Floats:
        """Evaluate c₀ + 2 Σ c_k cos(πku) at the cell centers."""
        return dct(coefficients, type=3)

    weight_coefficients, squared_weight_coefficients = (
        0.5 * dct(cell_sums) for cell_sums in _sum_weights_by_cell(estimate, x, w)
    )
    n = 1 / squared_weight_coefficients[0]
    damping = _select_damping(weight_coefficients, n)
    # Twicing, which smooths the residuals and adds them back, removes the leading bias term.
    twiced_damping = damping * (2 - damping)
    ratio = np.maximum(evaluate_series(twiced_damping * weight_coefficients), 0.0)
    # The variance of g, per unit of g and of weight, is 2 Σ c_k² cos²(πku) over k ≥ 1. The
    # double-angle formula turns this sum into a cosine series in 2u.
    double_angle_series = np.interp(
        1 - np.abs(1 - 2 * _CELL_CENTERS), _CELL_CENTERS, evaluate_series(twiced_damping**2)
    )
    unit_variance = np.maximum(np.sum(twiced_damping**2) + 0.5 * double_angle_series - 1.5, 0.0)
    local_weight = (evaluate_series(damping * squared_weight_coefficients) + 1e-6 / n) / (
        evaluate_series(damping * weight_coefficients) + 1e-6
    )
    # The square root stabilises the variance: that of a transformed count is free of its mean.
    half_width = 0.5 * compute_critical_value(level) * np.sqrt(unit_variance * np.abs(local_weight))
    return np.maximum(np.sqrt(ratio) - half_width, 0.0) ** 2, (np.sqrt(ratio) + half_width) ** 2


def _sum_weights_by_cell(estimate: Density, x: Floats, w: Floats) -> list[Floats]:
    """Sum the weights `w`, and their squares, in each cell of U = F(`x`).

    An observation's weight is spread between the midpoints to its neighbours, so that rounding
    and point masses are not mistaken for bias.
    """
    probes = x[:: len(x) // _MAX_PROBE_COUNT + 1]
    group_bounds = np.union1d(x.searchsorted(probes), x.searchsorted(probes, side="right"))
    group_bounds = np.union1d(group_bounds, [len(x)])
    midpoints = 0.5 * x[group_bounds[1:-1] - 1] + 0.5 * x[group_bounds[1:-1]]
    u = np.maximum.accumulate(np.clip(estimate.cdf(midpoints), 1e-12, 1 - 1e-12))
    knots, cell_edges = np.concatenate([[0.0], u, [1.0]]), np.linspace(0, 1, _CELL_COUNT + 1)
    cumulative_sums = (np.cumsum(np.add.reduceat(terms, group_bounds[:-1])) for terms in (w, w**2))
    return [np.diff(np.interp(cell_edges, knots, np.append(0.0, sums))) for sums in cumulative_sums]


def _select_damping(coefficients: Floats, n: float) -> Floats:
    """Select the factor by which a Gaussian kernel multiplies each of the cosine `coefficients`.

    Cross-validation selects the bandwidth, up to a maximum that depends on the effective size `n`.
    """
    min_bandwidth = 2 / min(n, _CELL_COUNT)
    max_bandwidth = max(_MAX_BANDWIDTH_FACTOR * n ** (-1 / 3), 2 / _CELL_COUNT)
    bandwidths = np.geomspace(max_bandwidth, min(min_bandwidth, max_bandwidth), _BANDWIDTH_COUNT)
    damping = np.exp(-0.5 * np.minimum(np.outer(bandwidths, _FREQUENCIES), 20.0) ** 2)
    risks = (damping * (damping - 2)) @ coefficients**2 + damping.sum(axis=1) / n
    return damping[risks.argmin()]
