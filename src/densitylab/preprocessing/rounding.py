"""Detection of the lattice to which data were rounded, from the values alone."""

import math
from typing import NamedTuple

import numpy as np

from densitylab.core.sample import Sample
from densitylab.numerics.compile import jit_compile
from densitylab.utils.typing import Floats

# Values within this many steps of each other are one value with different floating-point errors.
EQUALITY_TOLERANCE = 1e-4
# One value has at most this many such variants. More of them are a narrow cluster.
_MAX_VARIANT_COUNT = 16
# Printing to few decimals may move a value this many steps from its lattice point.
_LATTICE_TOLERANCE = 0.125
# Beyond this many steps from the origin, floats cannot resolve whether a value is on the lattice.
_MAX_LATTICE_INDEX = 1e7
# A finer step, relative to the magnitude of the data, is the spacing of floats and not rounding.
_MIN_RELATIVE_STEP = 5e-16
# At least this fraction of the rows must be on the lattice.
_MIN_LATTICE_FRACTION = 0.9
# The score is about minus the log probability that unrounded values fit the lattice as closely.
_MIN_LATTICE_SCORE = 14.0
# These quantiles of the gaps between values are the candidate steps.
_GAP_QUANTILES = np.array([0.97, 0.85, 0.7, 0.5, 0.25, 0.1, 0.03, 0.0])
# Each pass examines at most this many rows, from a window that shrinks by this factor.
_MAX_ROWS_PER_PASS = 1024
_WINDOW_SHRINK_FACTOR = 16


class Lattice(NamedTuple):
    """The points `origin + k * step` for integer k, in standard units. Step 0 means no rounding."""

    step: float
    origin: float


def detect_rounding_step(sample: Sample) -> float:
    """Return the step to which `sample` was rounded, in standard units, or 0 if there is none."""
    return detect_rounding_lattice(sample).step


def detect_rounding_lattice(sample: Sample) -> Lattice:
    """Find the coarsest lattice that fits 90% of the rows of `sample` too closely for chance.

    Any two values lie on a lattice, so the two most frequent values are not counted: point masses
    in continuous data are not rounding. The weights are ignored.
    """
    z = sample.z
    while True:
        stride = math.ceil(len(z) / _MAX_ROWS_PER_PASS)
        rows = z[::stride]
        run_starts = np.flatnonzero(np.concatenate(([True], rows[1:] > rows[:-1], [True])))
        counts = (run_starts[1:] - run_starts[:-1]).astype(np.float64)
        lattice = _fit_lattice(rows[run_starts[:-1]], counts)
        if sample.to_data_scale(lattice.step) > _MIN_RELATIVE_STEP * abs(sample.center):
            return lattice
        if stride == 1:
            return Lattice(0.0, 0.0)
        # A fine lattice is detectable only between close neighbours, so retry on a shorter window.
        center_index = stride * run_starts[(len(run_starts) - 1) // 2]
        half_width = max(len(z) // (2 * _WINDOW_SHRINK_FACTOR), _MAX_ROWS_PER_PASS // 2)
        z = z[max(center_index - half_width, 0) : center_index + half_width]


def _fit_lattice(values: Floats, counts: Floats) -> Lattice:
    """Fit a lattice to ascending distinct `values`, with its origin at the most frequent one."""
    if len(values) < 3:
        return Lattice(0.0, 0.0)
    third_index, second_index, origin_index = counts.argsort(kind="stable")[-3:]
    frequent_values = values[8 * counts >= counts[third_index]]
    gaps = np.sort(frequent_values[1:] - frequent_values[:-1])
    step = _find_largest_step(values, counts, gaps, origin_index, second_index)
    return Lattice(step, float(values[origin_index]) if step else 0.0)


@jit_compile
def _find_largest_step(
    values: Floats, counts: Floats, gaps: Floats, origin_index: int, second_index: int
) -> float:
    """Try the ascending `gaps` as steps, largest first, and return the first that fits, or 0.

    `origin_index` and `second_index` are the indices of the two most frequent `values`.
    """
    # Sparse data may have no gap of one step, but two of their gaps will differ by one step.
    min_difference = math.inf
    for i in range(1, len(gaps)):
        if gaps[i] - gaps[i - 1] > EQUALITY_TOLERANCE * gaps[i]:
            min_difference = min(min_difference, gaps[i] - gaps[i - 1])
    previous_guess, quantile_count = math.inf, len(_GAP_QUANTILES)
    for k in range(quantile_count + 1):
        guess = gaps[int(_GAP_QUANTILES[k] * len(gaps))] if k < quantile_count else min_difference
        if guess < 0.98 * previous_guess:
            previous_guess, step = guess, _refine_step(values, counts, origin_index, guess)
            if _is_on_lattice(values, counts, origin_index, second_index, step):
                return step
    return 0.0


@jit_compile
def _refine_step(values: Floats, counts: Floats, origin_index: int, step: float) -> float:
    """Refine `step` by weighted least squares, in order of distance from `values[origin_index]`.

    In that order, the near values make the step accurate enough to index the far ones.
    """
    product_sum, square_sum, left, right = 0.0, 0.0, origin_index - 1, origin_index + 1
    while left >= 0 or right < len(values):
        left_distance = values[origin_index] - values[left] if left >= 0 else math.inf
        right_distance = values[right] - values[origin_index] if right < len(values) else math.inf
        if left_distance < right_distance:
            distance, count, left = left_distance, counts[left], left - 1
        else:
            distance, count, right = right_distance, counts[right], right + 1
        k = np.rint(distance / step)
        if 0 < k < _MAX_LATTICE_INDEX and abs(distance / step - k) < _LATTICE_TOLERANCE:
            product_sum += count * count * k * distance
            square_sum += count * count * k * k
            step = product_sum / square_sum
    return step


@jit_compile
def _is_on_lattice(
    values: Floats, counts: Floats, origin_index: int, second_index: int, step: float
) -> bool:
    """Test whether enough rows are close enough to the points `values[origin_index] + k * step`.

    Only the most frequent value near each lattice point counts as on the lattice. The rows at
    `origin_index` and `second_index` are not counted.
    """
    matched_count = total_count = total_score = max_score = 0.0
    # The current lattice point, with the row count and the score of its most frequent value.
    k, point_count, point_score = math.inf, 0.0, 0.0
    i = 0
    while i < len(values):
        coordinate, row_count, start = (values[i] - values[origin_index]) / step, 0.0, i
        while i < min(len(values), start + _MAX_VARIANT_COUNT):
            if values[i] - values[start] > EQUALITY_TOLERANCE * step:
                break
            row_count += 0.0 if i in (origin_index, second_index) else counts[i]
            i += 1
        if abs(coordinate) > _MAX_LATTICE_INDEX:
            continue
        total_count += row_count
        nearest_k = np.rint(coordinate)
        if abs(coordinate - nearest_k) > _LATTICE_TOLERANCE:
            continue
        if nearest_k != k:
            k, point_count, point_score = nearest_k, -1.0, 0.0
        if row_count > point_count:
            score = -math.log(2 * abs(coordinate - k) + 1e-9) - 1 if k else 0.0
            matched_count = matched_count + row_count - max(point_count, 0.0)
            total_score = total_score + score - point_score
            point_count, point_score, max_score = row_count, score, max(max_score, score)
    # The largest score is excluded, because one lattice point determined the step.
    return (
        matched_count >= _MIN_LATTICE_FRACTION * total_count
        and total_score - max_score >= _MIN_LATTICE_SCORE
    )
