"""Input features from the sample: one row of dimensionless numbers for each bin.

These are the columns, each shifted and scaled to be of order 1:

=====  ===============================================================================
0      The asinh of the bin's signed distance from the median, over the robust scale
1      The logit of the empirical cdf at the bin
2      The bin's signed distance from the mean, in standard deviations
3, 7   The difference and the sum of the log distances to the minimum and the maximum
4      The bin's index
5      The log of the bin's width
6      The log of the sample size
8, 9   The log of the bin's count, and the square root of its mass
10     1 for an outer bin, and otherwise 0
11     1 if the bin's half of the grid ends at a bound, and otherwise 0
12-15  The log density of the histogram, smoothed at four scales
=====  ===============================================================================
"""

import math
from typing import NamedTuple

import numpy as np

from densitylab.core.sample import Sample
from densitylab.network.grid import (
    BIN_COUNT,
    INNER_BIN_COUNT,
    OUTER_BIN_COUNT,
    compute_bin_masses,
    make_bin_edges,
)
from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.numerics.order_statistics import compute_quantiles
from densitylab.numerics.special import log
from densitylab.utils.typing import Floats

# The largest sample size in training. The network sees a larger sample as an unusually regular
# sample of this size.
MAX_TRAINING_SIZE = 50_000
FEATURE_COUNT = 16
# This many leading columns change sign when the sample is mirrored, and the others do not.
ODD_FEATURE_COUNT = 5
# The network's output layer reads these columns directly.
LOG_WIDTH_COLUMN, LOG_N_COLUMN = 5, 6
_QUARTILES = np.array([0.25, 0.5, 0.75])
_SMOOTHING_LEVEL_COUNT = 5


class BinnedFeatures(NamedTuple):
    """A sample's histogram on the network's grid, with the features of each bin."""

    edges: Floats
    masses: Floats
    n: float  # The effective sample size, capped at MAX_TRAINING_SIZE.
    robust_scale: float  # The lesser of IQR / 1.349 and the standard deviation.
    features: np.ndarray  # float32, of shape (BIN_COUNT, FEATURE_COUNT).


def extract_features(sample: Sample) -> BinnedFeatures:
    """Bin `sample` on the network's grid, and compute the features of each bin."""
    lower_quartile, median, upper_quartile = compute_quantiles(sample.z, sample.w, _QUARTILES)
    iqr = upper_quartile - lower_quartile
    robust_scale = min(iqr / 1.349, 1.0) if iqr > 1e-100 else 1.0
    n = min(sample.n, float(MAX_TRAINING_SIZE))
    edges = make_bin_edges(sample.z, sample.w, n, median, robust_scale, sample.lower, sample.upper)
    masses = compute_bin_masses(sample.z, sample.w, edges)
    boundaries = detect_boundaries(edges, sample)
    features = _compute_features(edges, masses, n, median, robust_scale, sample.mean, *boundaries)
    return BinnedFeatures(edges, masses, n, robust_scale, features)


def detect_boundaries(edges: Floats, sample: Sample) -> tuple[bool, bool]:
    """Return whether `edges` extend to the sample's lower bound, and to its upper bound."""
    return (
        bool(edges[0] - sample.lower <= 0.01 * (edges[1] - edges[0])),
        bool(sample.upper - edges[-1] <= 0.01 * (edges[-1] - edges[-2])),
    )


@jit_inline
def compute_log_ratio(numerator: float, denominator: float) -> float:
    """Compute the log of `numerator` / `denominator`, with the ratio clipped to [1e-13, 1e13]."""
    return log(min(max(numerator / denominator, 1e-13), 1e13))


@jit_compile
def _compute_features(
    edges: Floats,
    masses: Floats,
    n: float,
    median: float,
    robust_scale: float,
    mean: float,
    has_lower_boundary: bool,
    has_upper_boundary: bool,
) -> np.ndarray:
    """Compute the columns that the module's docstring lists."""
    features = np.empty((BIN_COUNT, FEATURE_COUNT), np.float32)
    cumulative_mass, widths = 0.0, np.empty(BIN_COUNT)
    for j in range(BIN_COUNT):
        center, widths[j] = 0.5 * (edges[j] + edges[j + 1]), edges[j + 1] - edges[j]
        rank = n * (cumulative_mass + 0.5 * masses[j])
        cumulative_mass += masses[j]
        log_to_min = compute_log_ratio(abs(center - edges[OUTER_BIN_COUNT]), robust_scale)
        log_to_max = compute_log_ratio(abs(center - edges[-1 - OUTER_BIN_COUNT]), robust_scale)
        deviation = (center - median) / robust_scale
        abs_asinh = compute_log_ratio(abs(deviation) + math.sqrt(1 + deviation**2), 1)
        features[j, 0] = math.copysign(0.5 * abs_asinh, deviation)
        features[j, 1] = 0.25 * compute_log_ratio(rank + 0.5, max(n - rank, 0.0) + 0.5)
        features[j, 2] = 0.4 * min(max(center - mean, -8.0), 8.0)
        features[j, 3] = 0.25 * (log_to_min - log_to_max)
        features[j, 4] = (2 * j + 1) / BIN_COUNT - 1
        log_width = compute_log_ratio(widths[j] * INNER_BIN_COUNT, 4 * robust_scale)
        features[j, LOG_WIDTH_COLUMN] = 0.5 * log_width
        features[j, LOG_N_COLUMN] = 0.5 * math.log(n) - 2.7
        features[j, 7] = 0.25 * (log_to_min + log_to_max)
        features[j, 8] = 0.5 * log(1 + n * masses[j])
        features[j, 9] = min(math.sqrt(INNER_BIN_COUNT * masses[j]), 6.0) - 0.7
        features[j, 10] = j < OUTER_BIN_COUNT or j >= BIN_COUNT - OUTER_BIN_COUNT
        features[j, 11] = has_lower_boundary if j < BIN_COUNT // 2 else has_upper_boundary
    # The log densities are ratios of masses and widths that pass through the same filters, whose
    # span doubles at each level.
    smoothed_masses = masses[OUTER_BIN_COUNT:-OUTER_BIN_COUNT]
    smoothed_widths = widths[OUTER_BIN_COUNT:-OUTER_BIN_COUNT]
    for level in range(_SMOOTHING_LEVEL_COUNT):
        smoothed_masses = smooth_bins(smoothed_masses, 1 << level)
        smoothed_widths = smooth_bins(smoothed_widths, 1 << level)
        for j in range(BIN_COUNT if level > 0 else 0):
            inner_index = min(max(j - OUTER_BIN_COUNT, 0), INNER_BIN_COUNT - 1)
            mass = (smoothed_masses[inner_index] + 0.5 ** (level + 2) / n) * 4 * robust_scale
            features[j, 11 + level] = 0.5 * compute_log_ratio(mass, smoothed_widths[inner_index])
    return features


@jit_compile
def smooth_bins(values: Floats, dilation: int) -> Floats:
    """Convolve zero-padded `values` with the filter (1/4, 1/2, 1/4), its taps `dilation` apart."""
    smoothed = np.empty(len(values))
    for j in range(len(values)):
        left = values[j - dilation] if j >= dilation else 0.0
        right = values[j + dilation] if j + dilation < len(values) else 0.0
        smoothed[j] = 0.5 * values[j] + 0.25 * (left + right)
    return smoothed
