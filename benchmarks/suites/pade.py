"""The Padé estimators and the smoothed histogram, each fitted and evaluated at its sample."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from scipy.ndimage import gaussian_filter1d

from benchmarks import peers
from benchmarks.timing import Measurement, time_interleaved
from benchmarks.workload import fit_and_evaluate
from densitylab.utils.typing import Floats
from study.densities import get_true_density

_PADE_METHODS = ("pade1", "pade2")
_DENSITY_NAMES = ("mixture", "beta", "gamma", "exponential", "separated_bimodal")
_SAMPLE_SIZE = 300
# This many samples are timed together, because the time of the order selection varies between them.
_SAMPLE_COUNT = 8


def run_suite() -> Iterator[Measurement]:
    """Time the Padé estimators on several densities, and all three methods at several sizes."""
    rng = np.random.default_rng(1)
    for density_name in _DENSITY_NAMES:
        density = get_true_density(density_name)
        samples = [density.sample(_SAMPLE_SIZE, rng) for _ in range(_SAMPLE_COUNT)]
        estimators = [partial(fit_and_evaluate, method) for method in _PADE_METHODS]
        *pade_seconds, scipy_seconds = _time_per_sample([*estimators, peers.run_scipy_kde], samples)
        for method, seconds in zip(_PADE_METHODS, pade_seconds, strict=True):
            task = f"{method}, {density_name}"
            yield Measurement(task, _SAMPLE_SIZE, seconds, "scipy gaussian_kde", scipy_seconds, 1.0)

    for n in (50, 400, 3200, 1_000_000):
        x = get_true_density("mixture").sample(n, rng)
        for method in _PADE_METHODS:
            (seconds,) = time_interleaved(partial(fit_and_evaluate, method, x), budget_seconds=0.3)
            yield Measurement(method, n, seconds)
        seconds, numpy_seconds = time_interleaved(
            partial(fit_and_evaluate, "qhbs", x), partial(_run_filtered_histogram, x)
        )
        target_ratio = 1.0 if n == 50 else 2.0
        yield Measurement(
            "qhbs", n, seconds, "numpy histogram, filtered", numpy_seconds, target_ratio
        )


def _time_per_sample(
    estimators: Sequence[Callable[[Floats], Floats]], samples: Sequence[Floats]
) -> list[float]:
    """Measure the CPU seconds of each of `estimators`, averaged over `samples`."""

    def run_on_samples(estimator: Callable[[Floats], Floats]) -> list[Floats]:
        return [estimator(x) for x in samples]

    functions = [partial(run_on_samples, estimator) for estimator in estimators]
    return [seconds / len(samples) for seconds in time_interleaved(*functions)]


def _run_filtered_histogram(x: Floats) -> Floats:
    """Smooth a histogram of `x` with a Gaussian filter, and evaluate it at `x`.

    No other package implements `qhbs`. This is the most similar estimator in NumPy and SciPy.
    """
    pdf_values, edges = np.histogram(x, 20, density=True)
    return np.interp(x, (edges[1:] + edges[:-1]) / 2, gaussian_filter1d(pdf_values, 1.25))
