"""Merging of the bins next to a bound, which are much narrower than the data can resolve."""

import numpy as np

from densitylab.utils.typing import Floats

# Limits on the merged bin: its mass, and its expected number of observations.
_MAX_MERGED_MASS = 0.05
_MAX_MERGED_COUNT = 200
# Limits on the L1 change that merging causes: as a fraction of the merged bin's mass, and in
# standard errors of that mass.
_MAX_CHANGE_FRACTION = 0.25
_MAX_CHANGE_STANDARD_ERRORS = 0.7


def merge_boundary_bins(
    edges: Floats, masses: Floats, n: float, has_lower_boundary: bool, has_upper_boundary: bool
) -> tuple[Floats, Floats]:
    """Merge the bins at each boundary, and return the new `edges` and `masses`.

    Bins are merged only if that changes the histogram little, so a pole or a zero at the boundary
    is preserved. `n` is the effective sample size.
    """
    if has_lower_boundary:
        edges, masses = _merge_leading_bins(edges, masses, n)
    if has_upper_boundary:
        edges, masses = _merge_leading_bins(-edges[::-1], masses[::-1], n)
        edges, masses = -edges[::-1], masses[::-1].copy()
    return edges, masses


def _merge_leading_bins(edges: Floats, masses: Floats, n: float) -> tuple[Floats, Floats]:
    """Merge the longest run of leading bins that is within the limits on mass and L1 change."""
    cumulative_masses, widths = np.cumsum(masses), np.diff(edges)
    max_mass = min(_MAX_MERGED_MASS, _MAX_MERGED_COUNT / n)
    for last in range(int(np.searchsorted(cumulative_masses, max_mass)) - 1, 0, -1):
        mass, width = cumulative_masses[last], edges[last + 1] - edges[0]
        scaled_change = np.abs(width * masses[: last + 1] - mass * widths[: last + 1]).sum()
        standard_error = (mass / n) ** 0.5
        max_change = min(_MAX_CHANGE_FRACTION * mass, _MAX_CHANGE_STANDARD_ERRORS * standard_error)
        if scaled_change < width * max_change:
            return np.append(edges[0], edges[last + 1 :]), np.append(mass, masses[last + 1 :])
    return edges, masses
