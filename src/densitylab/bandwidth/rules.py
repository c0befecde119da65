"""Rules for the bandwidth of a Gaussian kernel, in the standard units of the sample."""

import math

import numpy as np

from densitylab.core.sample import Sample
from densitylab.numerics.binning import compute_gauss_nodes, partition_by_width
from densitylab.numerics.compile import jit_compile
from densitylab.numerics.order_statistics import compute_median_gap, compute_quantiles
from densitylab.numerics.special import INV_SQRT_2PI, exp
from densitylab.utils.typing import Floats

_QUARTILES = np.array([0.25, 0.75])
# Not a round number, so that cell edges do not coincide with the lattice of rounded data.
_CELLS_PER_BANDWIDTH = 2.0001
# A kernel is negligible beyond this many bandwidths from its mean.
_CUTOFF_RADIUS = 8.0
_MAX_ITERATIONS = 200
# The 4th and 6th derivatives of the normal density φ(u) are φ(u) times these Hermite polynomials.
# The coefficients are for powers of u², lowest first.
_HERMITE_4 = (3.0, -6.0, 1.0, 0.0)
_HERMITE_6 = (-15.0, 45.0, -15.0, 1.0)


def compute_silverman_bandwidth(sample: Sample) -> float:
    """Compute Silverman's rule of thumb, 0.9 min(sd, IQR / 1.34) n^(-1/5)."""
    return 0.9 * compute_robust_scale(sample, 1.34) * sample.n**-0.2


def compute_sheather_jones_bandwidth(sample: Sample) -> float:
    """Compute the largest root of Sheather and Jones's plug-in equation.

    Ties drive that root towards 0, so the result is at least half the median gap between distinct
    values, or the robust scale if that is smaller.
    """
    scale = compute_robust_scale(sample)
    min_bandwidth = min(0.5 * compute_median_gap(sample.z), scale)
    return _solve_sheather_jones(sample.z, sample.w, sample.n, scale, min_bandwidth)


def compute_robust_scale(sample: Sample, divisor: float = 1.349) -> float:
    """Compute min(sd, IQR / `divisor`), or the sd if the quartiles coincide. The sd is 1."""
    lower_quartile, upper_quartile = compute_quantiles(sample.z, sample.w, _QUARTILES)
    iqr = float(upper_quartile - lower_quartile)
    return min(iqr / divisor, 1.0) if iqr > 1e-100 else 1.0


@jit_compile
def _solve_sheather_jones(
    z: Floats, w: Floats, n: float, scale: float, min_bandwidth: float
) -> float:
    """Solve for the bandwidth h: bracket the root, then apply regula falsi to log h.

    The bracketing starts from the oversmoothed bandwidth, and changes h by at most a factor of 2
    per iteration. The pilot bandwidths a and b are named as in Sheather and Jones (1991).
    """
    a, b = 1.24 * scale * n ** (-1 / 7), 1.23 * scale * n ** (-1 / 9)
    cell_width = a / 32
    nodes, weights, _ = compute_gauss_nodes(z, w, partition_by_width(z, cell_width))
    fourth_derivative_sum = _sum_over_pairs(nodes, weights, a, _HERMITE_4)
    ratio = fourth_derivative_sum / -_sum_over_pairs(nodes, weights, b, _HERMITE_6)
    pilot_factor = 1.357 * (ratio * (b / a) ** 7) ** (1 / 7) * a ** (2 / 7)
    # The ends of the bracket on log h, and the residuals there, are NaN until they are found.
    upper = lower = upper_residual = lower_residual = math.nan
    log_h = math.log(max(1.144 * scale * n**-0.2, min_bandwidth))
    for _ in range(_MAX_ITERATIONS):
        pilot = pilot_factor * math.exp(log_h * 5 / 7)
        if pilot < _CELLS_PER_BANDWIDTH * cell_width:
            cell_width = pilot / 16
            nodes, weights, _ = compute_gauss_nodes(z, w, partition_by_width(z, cell_width))
        roughness = _sum_over_pairs(nodes, weights, pilot, _HERMITE_4) * n / (n - 1)
        residual = log_h - math.log(pilot) + 0.2 * math.log(2 * math.sqrt(math.pi) * n * roughness)
        if residual > 0:
            upper, upper_residual = log_h, residual
        else:
            lower, lower_residual = log_h, residual
        if abs(residual) < 1e-4 or upper <= math.log(min_bandwidth):
            break
        if math.isnan(upper) or math.isnan(lower):
            log_h -= math.copysign(min(3 * abs(residual) + 0.02, math.log(2)), residual)
        else:
            log_h = lower + (upper - lower) * lower_residual / (lower_residual - upper_residual)
    return max(math.exp(log_h), min_bandwidth)


@jit_compile
def _sum_over_pairs(z: Floats, w: Floats, bandwidth: float, hermite: tuple[float, ...]) -> float:
    """Sum w[i] w[j] φ(u) H(u²) over all i and j, where u = (z[i] - z[j]) / `bandwidth`.

    `hermite` holds the coefficients of the polynomial H.
    """
    cell_starts = partition_by_width(z, bandwidth / _CELLS_PER_BANDWIDTH)
    nodes, weights, _ = compute_gauss_nodes(z, w, cell_starts)
    c0, c1, c2, c3 = hermite
    total, stop = 0.0, 0
    for i in range(len(nodes)):
        while stop < len(nodes) and nodes[stop] - nodes[i] <= _CUTOFF_RADIUS * bandwidth:
            stop += 1
        neighbours, neighbour_weights, row_sum = nodes[i + 1 : stop], weights[i + 1 : stop], 0.0
        for j in range(len(neighbours)):
            u2 = ((neighbours[j] - nodes[i]) / bandwidth) ** 2
            polynomial = c0 + u2 * (c1 + u2 * (c2 + u2 * c3))
            row_sum += neighbour_weights[j] * polynomial * exp(-0.5 * u2)
        total += weights[i] * (2 * row_sum + c0 * weights[i])
    return INV_SQRT_2PI * total
