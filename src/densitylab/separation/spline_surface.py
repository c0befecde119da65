"""The surface S₂,₀: the sum of the bin counts, each times a quadratic B-spline on its bin.

The surface of a single histogram oscillates wherever a thin ridge crosses from one row of bins to
the next, and in a large sample those oscillations are statistically significant. This module
therefore averages the four surfaces whose bins are shifted by half a bin. By the two-scale relation
of the B-spline, the average is again a surface S₂,₀: on the half bins, called cells, with their
counts filtered by (1, 4, 6, 4, 1) / 16.
"""

import math
from functools import cached_property

import numpy as np

from densitylab.numerics.bspline import evaluate_bspline
from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.separation.histogram import Histogram
from densitylab.separation.transform import AffineTransform
from densitylab.utils.typing import Floats

PADDING = 4  # Empty cells on each side, so that the surface is zero along the edge of the grid.
_BSPLINE_AT_CELL_CENTERS = np.array([1, 6, 1]) / 8
# Filter taps along each axis, keyed by `average_shifts`: from counts to B-spline coefficients, and
# from counts to densities.
_COEFFICIENT_TAPS = {True: np.array([1, 4, 6, 4, 1]) / 16, False: np.ones(1)}
_DENSITY_TAPS = {
    average_shifts: np.convolve(taps, _BSPLINE_AT_CELL_CENTERS)
    for average_shifts, taps in _COEFFICIENT_TAPS.items()
}


class SplineSurface:
    """A smoothed histogram, in points per cell.

    Each cell aggregates `cell_shape` bins of `histogram`. If `average_shifts` is false, the cells
    are the bins of a single S₂,₀, without the average over shifts.

    Attributes
    ----------
    counts
        The number of points in each cell.
    densities
        The value of the surface at the center of each cell.
    taps
        The filter along each axis that maps `counts` to `densities`.
    """

    def __init__(
        self, histogram: Histogram, cell_shape: tuple[int, int], average_shifts: bool = True
    ) -> None:
        self.histogram = histogram
        self.cell_shape = cell_shape
        self.average_shifts = average_shifts
        self.taps = _DENSITY_TAPS[average_shifts]
        self.counts = _aggregate_bins(histogram.counts, *cell_shape)
        self.densities = _convolve_separable(self.counts, self.taps)

    @cached_property
    def cell_transform(self) -> AffineTransform:
        """The transform from data units to cell coordinates."""
        return self.histogram.bin_transform.compose(np.diag(1 / np.array(self.cell_shape)), PADDING)

    @cached_property
    def coefficients(self) -> Floats:
        """The coefficient of each cell's B-spline."""
        return _convolve_separable(self.counts, _COEFFICIENT_TAPS[self.average_shifts])

    @cached_property
    def risks(self) -> Floats:
        """Each cell's term of the least-squares cross-validation risk, which ranks surfaces."""
        leave_one_out = self.counts * (self.densities - self.taps.max() ** 2)
        return (self.densities**2 - 2 * leave_one_out) / math.prod(self.cell_shape)

    def evaluate(self, coordinates: Floats) -> Floats:
        """Evaluate the surface at `coordinates`, an (n, 2) array in units of cells."""
        coordinates = np.ascontiguousarray(coordinates, dtype=np.float64)
        return _evaluate_points(self.coefficients, coordinates)


@jit_inline
def evaluate_surface(coefficients: Floats, u: float, v: float) -> float:
    """Evaluate the surface with `coefficients` at (u, v). It is zero outside the grid."""
    total = 0.0
    if 1 <= u < coefficients.shape[0] - 1 and 1 <= v < coefficients.shape[1] - 1:
        for i in range(int(u) - 1, int(u) + 2):
            for j in range(int(v) - 1, int(v) + 2):
                total += (
                    coefficients[i, j]
                    * evaluate_bspline(u - i - 0.5)
                    * evaluate_bspline(v - j - 0.5)
                )
    return total


@jit_compile
def _evaluate_points(coefficients: Floats, coordinates: Floats) -> Floats:
    """Apply `evaluate_surface` to each row of `coordinates`."""
    densities = np.empty(len(coordinates))
    for i in range(len(coordinates)):
        densities[i] = evaluate_surface(coefficients, coordinates[i, 0], coordinates[i, 1])
    return densities


@jit_compile
def _aggregate_bins(bin_counts: Floats, cell_height: int, cell_width: int) -> Floats:
    """Sum `bin_counts` over blocks of `cell_height` by `cell_width` bins, and pad with zeros."""
    row_count, column_count = bin_counts.shape
    cell_counts = np.zeros(
        (-(-row_count // cell_height) + 2 * PADDING, -(-column_count // cell_width) + 2 * PADDING)
    )
    for first_row in range(0, row_count, cell_height):
        column_sums = np.zeros(column_count + cell_width)
        for i in range(first_row, min(first_row + cell_height, row_count)):
            for j in range(column_count):
                column_sums[j] += bin_counts[i, j]
        cell_row = cell_counts[first_row // cell_height + PADDING]
        for j in range(len(cell_row) - 2 * PADDING):
            for k in range(cell_width):
                cell_row[j + PADDING] += column_sums[j * cell_width + k]
    return cell_counts


@jit_compile(exact=True)
def _convolve_separable(counts: Floats, taps: Floats) -> Floats:
    """Convolve `counts` with `taps` along both axes. The padding covers the radius of `taps`."""
    row_count, column_count = counts.shape
    flat_counts = counts.ravel()
    row_filtered, filtered = np.zeros(row_count * column_count), np.zeros(row_count * column_count)
    start, stop = PADDING * column_count, (row_count - PADDING) * column_count
    for k in range(len(taps)):
        _add_scaled(row_filtered[start:stop], flat_counts[start + k - len(taps) // 2 :], taps[k])
    for k in range(len(taps)):
        shift = (k - len(taps) // 2) * column_count
        _add_scaled(filtered[start + shift : stop + shift], row_filtered[start:], taps[k])
    return filtered.reshape(row_count, column_count)


@jit_inline
def _add_scaled(total: Floats, values: Floats, factor: float) -> None:
    """Add `factor` times the leading elements of `values` to `total` in place."""
    for i in range(len(total)):
        total[i] += factor * values[i]
