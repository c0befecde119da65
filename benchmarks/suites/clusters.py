"""The ψ test, k-means and Ward's method, on the trimodal density."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans

import densitylab as dl
from benchmarks.timing import Measurement, time_interleaved
from densitylab.clustering.dispatch import cluster_sample
from densitylab.utils.typing import Floats
from study.densities import get_true_density

_MAX_SCIPY_SAMPLE_SIZE = 3200  # SciPy's linkage takes quadratic time and memory.


def run_suite() -> Iterator[Measurement]:
    """Time the ψ test against BIC, and the two clusterers against scikit-learn's and SciPy's."""
    for n in (50, 400, 3200, 1_000_000):
        x = get_true_density("trimodal").sample(n, seed=n)
        psi_seconds, bic_seconds = time_interleaved(
            partial(dl.fit, x, "gmm", criterion="psi"), partial(dl.fit, x, "gmm", criterion="bic")
        )
        yield Measurement("gmm by the ψ test", n, psi_seconds, "gmm by BIC", bic_seconds)

        seconds, sklearn_seconds = time_interleaved(
            partial(_run_clusterer, x, "kmeans"), partial(_run_sklearn_kmeans, x)
        )
        yield Measurement(
            "k-means, 3 clusters", n, seconds, "scikit-learn, one start", sklearn_seconds
        )

        run_ward = partial(_run_clusterer, x, "hierarchical")
        if n <= _MAX_SCIPY_SAMPLE_SIZE:
            seconds, scipy_seconds = time_interleaved(run_ward, partial(_run_scipy_ward, x))
            yield Measurement("Ward, 3 clusters", n, seconds, "SciPy", scipy_seconds)
        else:
            (seconds,) = time_interleaved(run_ward)
            yield Measurement("Ward, 3 clusters", n, seconds)


def _run_clusterer(x: Floats, clusterer: str) -> np.ndarray:
    """Label `x` with three clusters by densitylab's `clusterer`."""
    return cluster_sample(dl.Sample.from_values(x), clusterer, components=3).labels


def _run_sklearn_kmeans(x: Floats) -> np.ndarray:
    """Label `x` with three clusters by scikit-learn's k-means, from one initialisation."""
    return KMeans(3, n_init=1, random_state=0).fit_predict(x[:, None])


def _run_scipy_ward(x: Floats) -> np.ndarray:
    """Label `x` with three clusters by SciPy's Ward linkage."""
    return hierarchy.fcluster(hierarchy.ward(x[:, None]), 3, "maxclust")
