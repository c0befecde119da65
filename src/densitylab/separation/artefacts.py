"""Two checks that a valley is not a smoothing artefact.

Smoothing lowers a thin, curved ridge most where the cells are elongated across it, and so breaks a
ring or a crescent into arcs. The valleys between those arcs pass the significance test.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from densitylab.numerics.compile import jit_compile
from densitylab.separation.spline_surface import PADDING, SplineSurface
from densitylab.separation.watershed import Peaks, get_neighbour_offsets
from densitylab.utils.typing import Floats, Ints

# Divided by the number of points, this is the relative excess of risk attributed to sampling noise.
_RISK_TOLERANCE = 10
# In points per cell. Two points can reach this density, so a lower ridge is noise.
_MIN_RIDGE_DENSITY = 0.25


def is_oversmoothed(peaks: Peaks, square_surfaces: Sequence[SplineSurface]) -> bool:
    """Test whether the elongated cells of `peaks.surface` fit clearly worse than square cells.

    One poorly fitted mode region is accepted, because resolving a small group can require cells
    that fit a large group poorly. That exception does not apply to cells that are narrower than
    those of the best of `square_surfaces`.
    """
    surface = peaks.surface
    cell_height, cell_width = surface.cell_shape
    if cell_height == cell_width or not square_surfaces:
        return False
    best_square = min(square_surfaces, key=lambda square: square.risks.sum())
    risk, min_square_risk = surface.risks.sum(), best_square.risks.sum()
    if risk <= min_square_risk:
        return False
    is_narrower = cell_height < best_square.cell_shape[0]
    if is_narrower and _has_excess_risk(risk, min_square_risk, surface.histogram.point_count):
        return True

    def sum_by_region(values: Floats, regions: Ints) -> np.ndarray:
        return np.bincount(regions.ravel() + 1, values.ravel(), len(peaks) + 1)[1:]

    min_risks = region_risks = sum_by_region(surface.risks, peaks.mode_regions)
    for square in square_surfaces:
        if square.cell_shape[0] <= cell_width:
            regions = peaks.mode_regions[np.ix_(*_map_cell_indices(square, surface))]
            min_risks = np.minimum(min_risks, sum_by_region(square.risks, regions))
    point_counts = sum_by_region(surface.counts, peaks.mode_regions)
    return bool(_has_excess_risk(region_risks, min_risks, point_counts).sum() > 1)


def has_connecting_ridge(peaks: Peaks, finer_surface: SplineSurface) -> bool:
    """Test whether a ridge of `finer_surface` connects two of `peaks`.

    The ridge must stay above the mean of the densities at the lower peak and at its saddle.
    """
    surface = peaks.surface
    mid_densities = (surface.densities.ravel()[peaks.cell_indices] + peaks.saddle_densities) / 2
    in_core = surface.densities >= mid_densities[peaks.mode_regions]
    core_regions = np.where(in_core, peaks.mode_regions, -1)
    levels = mid_densities * math.prod(finer_surface.cell_shape) / math.prod(surface.cell_shape)
    levels[levels < _MIN_RIDGE_DENSITY] = math.inf
    row_indices, column_indices = _map_cell_indices(finer_surface, surface)
    return _has_path_above_level(
        finer_surface.densities, core_regions, row_indices, column_indices, levels
    )


def _has_excess_risk(risk: Any, min_risk: Any, point_count: Any) -> Any:
    """Test, elementwise, whether `risk` exceeds `min_risk` by more than sampling noise."""
    return (risk - min_risk) * point_count > _RISK_TOLERANCE * np.abs(min_risk)


def _map_cell_indices(source: SplineSurface, target: SplineSurface) -> list[Ints]:
    """Return the row of `target` at the center of each row of `source`, and likewise by column."""
    indices = []
    for axis in range(2):
        centers = np.arange(source.densities.shape[axis]) + 0.5 - PADDING
        coordinates = centers * source.cell_shape[axis] / target.cell_shape[axis] + PADDING
        indices.append(coordinates.astype(int).clip(0, target.densities.shape[axis] - 1))
    return indices


@jit_compile
def _has_path_above_level(
    density_grid: Floats,
    core_regions: Ints,
    row_indices: Ints,
    column_indices: Ints,
    levels: Floats,
) -> bool:
    """Test whether, for some peak k, a path above `levels[k]` leads to a higher peak.

    Peak k is located at the highest cell of `density_grid` that `row_indices` and `column_indices`
    map to a cell where `core_regions` equals k.
    """
    densities, peak_cells = density_grid.ravel(), np.zeros(len(levels), np.int64)
    for i in range(len(row_indices)):
        for j in range(len(column_indices)):
            k = core_regions[row_indices[i], column_indices[j]]
            if k >= 0 and density_grid[i, j] > densities[peak_cells[k]]:
                peak_cells[k] = i * len(column_indices) + j
    visited_by, stack = np.zeros(len(densities), np.int64), np.empty(len(densities), np.int64)
    for k in range(1, len(levels)):
        stack[0], visited_by[peak_cells[k]] = peak_cells[k], k
        stack_size = int(densities[peak_cells[k]] > levels[k])
        while stack_size:
            stack_size -= 1
            cell = stack[stack_size]
            for offset in get_neighbour_offsets(len(column_indices)):
                if visited_by[cell + offset] != k and densities[cell + offset] > levels[k]:
                    stack[stack_size], visited_by[cell + offset] = cell + offset, k
                    stack_size += 1
        for higher_peak in range(k):
            if visited_by[peak_cells[higher_peak]] == k:
                return True
    return False
