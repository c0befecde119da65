"""Binary search in ascending arrays, with the results of ``np.searchsorted(side="right")``."""

import numpy as np

from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.utils.typing import Floats, Ints

_MIN_POINTS_FOR_LOOKUP_TABLE = 8192


@jit_inline
def find_insertion_index(edges: Floats, point: float, guess: int) -> int:
    """Count the `edges` at or below `point`, in constant time if the result equals `guess`."""
    size = len(edges)
    if (guess == 0 or edges[guess - 1] <= point) & (guess == size or not edges[guess] <= point):
        return guess
    # No branch depends on the point, so the CPU can overlap consecutive searches.
    index = np.uint64(0)
    while size > 1:
        half = np.uint64(size >> 1)
        index += half * np.uint64(edges[index + half] <= point)
        size -= size >> 1
    return np.int64(index) + (edges[index] <= point)


@jit_compile
def find_insertion_indices(edges: Floats, points: Floats) -> Ints:
    """Count the `edges` at or below each of `points`.

    For many points, a lookup table on a regular grid supplies the initial guesses.
    """
    indices, guess = np.empty(len(points), np.int64), 0
    low, high = edges[len(edges) // 12], edges[-1 - len(edges) // 12]
    if len(points) < _MIN_POINTS_FOR_LOOKUP_TABLE or not low < high:
        for i in range(len(points)):
            indices[i] = guess = find_insertion_index(edges, points[i], guess)
        return indices
    cell_count = min(32 * len(edges), len(points))
    guesses, cell_width = np.empty(cell_count, np.int64), (high - low) / cell_count
    for k in range(cell_count):
        while edges[guess] <= low + (k + 0.5) * cell_width and guess + 1 < len(edges):
            guess += 1
        guesses[k] = guess
    for i in range(len(points)):
        cell = int(min(max((points[i] - low) / cell_width, 0.0), cell_count - 1.0))
        indices[i] = find_insertion_index(edges, points[i], guesses[cell])
    return indices
