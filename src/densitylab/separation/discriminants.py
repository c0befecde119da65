"""Discriminant lines through the valley between two peaks, in the cell coordinates of a surface.

A probe is a line segment from one peak's side of the valley to the other's. The line is fitted to
the minima of the surface along the probes.
"""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from densitylab.numerics.compile import jit_compile
from densitylab.separation.spline_surface import evaluate_surface
from densitylab.separation.watershed import Peaks
from densitylab.utils.typing import Floats, Ints

# The lateral offsets of each probe's two ends from the peaks, in standard deviations of their mode
# regions: the segment that joins the peaks, its parallels, and copies tilted about either peak.
_LATERAL_OFFSETS = [distance * sign for distance in (0.5, 1.0, 1.5) for sign in (-1, 1)]
_PROBE_OFFSETS = np.array(
    [(0.0, 0.0)]
    + [(offset, offset) for offset in _LATERAL_OFFSETS]
    + [(0, offset) for offset in _LATERAL_OFFSETS]
    + [(offset, 0) for offset in _LATERAL_OFFSETS]
)
# A ridge penalty on the slope. It determines the slope if few probes cross a valley.
_SLOPE_PENALTY = 0.1


class Discriminant(NamedTuple):
    """The line between two peaks, and the data that it was fitted to.

    Attributes
    ----------
    line
        The coefficients (a, b, c), where a u + b v + c is positive on the side of the first peak.
    probes
        The two endpoints of each probe.
    valley_points
        The minimum along each probe that crosses a valley.
    """

    line: Floats
    probes: Floats
    valley_points: Floats


def fit_discriminants(peaks: Peaks) -> dict[tuple[int, int], Discriminant]:
    """Fit a discriminant for each pair of peak indices (a, b) with a < b."""
    coordinates, covariances = peaks.coordinates, _estimate_covariances(peaks)
    return {
        (a, b): _fit_discriminant(
            peaks, a, b, coordinates[a], coordinates[b], (covariances[a] + covariances[b]) / 2
        )
        for a, b in combinations(range(len(peaks)), 2)
    }


def _estimate_covariances(peaks: Peaks) -> list[Floats]:
    """Estimate each mode region's covariance as twice that of its squared density.

    Squaring the density makes the estimate robust to outliers.
    """
    regions = (np.nonzero(peaks.mode_regions == peak) for peak in range(len(peaks)))
    return [
        2 * np.cov(cells, aweights=peaks.surface.densities[cells] ** 2, ddof=0) for cells in regions
    ]


def _fit_discriminant(
    peaks: Peaks, a: int, b: int, start: Floats, end: Floats, covariance: Floats
) -> Discriminant:
    """Fit the line between peak `a`, located at `start`, and peak `b`, located at `end`.

    The position of each valley point along the joining segment is regressed on its lateral offset
    from it. Only the position is subject to error, and the resulting line may have any direction in
    the plane. The lateral direction is perpendicular to the segment after whitening by
    `covariance`.
    """
    axial = end - start
    conjugate = covariance[::-1, ::-1] * [[1, -1], [-1, 1]] @ axial
    lateral = np.array([-conjugate[1], conjugate[0]])
    lateral /= math.sqrt(lateral @ np.linalg.solve(covariance, lateral) + 1e-300)
    probes = np.stack(
        [start + _PROBE_OFFSETS[:, :1] * lateral, end + _PROBE_OFFSETS[:, 1:] * lateral], axis=1
    )
    positions, depths = _find_probe_minima(peaks.surface.coefficients, peaks.basins, a, b, probes)
    offsets = _PROBE_OFFSETS[:, 0] + positions * (_PROBE_OFFSETS[:, 1] - _PROBE_OFFSETS[:, 0])
    weights = np.sqrt(depths) + 1e-100
    weights /= weights.sum()
    mean_offset, mean_position = weights @ offsets, weights @ positions
    centered_offsets = offsets - mean_offset
    slope = (
        weights @ (centered_offsets * positions) / (weights @ centered_offsets**2 + _SLOPE_PENALTY)
    )
    # The line is positive where position < mean_position + slope * (offset - mean_offset).
    normal = np.linalg.solve(np.array([axial, lateral]), [-1.0, slope])
    line = np.append(normal, mean_position - slope * mean_offset - normal @ start)
    minima = start + np.outer(positions, axial) + np.outer(offsets, lateral)
    return Discriminant(line / math.hypot(*normal), probes, minima[depths > 0])


@jit_compile
def _find_probe_minima(
    coefficients: Floats, basins: Ints, a: int, b: int, probes: Floats
) -> tuple[Floats, Floats]:
    """Return the position, from 0 to 1, and the depth of the deepest valley along each probe.

    The density is taken as zero outside basins `a` and `b`, so that a third peak between them does
    not create two valleys. The position of a flat minimum is its midpoint.
    """
    positions, depths = np.full(len(probes), 0.5), np.zeros(len(probes))
    for i in range(len(probes)):
        start_u, start_v = probes[i, 0, 0], probes[i, 0, 1]
        du, dv = probes[i, 1, 0] - start_u, probes[i, 1, 1] - start_v
        step_count = int(3 * math.hypot(du, dv)) + 16
        densities, suffix_max = np.zeros(step_count + 1), np.zeros(step_count + 2)
        for k in range(step_count, -1, -1):
            u, v = start_u + du * k / step_count, start_v + dv * k / step_count
            density = evaluate_surface(coefficients, u, v)
            if density > 0 and basins[int(u), int(v)] in (a, b):
                densities[k] = density
            suffix_max[k] = max(suffix_max[k + 1], densities[k])
        prefix_max, first_min_index = 0.0, 0
        for k in range(step_count + 1):
            prefix_max = max(prefix_max, densities[k])
            depth = min(prefix_max, suffix_max[k]) - densities[k]
            if depth > depths[i]:
                first_min_index, depths[i] = k, depth
            if depth == depths[i] > 0:
                positions[i] = (first_min_index + k) / (2 * step_count)
    return positions, depths
