"""Finds gaps in the data that are too wide for one spline.

Across such a gap a cubic must fall by millions and rise again, and Newton's method fails to
converge. The two sides are fitted separately instead.
"""

import numpy as np

from densitylab.clustering.partition import Partition, make_interval_labels
from densitylab.core.sample import Sample
from densitylab.numerics.compile import jit_compile
from densitylab.utils.typing import Floats, Ints

_MIN_GAP_RATIO = 20.0


@jit_compile
def find_large_gaps(z: Floats) -> Ints:
    """Return the indices in ascending `z` that follow a large gap.

    A gap is large if it exceeds `_MIN_GAP_RATIO` times the range of the adjacent tenth of the
    sample on either side.
    """
    cuts, cut_count, window_size = np.empty(len(z), np.int64), 0, max(len(z) // 10, 9)
    for i in range(1, len(z)):
        max_range = (z[i] - z[i - 1]) / _MIN_GAP_RATIO
        left_range = z[i - 1] - z[i - 1 - window_size] if i > window_size else 0.0
        right_range = z[i + window_size] - z[i] if i + window_size < len(z) else 0.0
        if (
            1e-12 * abs(z[i - 1]) < left_range < max_range
            or 1e-12 * abs(z[i]) < right_range < max_range
        ):
            cuts[cut_count] = i
            cut_count += 1
    return cuts[:cut_count]


def cluster_by_gaps(sample: Sample) -> Partition:
    """Partition `sample` at its large gaps.

    The sd of a cluster with one distinct value is its smaller adjacent gap / `_MIN_GAP_RATIO`.
    """
    z, w, cuts = sample.z, sample.w, find_large_gaps(sample.z)
    labels = make_interval_labels(cuts, len(z))
    weights = np.bincount(labels, w).astype(np.float64)
    means = np.bincount(labels, w * z) / weights
    sds = np.sqrt(np.bincount(labels, w * (z - means[labels]) ** 2) / weights)
    gaps = np.concatenate([[np.inf], z[cuts] - z[cuts - 1], [np.inf]])
    fallback_sds = np.minimum(gaps[:-1], gaps[1:]) / _MIN_GAP_RATIO
    sds = np.where(sds > 1e-12 * np.abs(means), sds, fallback_sds)
    return Partition(labels, weights, means, sds)
