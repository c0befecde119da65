"""Order statistics of sorted, weighted values."""

import numpy as np

from densitylab.numerics.compile import jit_compile
from densitylab.utils.typing import Floats

_MAX_GAP_COUNT = 1000


@jit_compile
def compute_quantiles(z: Floats, w: Floats, probabilities: Floats) -> Floats:
    """Compute the quantiles of the ascending `z` at ascending `probabilities`.

    The weights `w` must sum to 1. Equal weights give NumPy's default, linear interpolation.
    """
    quantiles, total_weight = np.empty(len(probabilities)), 1.0 - 0.5 * (w[0] + w[-1])
    i, cumulative_weight = 0, 0.0
    for k in range(len(probabilities)):
        target_weight = probabilities[k] * total_weight
        while i + 2 < len(z) and cumulative_weight + 0.5 * (w[i] + w[i + 1]) < target_weight:
            cumulative_weight += 0.5 * (w[i] + w[i + 1])
            i += 1
        fraction = min((target_weight - cumulative_weight) / (0.5 * (w[i] + w[i + 1])), 1.0)
        quantiles[k] = z[i] + fraction * (z[i + 1] - z[i])
    return quantiles


def compute_median_gap(z: Floats) -> float:
    """Compute the median distance between consecutive distinct values of the ascending `z`.

    For rounded data, this is the rounding step. A large sample's gaps are subsampled.
    """
    gaps = _subsample_gaps(z)
    median_index = (len(gaps) - 1) // 2
    return max(float(np.partition(gaps, median_index)[median_index]), 1e-100)


@jit_compile(exact=True)
def _subsample_gaps(z: Floats) -> Floats:
    """Select at most `_MAX_GAP_COUNT` gaps between distinct values of `z`, at a regular stride."""
    total_count = 0
    for i in range(1, len(z)):
        total_count += z[i] - z[i - 1] > 1e-14 * abs(z[i])
    gaps, count, skip_count = np.empty(_MAX_GAP_COUNT), 0, 0
    for i in range(1, len(z)):
        if z[i] - z[i - 1] > 1e-14 * abs(z[i]):
            if skip_count == 0:
                gaps[count] = z[i] - z[i - 1]
                count, skip_count = count + 1, total_count // _MAX_GAP_COUNT + 1
            skip_count -= 1
    return gaps[:count]
