"""Deterministic subsampling, for the steps whose cost must not grow with the sample size."""

import numpy as np

from densitylab.utils.typing import Floats

_DEFAULT_MAX_ROW_COUNT = 4096


def subsample_rows(points: Floats, max_row_count: int = _DEFAULT_MAX_ROW_COUNT) -> Floats:
    """Return `points`, or `max_row_count` of its rows drawn with a fixed seed if it has more."""
    if len(points) <= max_row_count:
        return points
    row_indices = np.random.default_rng(0).choice(len(points), max_row_count, replace=False)
    return points.take(row_indices, axis=0)
