"""`separate` against scikit-learn's k-means and EM, which are given the number of components."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

import densitylab as dl
from benchmarks.timing import Measurement, time_interleaved
from benchmarks.workload import fit_and_evaluate
from densitylab.utils.typing import Floats
from study.separation.scenarios import make_mixture

_LARGE_SIZE = 10**6


def run_suite() -> Iterator[Measurement]:
    """Time `separate` and the baselines, then rounded data, prediction and the scaling with n."""
    rng = np.random.default_rng(81)
    for component_count, n in ((3, 3000), (2, _LARGE_SIZE), (3, _LARGE_SIZE), (5, _LARGE_SIZE)):
        points, _ = make_mixture("components", component_count, rng).draw_sample(rng, n)
        yield from _compare_with_sklearn(points, component_count)

    all_points, _ = make_mixture("components", 3, rng).draw_sample(rng, 10 * _LARGE_SIZE)
    points = all_points[:_LARGE_SIZE]
    (seconds,) = time_interleaved(partial(dl.separate, points.round(1)))
    yield Measurement("separate, rounded", _LARGE_SIZE, seconds)
    (seconds,) = time_interleaved(partial(dl.separate(points).predict, points))
    yield Measurement("predict", _LARGE_SIZE, seconds)
    yield from _measure_scaling("separate", dl.separate, all_points)
    first_column = all_points[:, 0].copy()
    yield from _measure_scaling("spline", partial(fit_and_evaluate, "spline"), first_column)


def _compare_with_sklearn(points: Floats, component_count: int) -> Iterator[Measurement]:
    """Time `separate`, k-means and EM on `points`. Only large samples have a target ratio."""
    # The time of an incorrect separation would not be comparable.
    if (found_count := dl.separate(points).n_components) != component_count:
        raise RuntimeError(f"separate must find {component_count} components; got {found_count}")
    seconds, kmeans_seconds, em_seconds = time_interleaved(
        partial(dl.separate, points),
        partial(KMeans(component_count, random_state=0).fit_predict, points),
        partial(GaussianMixture(component_count, random_state=0).fit_predict, points),
        budget_seconds=2.5,
    )
    task, n = f"separate, {component_count} groups", len(points)
    kmeans_target, em_target = (2, 10) if n == _LARGE_SIZE else (None, None)
    yield Measurement(task, n, seconds, "KMeans", kmeans_seconds, kmeans_target)
    yield Measurement(task, n, seconds, "GaussianMixture", em_seconds, em_target)


def _measure_scaling(
    task: str, function: Callable[[Floats], object], data: Floats
) -> Iterator[Measurement]:
    """Compare the time on `data` with that on a tenth of it, and the peak memory with its size."""
    n = len(data)
    tenth_seconds, seconds = time_interleaved(
        partial(function, data[: n // 10]), partial(function, data)
    )
    yield Measurement(task, n, seconds, "12 x a tenth of the data", 12 * tenth_seconds, 1)
    tracemalloc.start()
    function(data)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    peak_megabytes, max_megabytes = peak_bytes / 1e6, data.nbytes * 8e-6
    yield Measurement(f"{task}, memory", n, peak_megabytes, "8 x the data", max_megabytes, 1, "MB")
