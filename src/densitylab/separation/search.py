"""Selection of the cell size and shape whose surface has the most significant peaks."""

import math
from collections.abc import Iterator, Sequence
from functools import cache, partial

import numpy as np

from densitylab.separation.artefacts import has_connecting_ridge, is_oversmoothed
from densitylab.separation.histogram import Histogram
from densitylab.separation.spline_surface import SplineSurface
from densitylab.separation.watershed import Peaks, PeakThresholds, find_peaks

_CELL_HEIGHTS = (1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 36, 48, 64)  # In bins along axis 0.
# Ratios of cell width to cell height. Whitening compresses a row of groups along axis 0, which
# leaves each group elongated along axis 1, so cells may be elongated too.
_ASPECT_RATIOS = (1, 3, 9, 27)
# With fewer points, the largest aspect ratio finds more false valleys than true ones.
_MIN_POINTS_FOR_MAX_ASPECT_RATIO = 3000
_MAX_CELL_COUNT = 12_000
_MAX_CELLS_PER_POINT = 6
_MIN_CELLS_PER_AXIS = 7


def compute_grid_resolution(point_count: int) -> int:
    """Compute the maximum number of rows of a histogram of `point_count` points."""
    return min(max(int(10 * math.sqrt(point_count)), 96), 384)


def select_peaks(histograms: Sequence[Histogram], thresholds: PeakThresholds) -> Peaks | None:
    """Select two or more peaks from `histograms`, which increase in extent, or return None.

    The peaks come from the narrowest histogram that loses none of those found on the wider ones.
    """
    best_peaks = None
    for histogram in reversed(histograms):
        if best_peaks and not _contains_peaks(histogram, best_peaks):
            break
        aspect_ratios = _get_aspect_ratios(histogram, is_first=histogram is histograms[0])
        peaks = _search_cell_sizes(histogram, thresholds, aspect_ratios)
        if peaks and (not best_peaks or len(peaks) >= len(best_peaks)):
            best_peaks = peaks
    return best_peaks


def _contains_peaks(histogram: Histogram, peaks: Peaks) -> bool:
    """Test whether all `peaks` lie in the central 90% of both axes of `histogram`."""
    points = peaks.surface.cell_transform.inverse_transform(peaks.coordinates)
    coordinates = histogram.bin_transform.transform(points)
    return bool(np.all(np.abs(coordinates / histogram.counts.shape - 0.5) < 0.45))


def _get_aspect_ratios(histogram: Histogram, is_first: bool) -> tuple[int, ...]:
    """Return the aspect ratios of the cells to try on `histogram`."""
    # The axes are rotated to suit the first histogram, so the wider ones use square cells only.
    if not is_first:
        return _ASPECT_RATIOS[:1]
    if histogram.point_count >= _MIN_POINTS_FOR_MAX_ASPECT_RATIO:
        return _ASPECT_RATIOS
    return _ASPECT_RATIOS[:-1]


def _search_cell_sizes(
    histogram: Histogram, thresholds: PeakThresholds, aspect_ratios: Sequence[int]
) -> Peaks | None:
    """Find the surface with the most peaks, at least 2, and no artefact.

    Ties are resolved by the cross-validation risk.
    """
    get_surface = cache(partial(SplineSurface, histogram))
    surfaces_by_ratio = [
        [get_surface(cell_shape) for cell_shape in _generate_cell_sizes(histogram, aspect_ratio)]
        for aspect_ratio in aspect_ratios
    ]
    square_surfaces = surfaces_by_ratio[0]
    all_peaks = (
        find_peaks(surface, thresholds) for surfaces in surfaces_by_ratio for surface in surfaces
    )
    candidates = [peaks for peaks in all_peaks if len(peaks) > 1]
    for peaks in sorted(candidates, key=lambda peaks: (-len(peaks), peaks.surface.risks.sum())):
        if is_oversmoothed(peaks, square_surfaces):
            continue
        finer_surfaces = map(get_surface, _list_finer_cell_sizes(*peaks.surface.cell_shape))
        if not any(has_connecting_ridge(peaks, surface) for surface in finer_surfaces):
            return peaks
    return None


def _generate_cell_sizes(histogram: Histogram, aspect_ratio: int) -> Iterator[tuple[int, int]]:
    """Yield (height, width) in bins, for increasingly large cells of one `aspect_ratio`.

    The maximum number of cells sets the smallest size. The largest can still resolve a valley.
    """
    bin_row_count, bin_column_count = histogram.counts.shape
    max_cell_count = min(_MAX_CELL_COUNT, _MAX_CELLS_PER_POINT * histogram.point_count)
    axis_length = max(bin_row_count, bin_column_count) if aspect_ratio == 1 else bin_row_count
    for height in _CELL_HEIGHTS:
        width = height * aspect_ratio
        row_count = math.ceil(bin_row_count / height)
        column_count = math.ceil(bin_column_count / width)
        if aspect_ratio == _ASPECT_RATIOS[-1] and column_count < _MIN_CELLS_PER_AXIS:
            return
        is_within_cell_limit = row_count * column_count <= max_cell_count
        if is_within_cell_limit and axis_length >= _MIN_CELLS_PER_AXIS * height:
            yield height, width


def _list_finer_cell_sizes(height: int, width: int) -> list[tuple[int, int]]:
    """List the cell and its square version, divided by 1, 2 and 4, except the cell itself."""
    sizes = {
        (max(height // divisor, 1), max(side // divisor, 1))
        for divisor in (1, 2, 4)
        for side in (height, width)
    }
    return sorted(sizes - {(height, width)}, reverse=True)
