"""Assignment of points to the peaks of one surface."""

from functools import cached_property

import numpy as np

from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.separation.discriminants import Discriminant, fit_discriminants
from densitylab.separation.transform import transform_point
from densitylab.separation.watershed import Peaks
from densitylab.utils.typing import Floats, Ints

ASSIGNMENT_RULES = ("auto", "lines", "basins")
# The rule "auto" rejects the lines if they misassign more of the points above a peak's saddle.
_MAX_MISASSIGNED_PROPORTION = 0.01


class PeakClassifier:
    """Two classifiers from one surface: by its basins, and by a line for each pair of peaks.

    Under the rule "lines", a point belongs to the peak on whose side of every line it lies. Inside
    a triangle of lines no such peak exists, and the point's basin is used.
    """

    def __init__(self, peaks: Peaks) -> None:
        self.peaks = peaks

    @cached_property
    def discriminants(self) -> dict[tuple[int, int], Discriminant]:
        """The discriminant for each pair of peak indices (a, b) with a < b."""
        return fit_discriminants(self.peaks)

    @cached_property
    def lines(self) -> Floats:
        """The coefficients of all lines. The line `lines[a, b]` is positive on peak a's side."""
        lines = np.zeros((len(self.peaks), len(self.peaks), 3))
        for (a, b), discriminant in self.discriminants.items():
            lines[a, b], lines[b, a] = discriminant.line, -discriminant.line
        return lines

    @cached_property
    def is_linearly_separable(self) -> bool:
        """Whether the lines assign nearly all points above each peak's saddle to that peak."""
        peaks, surface = self.peaks, self.peaks.surface
        is_above_saddle = (peaks.mode_regions >= 0) & (
            surface.densities > peaks.saddle_densities[peaks.mode_regions]
        )
        cell_centers = surface.cell_transform.inverse_transform(np.argwhere(is_above_saddle) + 0.5)
        regions, counts = peaks.mode_regions[is_above_saddle], surface.counts[is_above_saddle]
        is_misassigned = self.classify(cell_centers, "lines") != regions
        error_counts = np.bincount(regions, counts * is_misassigned)
        total_counts = np.bincount(regions, counts)
        return bool(np.all(error_counts <= _MAX_MISASSIGNED_PROPORTION * total_counts))

    def resolve_rule(self, rule: str) -> str:
        """Return `rule`, with "auto" replaced by "lines" or "basins"."""
        if rule != "auto":
            return rule
        return "lines" if self.is_linearly_separable else "basins"

    def classify(self, points: Floats, rule: str, peak_labels: Ints | None = None) -> Ints:
        """Return the index of each point's peak, or that peak's entry in `peak_labels`."""
        basins = self.peaks.basins
        parameters = self.peaks.surface.cell_transform.packed_parameters
        if peak_labels is None:
            peak_labels = np.arange(len(self.peaks))
        if self.resolve_rule(rule) == "basins":
            lookup_table, lines = basins, np.zeros((0, 0, 3))
        else:
            lookup_table, lines = self._line_lookup_table, self.lines
        labels = np.empty(len(points), np.int64)
        _classify_points(points, parameters, lookup_table, basins, lines, peak_labels, labels)
        return labels

    @cached_property
    def _line_lookup_table(self) -> Ints:
        """For each cell, the peak to which the lines assign the entire cell, or -1."""
        # The region of a peak is convex, so it contains a cell if it contains the four corners.
        corners = _classify_corners(self.lines, *self.peaks.basins.shape)
        first = corners[:-1, :-1]
        corners_agree = (
            (first == corners[1:, :-1]) & (first == corners[:-1, 1:]) & (first == corners[1:, 1:])
        )
        return np.where(corners_agree, first, -1)


@jit_inline
def _classify_by_lines(lines: Floats, u: float, v: float) -> int:
    """Return the peak on whose side of every line (u, v) lies, or -1.

    The first loop eliminates all peaks but one, and the second verifies that candidate.
    """
    peak = 0
    for k in range(1, len(lines)):
        if lines[peak, k, 0] * u + lines[peak, k, 1] * v + lines[peak, k, 2] < 0:
            peak = k
    for k in range(peak):
        if lines[peak, k, 0] * u + lines[peak, k, 1] * v + lines[peak, k, 2] < 0:
            return -1
    return peak


@jit_compile
def _classify_corners(lines: Floats, row_count: int, column_count: int) -> Ints:
    """Apply `_classify_by_lines` to the corners of all cells of a grid."""
    peak_indices = np.empty((row_count + 1, column_count + 1), np.int64)
    for i in range(row_count + 1):
        for j in range(column_count + 1):
            peak_indices[i, j] = _classify_by_lines(lines, float(i), float(j))
    return peak_indices


@jit_compile(exact=True)
def _classify_points(
    points: Floats,
    transform_parameters: Floats,
    lookup_table: Ints,
    basins: Ints,
    lines: Floats,
    peak_labels: Ints,
    labels: Ints,
) -> None:
    """Fill `labels` from the first of `lookup_table`, `lines` and `basins` that gives a peak.

    A point outside the grid has the basin of the nearest cell.
    """
    row_count, column_count = basins.shape
    for k in range(len(points)):
        u, v = transform_point(points[k, 0], points[k, 1], transform_parameters)
        is_inside = 0 <= u < row_count and 0 <= v < column_count
        peak = lookup_table[int(u), int(v)] if is_inside else -1
        if peak < 0 and len(lines):
            peak = _classify_by_lines(lines, u, v)
        if peak < 0:
            peak = basins[int(min(max(u, 0), row_count - 1)), int(min(max(v, 0), column_count - 1))]
        labels[k] = peak_labels[peak]
