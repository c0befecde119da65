"""The median spacing of sorted values, and the corrections for rounding that are based on it.

Mixture fitting needs them, because its likelihood would treat the ties in rounded data as
components. Unlike `rounding.detect_rounding_step`, the spacing is positive for unrounded data too.
"""

import numpy as np

from densitylab.numerics.order_statistics import compute_median_gap
from densitylab.utils.typing import Floats

# A gap below this fraction of the interquartile range may be a floating-point error.
_GAP_TOLERANCE = 1e-9


def compute_median_spacing(z: Floats) -> float:
    """Compute the median gap between distinct values of ascending `z`: the step, if rounded.

    Arithmetic on rounded data leaves values that should be equal a few floating-point errors
    apart. Such gaps are ignored if many exact ties show that they are not real differences.
    """
    spacing = compute_median_gap(z)
    tolerance = _GAP_TOLERANCE * (z[3 * len(z) // 4] - z[len(z) // 4])
    if spacing < tolerance and 4 * np.count_nonzero(z[1:] == z[:-1]) > len(z):
        return compute_median_gap(z[np.append(True, z[1:] - z[:-1] > tolerance / 2)])
    return spacing


def apply_sheppard_correction(z: Floats, mixture: Floats, step: float) -> Floats:
    """Subtract the rounding variance `step`² / 12 from each component, if ascending `z` has ties.

    The rows of `mixture` are the weights, means and sds. No variance is more than halved.
    """
    if not (z[1:] == z[:-1]).any():
        return mixture
    weights, means, sds = mixture
    return np.array([weights, means, np.sqrt(sds**2 - np.minimum(step**2 / 12, 0.5 * sds**2))])


def move_edges_off_ties(z: Floats, edges: Floats, step: float) -> Floats:
    """Move each of `edges` out of the rounding interval of any tied value of ascending `z`.

    That interval extends halfway to the adjacent value on each side, or less across a wide gap.
    """
    indices = np.clip(z.searchsorted(edges), 1, len(z) - 1)
    nearest = np.where(edges - z[indices - 1] < z[indices] - edges, z[indices - 1], z[indices])
    run_start = z.searchsorted(nearest - 1e-6 * step)
    run_stop = z.searchsorted(nearest + 1e-6 * step, "right")
    preceding = np.where(run_start > 0, z[run_start - 1], -np.inf)
    following = np.where(run_stop < len(z), z[run_stop % len(z)], np.inf)
    lower = np.maximum(0.5 * (preceding + nearest), nearest - 0.75 * (following - nearest))
    upper = np.minimum(0.5 * (nearest + following), nearest + 0.75 * (nearest - preceding))
    # The intervals of the smallest and the largest value are symmetric.
    lower = np.where(run_start > 0, lower, 2 * nearest - upper)
    upper = np.where(run_stop < len(z), upper, 2 * nearest - lower)
    is_inside = (run_stop - run_start > 1) & (lower < edges) & (edges < upper)
    return np.where(is_inside, np.where(edges < nearest, lower, upper), edges)
