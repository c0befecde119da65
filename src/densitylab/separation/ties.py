"""Removal of the two causes of ties, which would otherwise be detected as modes.

Duplicates of a row are not independent observations, so they count once. Rounding creates a peak at
every recorded value, so rounded columns are jittered. Both apply to the search only: labels are
always computed from the original rows.
"""

from contextlib import suppress

import numpy as np

from densitylab.core.sample import Sample
from densitylab.preprocessing.rounding import detect_rounding_step
from densitylab.separation.subsampling import subsample_rows
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats, Ints

# In rounding steps. It leaves an oscillation of 11% along a diagonal, too shallow for a valley.
_JITTER_SD = 0.6
# A row is a point mass if its count exceeds the median count by this factor.
_POINT_MASS_FACTOR = 20
# Fewer distinct rows than this are point masses, even if they lie on a lattice.
_MIN_LATTICE_ROW_COUNT = 5
# Up to this many distinct rows are point masses if they have high counts.
_MAX_POINT_MASS_COUNT = 10
# Rounding explains ties if the mean number of occupied lattice sites adjacent to a row is higher.
_MIN_NEIGHBOUR_COUNT = 1.5

# Ascending values of a column, and the rounding step at each.
type RoundingSteps = tuple[Floats, Floats]


def deduplicate_and_jitter(points: Floats) -> Floats:
    """Return a version of `points` that can be treated as an independent sample from a density."""
    subsample = subsample_rows(points)
    distinct_count = len(_find_distinct_rows(subsample)[0])
    steps_by_column = [_detect_rounding_steps(column, distinct_count) for column in subsample.T]
    if distinct_count < len(subsample) or (
        len(subsample) < len(points) and _has_duplicates(points, subsample)
    ):
        rows, counts = _find_distinct_rows(points)
        points = np.repeat(rows, _count_independent_rows(rows, counts, steps_by_column), axis=0)
    elif any(steps_by_column):
        points = points.copy()
    rng = np.random.default_rng(0)
    for column, steps in zip(points.T, steps_by_column, strict=True):
        if steps:
            column += _JITTER_SD * np.interp(column, *steps) * rng.standard_normal(len(column))
    return points


def _find_distinct_rows(points: Floats) -> tuple[Floats, Ints]:
    """Return the distinct rows of `points` and the count of each."""
    # Sorting one column is much faster than sorting pairs, and usually rules out duplicates.
    first_column = np.sort(points[:, 0])
    if np.all(first_column[1:] > first_column[:-1]):
        return points, np.ones(len(points), np.int64)
    rows, counts = np.unique(points.view(np.complex128), return_counts=True)
    return rows.view(np.float64).reshape(-1, 2), counts


def _has_duplicates(points: Floats, subsample: Floats) -> bool:
    """Test for duplicates among the `points` whose first coordinate is close to the median.

    A random `subsample` rarely contains both rows of a duplicate pair, but a narrow strip does.
    """
    lower, upper = np.quantile(subsample[:, 0], [0.499, 0.501])
    strip = points.take(np.flatnonzero((points[:, 0] >= lower) & (points[:, 0] <= upper)), axis=0)
    return len(_find_distinct_rows(strip)[0]) < 0.95 * len(strip)


def _detect_rounding_steps(column: Floats, distinct_row_count: int) -> RoundingSteps | None:
    """Return the steps of the lattice that most of `column` lies on, or None if there is none.

    The lattice may be uniform, or smoothly varying, as after a log transform.
    """
    values, counts = np.unique(column, return_counts=True)
    if len(values) < 3 or distinct_row_count < _MIN_LATTICE_ROW_COUNT:
        return None
    with suppress(InputError):  # Raised if the values differ by floating-point error only.
        sample = Sample.from_values(column)
        if step := detect_rounding_step(sample):
            return values[:1], np.array([sample.to_data_scale(step)])
    gaps = np.diff(values)
    larger_gaps = np.maximum(gaps[:-1], gaps[1:])
    is_regular = larger_gaps < 1.8 * np.minimum(gaps[:-1], gaps[1:])
    interior_counts = counts[1:-1]
    if (
        distinct_row_count > 1.5 * len(values)
        and interior_counts[is_regular].sum() > 0.6 * interior_counts.sum()
    ):
        return values[1:-1][is_regular], larger_gaps[is_regular]
    return None


def _count_independent_rows(
    rows: Floats, counts: Ints, steps_by_column: list[RoundingSteps | None]
) -> Ints:
    """Estimate how many of the `counts` of the distinct `rows` are independent observations."""
    ranks_by_column = [np.unique(column, return_inverse=True)[1] for column in rows.T]
    is_rounded = any(steps_by_column)
    is_discrete = all(
        steps or ranks.max() < 2
        for steps, ranks in zip(steps_by_column, ranks_by_column, strict=True)
    )
    if len(rows) > _MAX_POINT_MASS_COUNT and is_rounded and is_discrete:
        neighbour_counts = _count_neighbours(ranks_by_column[0], ranks_by_column[1])
        if np.average(neighbour_counts, weights=counts) > _MIN_NEIGHBOUR_COUNT:
            # Rounding explains neither a factor common to all counts nor ties among isolated rows.
            isolated_counts = counts[neighbour_counts <= 1]
            duplication_factor = (
                np.median(isolated_counts)
                if len(isolated_counts) > _MAX_POINT_MASS_COUNT
                else np.gcd.reduce(counts)
            )
            return np.maximum(np.rint(counts / duplication_factor), 1).astype(np.int64)
    median_count = int(np.median(counts))
    if len(rows) <= _MAX_POINT_MASS_COUNT and (
        len(rows) < _MIN_LATTICE_ROW_COUNT or median_count >= _POINT_MASS_FACTOR or is_rounded
    ):
        return counts
    return np.where(counts > _POINT_MASS_FACTOR * median_count, counts // median_count, 1)


def _count_neighbours(x_ranks: Ints, y_ranks: Ints) -> Ints:
    """Count, for each row, how many of the eight adjacent lattice sites are occupied."""
    stride = y_ranks.max() + 2
    sites, neighbour_counts = x_ranks * stride + y_ranks, np.zeros(len(x_ranks), np.int64)
    for offset in (1, stride - 1, stride, stride + 1):
        neighbour_counts += np.isin(sites + offset, sites)
        neighbour_counts += np.isin(sites - offset, sites)
    return neighbour_counts
