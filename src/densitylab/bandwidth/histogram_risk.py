"""The leave-one-out risk of a histogram: an estimate of its integrated squared error minus ∫f².

For equal bins of width h with proportions p, the risk is J(h) = (2 - (n + 1) Σ p²) / ((n - 1) h).
Here each bin contributes p (2 - (n + 1) p) / ((n - 1) h) with its own width h, because a bound may
truncate an end bin.
"""

import numpy as np

from densitylab.bandwidth.bin_layout import BinLayouts
from densitylab.core.sample import Sample
from densitylab.numerics.compile import jit_compile
from densitylab.utils.typing import Floats, Ints

# Edges are lowered by this fraction of a bin, so that floating-point errors never move a value on
# an edge out of the bin that starts there.
_EDGE_TOLERANCE = 1e-9


def compute_risks(sample: Sample, layouts: BinLayouts) -> Floats:
    """Compute the leave-one-out risk of each of `layouts`, in standard units."""
    cumulative_weights = _compute_cumulative_weights(sample)
    return _compute_layout_risks(
        sample.z, cumulative_weights, sample.n, sample.lower, sample.upper, *layouts
    )


def compute_bin_weights(sample: Sample, layouts: BinLayouts, index: int) -> tuple[Floats, Floats]:
    """Return the edges of layout `index`, and the proportion of the weight in each of its bins."""
    cumulative_weights = _compute_cumulative_weights(sample)
    layout = layouts.origins[index], layouts.widths[index], layouts.bin_counts[index]
    return _compute_histogram(sample.z, cumulative_weights, sample.lower, sample.upper, *layout)


def _compute_cumulative_weights(sample: Sample) -> Floats:
    """Compute the weight of the first 0, 1, ... rows; return an empty array for equal weights."""
    if sample.n == len(sample.w):
        return np.empty(0)
    cumulative_weights = np.zeros(len(sample.w) + 1)
    np.cumsum(sample.w, out=cumulative_weights[1:])
    return cumulative_weights


@jit_compile
def _compute_layout_risks(
    z: Floats,
    cumulative_weights: Floats,
    n: float,
    lower: float,
    upper: float,
    origins: Floats,
    widths: Floats,
    bin_counts: Ints,
) -> Floats:
    """Compute the risk of each layout for ascending `z` with effective size `n`."""
    risks = np.zeros(len(bin_counts))
    for k in range(len(bin_counts)):
        edges, p = _compute_histogram(
            z, cumulative_weights, lower, upper, origins[k], widths[k], bin_counts[k]
        )
        for j in range(len(p)):
            h = edges[j + 1] - edges[j]
            risks[k] += p[j] * (2 - (n + 1) * p[j]) / ((n - 1) * h)
    return risks


@jit_compile
def _compute_histogram(
    z: Floats,
    cumulative_weights: Floats,
    lower: float,
    upper: float,
    origin: float,
    width: float,
    bin_count: int,
) -> tuple[Floats, Floats]:
    """Return the edges and the bin proportions of one layout, for ascending `z`.

    Values within half a bin of the equal bins widen the end bin. If there are values further out,
    that side gets one overflow bin.
    """
    start, end, tolerance = origin, origin + bin_count * width, _EDGE_TOLERANCE * width
    lower_overflow = int(z[0] < start - 0.5 * width)
    upper_overflow = int(z[-1] > end + 0.5 * width)
    total_bin_count = lower_overflow + bin_count + upper_overflow
    edges, proportions = np.empty(total_bin_count + 1), np.empty(total_bin_count)
    for j in range(bin_count):
        edges[lower_overflow + j] = origin + j * width - tolerance
    edges[lower_overflow + bin_count] = end + tolerance
    edges[0] = max(min(start, z[0]) - _EDGE_TOLERANCE * max(start - z[0], width), lower)
    edges[-1] = min(max(end, z[-1]) + _EDGE_TOLERANCE * max(z[-1] - end, width), upper)
    row = 0
    for j in range(len(proportions)):
        stop = _find_first_row(z, edges[j + 1], row) if j + 1 < len(proportions) else len(z)
        proportions[j] = (
            (cumulative_weights[stop] - cumulative_weights[row]) / cumulative_weights[-1]
            if len(cumulative_weights)
            else (stop - row) / len(z)
        )
        row = stop
    return edges, proportions


@jit_compile
def _find_first_row(z: Floats, edge: float, row: int) -> int:
    """Find the first row of `z` at or above `edge`, by exponential search from a nearby `row`."""
    stride = 1
    while row + stride <= len(z) and z[row + stride - 1] < edge:
        row, stride = row + stride, 2 * stride
    while stride > 1:
        stride //= 2
        row += stride * (row + stride <= len(z) and z[row + stride - 1] < edge)
    return row
