"""The statistically significant peaks of a surface, and the basin of each.

Cells are visited in order of decreasing density. Where the regions of two peaks meet at a saddle,
the lower peak is merged into the higher unless it is significantly higher than the saddle
(persistence-based clustering).
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.separation.spline_surface import SplineSurface
from densitylab.utils.typing import Floats, Ints

# These two were calibrated on pilot samples from uniform densities, which split most often.
_MIN_DEVIANCE = 5.5
_MULTIPLICITY_PENALTY = 3.5
# This exceeds the oscillation of 15% that binning can leave on a ridge.
_MIN_RELATIVE_DEPTH = 0.2


class PeakThresholds(NamedTuple):
    """The conditions for a peak to be significant. The compiled functions index them by position.

    Attributes
    ----------
    min_size
        The minimum number of points above the saddle.
    min_deviance
        The minimum deviance between the densities at the peak and at the saddle, before the
        multiplicity correction.
    multiplicity_penalty
        The factor on the log of the number of locations where such a peak could have occurred.
    min_relative_depth
        The minimum drop from the peak to the saddle, as a proportion of the peak's density.
    """

    min_size: int
    min_deviance: float = _MIN_DEVIANCE
    multiplicity_penalty: float = _MULTIPLICITY_PENALTY
    min_relative_depth: float = _MIN_RELATIVE_DEPTH

    def apply_strictness(self, strictness: float) -> Self:
        """Return a copy whose deviance threshold is multiplied by `strictness`."""
        return self._replace(
            min_deviance=strictness * self.min_deviance,
            multiplicity_penalty=strictness * self.multiplicity_penalty,
        )


@dataclass
class Peaks:
    """The significant peaks of `surface`, in order of decreasing density.

    Attributes
    ----------
    cell_indices
        The flat index of each peak's cell.
    saddle_densities
        The density at each peak's highest saddle to another peak.
    root_indices
        For each cell, the flat index of the maximum that it belongs to, significant or not, or -1
        where the surface is zero.
    """

    surface: SplineSurface
    cell_indices: Ints
    saddle_densities: Floats
    root_indices: Ints

    def __len__(self) -> int:
        return len(self.cell_indices)

    @property
    def coordinates(self) -> Floats:
        """The center of each peak's cell, in cell coordinates."""
        indices = np.unravel_index(self.cell_indices, self.surface.densities.shape)
        return np.array(indices, np.float64).T + 0.5

    @cached_property
    def mode_regions(self) -> Ints:
        """For each cell, the index of the significant peak that it belongs to, or -1."""
        peak_indices = np.full(len(self.root_indices) + 1, -1)
        peak_indices[self.cell_indices] = np.arange(len(self))
        return peak_indices[self.root_indices].reshape(self.surface.densities.shape)

    @cached_property
    def basins(self) -> Ints:
        """`mode_regions`, with each -1 replaced by the index of the nearest region."""
        from scipy.ndimage import distance_transform_edt  # Deferred, since the import is slow.

        nearest_cells = distance_transform_edt(
            self.mode_regions < 0, return_distances=False, return_indices=True
        )
        return self.mode_regions[tuple(nearest_cells)]


def find_peaks(surface: SplineSurface, thresholds: PeakThresholds) -> Peaks:
    """Find the peaks of `surface` that meet `thresholds`."""
    densities = surface.densities.ravel()
    nonzero_cells = np.flatnonzero(densities)
    sorted_cells = nonzero_cells[np.argsort(-densities[nonzero_cells])]
    root_indices, is_significant, saddle_densities = _compute_watershed(
        surface.densities,
        surface.counts,
        surface.taps,
        sorted_cells,
        np.array(thresholds, np.float64),
    )
    cell_indices = sorted_cells[is_significant[sorted_cells]]
    return Peaks(surface, cell_indices, saddle_densities[cell_indices], root_indices)


@jit_inline
def get_neighbour_offsets(column_count: int) -> tuple[int, ...]:
    """Return the flat index offsets of a cell's eight neighbours."""
    n = column_count
    return (-1, 1, -n, n, -n - 1, -n + 1, n - 1, n + 1)


@jit_inline
def _find_root(parents: Ints, cell: int) -> int:
    """Find the root of `cell` in the union-find forest `parents`, with path halving."""
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]
        cell = parents[cell]
    return cell


@jit_inline
def _count_cells_above(level: float, densities: Floats, sorted_cells: Ints) -> int:
    """Count the cells whose density exceeds `level`, by binary search."""
    low, high = 0, len(sorted_cells)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if densities[sorted_cells[middle]] > level else (low, middle)
    return low


