"""Candidate layouts of equal bins for a histogram."""

import math
from typing import NamedTuple

import numpy as np

from densitylab.core.sample import Sample
from densitylab.numerics.order_statistics import compute_quantiles
from densitylab.preprocessing.rounding import Lattice
from densitylab.utils.typing import Floats, Ints

MAX_BINS = 100_000
# The default of `max_bins` is at least this, unless the sample is small.
_BASE_MAX_BINS = 100
# Every bin count up to this one is a candidate. Beyond it the candidates grow geometrically,
# because the risk estimate cannot distinguish consecutive counts.
_MAX_CONSECUTIVE_COUNT = 200
_GROWTH_FACTOR = 1.02
_CANDIDATE_COUNTS = np.unique(
    [
        *range(1, _MAX_CONSECUTIVE_COUNT),
        *(_MAX_CONSECUTIVE_COUNT * _GROWTH_FACTOR ** np.arange(320)).astype(np.int64),
    ]
)
# A value is an outlier if it is beyond the central 90% interval by this many times its width.
_OUTLIER_DISTANCE = 10.0
_CENTRAL_PROBABILITIES = np.array([0.05, 0.95])
_RELATIVE_TOLERANCE = 1e-9


class BinLayouts(NamedTuple):
    """Layout k has `bin_counts[k]` bins of `widths[k]` from `origins[k]`, in standard units.

    The bounds of the sample may truncate the first and the last bin.
    """

    origins: Floats
    widths: Floats
    bin_counts: Ints


def make_fixed_layout(sample: Sample, bin_count: int) -> BinLayouts:
    """Make one layout of `bin_count` bins over all of `sample`, ignoring any rounding."""
    lower, upper = _extend_to_bounds(sample, sample.z[0], sample.z[-1])
    return _make_continuous_layouts(lower, upper, np.array([bin_count]))


def make_candidate_layouts(sample: Sample, lattice: Lattice, max_bins: int | None) -> BinLayouts:
    """Make layouts of 1 to `max_bins` bins, aligned with `lattice`, over all but the outliers.

    If `max_bins` is None, it is max(100, √n), times up to 10 for long tails, and at most 2n.
    """
    z = sample.z
    lower_quantile, upper_quantile = compute_quantiles(z, sample.w, _CENTRAL_PROBABILITIES).tolist()
    central_width = upper_quantile - lower_quantile
    first, last = float(z[0]), float(z[-1])
    margin = _OUTLIER_DISTANCE * central_width
    if central_width > 0 and last - first > margin:
        start, stop = z.searchsorted([lower_quantile - margin, upper_quantile + margin])
        inliers = z[start:stop]
        if len(inliers) and (
            inliers[-1] - inliers[0] > max(_RELATIVE_TOLERANCE * abs(inliers[0]), 1e-100)
        ):
            first, last = float(inliers[0]), float(inliers[-1])
    if max_bins is None:
        tail_factor = 1.0
        if central_width > 0:
            tail_factor = min(max((last - first) / (3 * central_width), 1.0), _OUTLIER_DISTANCE)
        max_bins = int(min(max(_BASE_MAX_BINS, math.sqrt(sample.n)) * tail_factor, 2 * sample.n))
    bin_counts = _CANDIDATE_COUNTS[: _CANDIDATE_COUNTS.searchsorted(max_bins, side="right")]
    lower, upper = _extend_to_bounds(sample, first, last)
    if lattice.step > _RELATIVE_TOLERANCE * (upper - lower):
        return _make_lattice_layouts(lower, upper, lattice, bin_counts)
    return _make_continuous_layouts(lower, upper, bin_counts)


def _extend_to_bounds(sample: Sample, first: float, last: float) -> tuple[float, float]:
    """Extend the interval from `first` to `last` to each bound that is within its length of it."""
    length = last - first
    return (
        sample.lower if first - sample.lower <= length else first,
        sample.upper if sample.upper - last <= length else last,
    )


def _make_continuous_layouts(lower: float, upper: float, bin_counts: Ints) -> BinLayouts:
    """Divide the interval from `lower` to `upper` into each of `bin_counts` equal bins."""
    return BinLayouts(np.full(len(bin_counts), lower), (upper - lower) / bin_counts, bin_counts)


def _make_lattice_layouts(
    lower: float, upper: float, lattice: Lattice, bin_counts: Ints
) -> BinLayouts:
    """Make bins an integer number of steps wide, with edges midway between points of `lattice`."""
    step, origin = lattice
    # A lattice point is covered only if it is within a quarter step of the interval, so a bound
    # that barely overlaps a rounding interval does not add it.
    first_index = np.ceil((lower - origin) / step - 0.25)
    last_index = np.floor((upper - origin) / step + 0.25)
    point_count = max(last_index - first_index + 1, 1)
    steps_per_bin = np.unique(np.ceil(point_count / bin_counts))[::-1]
    bin_counts = np.ceil(point_count / steps_per_bin).astype(np.int64)
    # The surplus steps are divided between the two ends.
    padding = (bin_counts * steps_per_bin - point_count) // 2
    origins = origin + (first_index - padding - 0.5) * step
    return BinLayouts(origins, steps_per_bin * step, bin_counts)
