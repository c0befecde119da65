"""Queries of a fitted density: cdf, ppf and sample at 100,000 points, and a band at 200."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import densitylab as dl
from benchmarks.timing import Measurement, time_interleaved
from benchmarks.workload import draw_sample
from densitylab.utils.typing import Floats

_SAMPLE_SIZE = 3200
_QUERY_POINT_COUNT = 100_000
_BAND_POINT_COUNT = 200


def run_suite() -> Iterator[Measurement]:
    """Time each query for every method."""
    x, t = draw_sample(_SAMPLE_SIZE), draw_sample(_QUERY_POINT_COUNT)
    probabilities = np.random.default_rng(0).random(_QUERY_POINT_COUNT)
    for method in dl.methods():
        density = dl.fit(x, method)
        queries = {
            "cdf": partial(density.cdf, t),
            "ppf": partial(density.ppf, probabilities),
            "sample": partial(density.sample, _QUERY_POINT_COUNT, seed=0),
        }
        timings = time_interleaved(*queries.values(), budget_seconds=0.1)
        for query_name, seconds in zip(queries, timings, strict=True):
            yield Measurement(f"{method} {query_name}", _QUERY_POINT_COUNT, seconds)
        (seconds,) = time_interleaved(partial(_fit_and_compute_band, method, x), budget_seconds=0)
        yield Measurement(f"{method} band", _BAND_POINT_COUNT, seconds)


def _fit_and_compute_band(method: str, x: Floats) -> object:
    """Compute a band from a new fit to `x`, because a fit caches its bootstrap replicates."""
    return dl.fit(x, method).band(x[:_BAND_POINT_COUNT])