@jit_compile
def _is_significant_peak(
    peak_cell: int,
    saddle_density: float,
    density_grid: Floats,
    counts: Floats,
    taps: Floats,
    sorted_cells: Ints,
    thresholds: Floats,
) -> bool:
    """Test a peak against its saddle, by the deviance for equal means of two Poisson counts."""
    densities = density_grid.ravel()
    min_deviance, multiplicity_penalty = thresholds[1], thresholds[2]
    min_relative_depth = thresholds[3]
    peak_density, radius = densities[peak_cell], len(taps) // 2
    if saddle_density >= (1 - min_relative_depth) * peak_density:
        return False
    # A dispersion is the ratio of variance to mean: for a uniform density, and at this peak.
    uniform_dispersion = peak_dispersion = 0.0
    for i in range(len(taps)):
        row_start = peak_cell + (i - radius) * density_grid.shape[1] - radius
        for j in range(len(taps)):
            uniform_dispersion += (taps[i] * taps[j]) ** 2
            peak_dispersion += (taps[i] * taps[j]) ** 2 * counts[row_start + j] / peak_density
    mean = (peak_density + saddle_density) / 2
    peak_term = peak_density * math.log(peak_density / mean)
    saddle_term = saddle_density * math.log(max(saddle_density, 1e-300) / mean)
    deviance = 2 * (peak_term + saddle_term) / uniform_dispersion
    if deviance < min_deviance:
        return False
    similar_cell_count = _count_cells_above(peak_density / 2, densities, sorted_cells)
    similar_cell_count -= _count_cells_above(1.5 * peak_density, densities, sorted_cells)
    # A thin ridge has a higher dispersion, and a path along it cannot bypass a random gap.
    ridge_factor = max(peak_dispersion / uniform_dispersion, 1.0) ** 2
    log_multiplicity = math.log(1 + similar_cell_count * uniform_dispersion)
    return deviance >= min_deviance + multiplicity_penalty * ridge_factor * log_multiplicity


@jit_compile
def _compute_watershed(
    density_grid: Floats, count_grid: Floats, taps: Floats, sorted_cells: Ints, thresholds: Floats
) -> tuple[Ints, np.ndarray, Floats]:
    """Return each cell's root, whether it is a significant peak, and if so its saddle density.

    `sorted_cells` holds the flat indices of the nonzero cells, by decreasing density.
    """
    densities, counts, min_size = density_grid.ravel(), count_grid.ravel(), thresholds[0]
    parents, is_significant = np.full(len(densities), -1), np.zeros(len(densities), np.bool_)
    sizes, saddle_densities = np.zeros(len(densities)), np.zeros(len(densities))
    offsets = get_neighbour_offsets(density_grid.shape[1])
    for cell in sorted_cells:
        # Attach the cell to its highest visited neighbour. Without one, it is a new maximum.
        level, highest, max_density = densities[cell], cell, 0.0
        for offset in offsets:
            density = densities[cell + offset] if parents[cell + offset] >= 0 else 0.0
            highest, max_density = (
                (cell + offset, density) if density > max_density else (highest, max_density)
            )
        root = parents[cell] = cell if highest == cell else _find_root(parents, highest)
        sizes[root] += counts[cell]
        # If a neighbour has another root, the cell is a saddle: keep both peaks or merge them.
        for offset in offsets:
            if parents[cell + offset] < 0 or parents[cell + offset] == root:
                continue
            other_root = _find_root(parents, cell + offset)
            if other_root == root or (is_significant[root] and is_significant[other_root]):
                continue
            higher, lower = (
                (root, other_root)
                if densities[root] > densities[other_root]
                else (other_root, root)
            )
            if min(sizes[root], sizes[other_root]) >= min_size and (
                is_significant[lower]
                or _is_significant_peak(
                    lower, level, density_grid, counts, taps, sorted_cells, thresholds
                )
            ):
                for peak in (root, other_root):
                    is_significant[peak] = True
                    saddle_densities[peak] = max(saddle_densities[peak], level)
            else:
                root, merged_root = (lower, higher) if is_significant[lower] else (higher, lower)
                parents[merged_root] = root
                sizes[root] += sizes[merged_root]
    for cell in sorted_cells:
        parents[cell] = _find_root(parents, cell)
        # A region that touches no other is tested against a saddle density of 0.
        if parents[cell] == cell and not is_significant[cell] and sizes[cell] >= min_size:
            is_significant[cell] = _is_significant_peak(
                cell, 0.0, density_grid, counts, taps, sorted_cells, thresholds
            )
    return parents, is_significant, saddle_densities
