"""Search in sorted arrays, compared with NumPy."""

import numpy as np
import pytest

from densitylab.numerics.search import find_insertion_indices


@pytest.mark.parametrize("size", [50, 20_000])
def test_insertion_indices_match_numpy_searchsorted(size):
    rng = np.random.default_rng(size)
    edges = np.sort(np.round(rng.standard_cauchy(300), 1))
    points = np.append(edges, rng.standard_cauchy(size))
    np.testing.assert_array_equal(
        find_insertion_indices(edges, points), edges.searchsorted(points, "right")
    )
