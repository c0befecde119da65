"""Fine two-dimensional histograms of the points, in whitened coordinates."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from densitylab.numerics.compile import jit_compile
from densitylab.separation.subsampling import subsample_rows
from densitylab.separation.transform import AffineTransform, transform_point
from densitylab.separation.whitening import fit_whitening_transform
from densitylab.utils.typing import Floats

_MAX_GRID_RADIUS = 1e30  # In whitened units, in which the first grid has a size of order 1.


@dataclass(frozen=True)
class Histogram:
    """Counts on a grid of unit bins.

    `counts[i, j]` is the number of points that `bin_transform` maps into [i, i + 1) × [j, j + 1),
    and `point_count` is the sum of `counts`.
    """

    bin_transform: AffineTransform
    counts: Floats
    point_count: int

    @classmethod
    def from_points(
        cls, points: Floats, bin_transform: AffineTransform, shape: tuple[int, int]
    ) -> tuple[Self, Floats]:
        """Bin `points` on a grid of `shape`. Return the histogram and the points outside it."""
        counts, is_outside = np.zeros(shape), np.zeros(len(points), np.bool_)
        _count_points(points, bin_transform.packed_parameters, counts, is_outside)
        outside_points = points[np.flatnonzero(is_outside)]
        return cls(bin_transform, counts, len(points) - len(outside_points)), outside_points


def generate_histograms(points: Floats, max_row_count: int, min_size: int) -> Iterator[Histogram]:
    """Yield a histogram over the inliers, then wider ones while `min_size` points lie outside.

    Each has at most `max_row_count` rows of square bins, and twice as many columns. Outliers
    therefore never coarsen the first grid, but a small group is detected at any distance.
    A subsample determines the position of each grid, and all `points` are counted in it.
    """
    subsample = subsample_rows(points)
    whitening, inliers = fit_whitening_transform(subsample)
    lower, upper = _compute_bounding_box(whitening.transform(inliers))
    # A subsample has a smaller range than the full sample, so it needs a wider margin.
    margin = (upper - lower) * (0.25 if len(subsample) < len(points) else 0.01) + 1e-3
    lower, upper = lower - margin, upper + margin
    while True:
        bin_width = max(*(upper - lower) / (1, 2), 3.0) / max_row_count
        row_count, column_count = np.ceil((upper - lower) / bin_width).astype(int)
        bin_transform = whitening.compose(np.eye(2) / bin_width, -lower / bin_width)
        histogram, outside_points = Histogram.from_points(
            points, bin_transform, (row_count, column_count)
        )
        yield histogram
        if len(outside_points) < min_size:
            return
        coordinates = whitening.transform(subsample_rows(outside_points))
        distances = np.abs(coordinates).max(axis=1)
        radius = max(np.quantile(distances, 0.75), bin_width * max_row_count)
        if radius > _MAX_GRID_RADIUS:
            return
        lower, upper = _compute_bounding_box(
            np.vstack([coordinates[distances <= 2 * radius], lower, upper])
        )
        margin = 0.05 * (upper - lower)
        lower, upper = lower - margin, upper + margin


def _compute_bounding_box(coordinates: Floats) -> tuple[Floats, Floats]:
    """Return the minimum and the maximum of each column."""
    columns = np.ascontiguousarray(coordinates.T)
    return columns.min(axis=1), columns.max(axis=1)


@jit_compile(exact=True)
def _count_points(
    points: Floats, transform_parameters: Floats, counts: Floats, is_outside: np.ndarray
) -> None:
    """Add `points` to `counts` in place, and set `is_outside` for those beyond the grid."""
    row_count, column_count = counts.shape
    for i in range(len(points)):
        u, v = transform_point(points[i, 0], points[i, 1], transform_parameters)
        if 0 <= u < row_count and 0 <= v < column_count:
            counts[int(u), int(v)] += 1
        else:
            is_outside[i] = True
