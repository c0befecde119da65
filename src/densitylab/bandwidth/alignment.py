"""Alignment of a grid of equal bins with the bounds of a sample."""

import math

from densitylab.core.sample import Sample


def align_bins(sample: Sample, width: float, default_edge: float) -> tuple[float, float]:
    """Return one bin edge and the bin width of a grid aligned with the bounds of `sample`.

    A bound becomes an edge if it is less than `width` from the data. If both bounds are, the width
    is reduced until an integer number of bins fits between them. If neither is, the edge is
    `default_edge`. All values are in standard units.
    """
    is_near_lower = sample.z[0] - sample.lower < width
    is_near_upper = sample.upper - sample.z[-1] < width
    if is_near_lower and is_near_upper:
        span = sample.upper - sample.lower
        return sample.lower, span / math.ceil(span / width)
    if is_near_lower:
        return sample.lower, width
    if is_near_upper:
        return sample.upper, width
    return default_edge, width
