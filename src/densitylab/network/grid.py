"""The network's adaptive bins, which are narrow where the sample is dense and at its extremes.

The inner bins span the sample exactly, so that a density can end in a jump. Their edges are evenly
spaced under a smooth, increasing warping function. Its derivative is a weighted sum of terms:

- Three terms, centered on the median, the minimum and the maximum, decay as 1 / distance, so that
  they resolve every scale.
- One Cauchy kernel is centered on each of a few slices of the sample that have equal mass.

The widths of the outer bins grow geometrically.
"""

import math

import numpy as np

from densitylab.numerics.compile import jit_compile
from densitylab.numerics.order_statistics import compute_quantiles
from densitylab.utils.typing import Floats

BIN_COUNT = 256
OUTER_BIN_COUNT = 16  # On each side of the sample.
INNER_BIN_COUNT = BIN_COUNT - 2 * OUTER_BIN_COUNT

# The fractions of the inner bins that the median's term, each extreme's term, and all the slices'
# terms together account for.
_MEDIAN_WEIGHT, _EXTREME_WEIGHT, _SLICES_WEIGHT = 0.42, 0.11, 0.36
_MAX_SLICE_COUNT = 24
# The scale of an extreme's term is the distance to its k-th nearest neighbour, for this k.
_EXTREME_NEIGHBOUR_RANK = 4
# The step for integrating the warping function's derivative, as a fraction of its local scale.
_RELATIVE_STEP = 0.04
# The distances of the outer edges from an extreme, in units of that extreme's scale.
_OUTER_OFFSETS = (1.5 ** np.arange(1, OUTER_BIN_COUNT + 1) - 1) / 4


@jit_compile
def make_bin_edges(
    z: Floats, w: Floats, n: float, median: float, robust_scale: float, lower: float, upper: float
) -> Floats:
    """Make BIN_COUNT + 1 edges for the sorted values `z`, within the bounds `lower` and `upper`.

    If a value lies on a bound, the outer bins on that side have zero width.
    """
    z_min, z_max, rank = z[0], z[-1], min(_EXTREME_NEIGHBOUR_RANK, len(z) - 1)
    slice_count = min(max(int(0.5 * math.sqrt(n) + 0.4999), 1), _MAX_SLICE_COUNT)
    probabilities = np.empty(slice_count + 1)
    for j in range(slice_count + 1):
        probabilities[j] = j / slice_count
    slice_edges = compute_quantiles(z, w, probabilities)
    term_count = slice_count + 3
    centers, scales, weights = np.empty(term_count), np.empty(term_count), np.empty(term_count)
    centers[0], scales[0], weights[0] = median, 1.5 * robust_scale, _MEDIAN_WEIGHT
    centers[1], scales[1], weights[1] = z_min, z[rank] - z_min, _EXTREME_WEIGHT
    centers[2], scales[2], weights[2] = z_max, z_max - z[-1 - rank], _EXTREME_WEIGHT
    for j in range(slice_count):
        start, end = slice_edges[j], slice_edges[j + 1]
        centers[j + 3], scales[j + 3] = 0.5 * (start + end), 1.2 * (end - start)
        weights[j + 3] = _SLICES_WEIGHT / slice_count
    # Divide each term by its integral from z_min to z_max.
    for j in range(term_count):
        scales[j] = max(scales[j], 1e-9 * robust_scale, 1e-11 * abs(centers[j]))
        left, right = (z_min - centers[j]) / scales[j], (z_max - centers[j]) / scales[j]
        if j < 3:
            weights[j] /= math.asinh(right) - math.asinh(left)
        else:
            weights[j] *= scales[j] / (math.atan(right) - math.atan(left))

    edges = np.empty(BIN_COUNT + 1)
    inner_edges = edges[OUTER_BIN_COUNT : BIN_COUNT + 1 - OUTER_BIN_COUNT]
    _fill_inner_edges(z_min, z_max, centers, scales, weights, inner_edges)
    lower_scale = min(scales[1], (z_min - lower) / _OUTER_OFFSETS[-1])
    upper_scale = min(scales[2], (upper - z_max) / _OUTER_OFFSETS[-1])
    for j in range(OUTER_BIN_COUNT):
        offset = _OUTER_OFFSETS[j]
        edges[OUTER_BIN_COUNT - 1 - j] = max(z_min - lower_scale * offset, lower)
        edges[BIN_COUNT + 1 - OUTER_BIN_COUNT + j] = min(z_max + upper_scale * offset, upper)
    return edges


@jit_compile
def _fill_inner_edges(
    z_min: float, z_max: float, centers: Floats, scales: Floats, weights: Floats, edges: Floats
) -> None:
    """Tabulate the warping function by the trapezoidal rule, and invert it into `edges`."""
    points, warped, previous_slope = [z_min], [0.0], 0.0
    while True:
        x, slope, min_squared_distance = points[-1], 0.0, math.inf
        for j in range(len(centers)):
            squared_distance = scales[j] ** 2 + (x - centers[j]) ** 2
            slope += weights[j] / (math.sqrt(squared_distance) if j < 3 else squared_distance)
            min_squared_distance = min(min_squared_distance, squared_distance)
        if len(points) > 1:
            warped.append(warped[-1] + 0.5 * (previous_slope + slope) * (x - points[-2]))
        if x >= z_max:
            break
        points.append(min(x + _RELATIVE_STEP * math.sqrt(min_squared_distance), z_max))
        previous_slope = slope
    i = 1
    for j in range(INNER_BIN_COUNT):
        target = warped[-1] * j / INNER_BIN_COUNT
        while warped[i] <= target:
            i += 1
        fraction = (target - warped[i - 1]) / (warped[i] - warped[i - 1])
        edges[j] = points[i - 1] + fraction * (points[i] - points[i - 1])
    edges[INNER_BIN_COUNT] = z_max


@jit_compile
def compute_bin_masses(z: Floats, w: Floats, edges: Floats) -> Floats:
    """Sum the weights `w` in each bin. The maximum of `z` belongs to the last inner bin."""
    masses, i = np.zeros(BIN_COUNT), 0
    for j in range(OUTER_BIN_COUNT, BIN_COUNT - OUTER_BIN_COUNT):
        end, mass = edges[j + 1] if j + 1 < BIN_COUNT - OUTER_BIN_COUNT else math.inf, 0.0
        while i < len(z) and z[i] < end:
            mass += w[i]
            i += 1
        masses[j] = mass
    return masses
