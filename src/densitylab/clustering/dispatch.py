"""Resolves the `clusterer` option of the clustered methods."""

from typing import Any

from densitylab.clustering.combination import make_clustered_estimator
from densitylab.clustering.custom import run_custom_clusterer
from densitylab.clustering.intervals import cluster_by_intervals
from densitylab.clustering.kmeans import find_kmeans_cuts
from densitylab.clustering.partition import Partition
from densitylab.clustering.ward import find_ward_cuts
from densitylab.core.registry import Estimator, declare_options
from densitylab.core.sample import Sample
from densitylab.mixture.em import assign_components
from densitylab.mixture.fitting import MixtureOptions, fit_mixture, get_test_results
from densitylab.utils.errors import InputError

_CUT_FINDERS = {"kmeans": find_kmeans_cuts, "hierarchical": find_ward_cuts}
_INTERVAL_OPTIONS = {"components", "max_components", "binned"}
_CUSTOM_OPTIONS = {"binned"}  # It is accepted because some estimators take it too.


def make_clustered_method(estimator: Estimator) -> Estimator:
    """Make the clustered version of `estimator`, which takes the `clusterer` option."""
    return make_clustered_estimator(estimator, cluster_sample, _describe_clusterer)


@declare_options(*MixtureOptions._fields)
def cluster_sample(sample: Sample, clusterer: Any = "em", **options: Any) -> Partition:
    """Partition `sample` with `clusterer`, as `densitylab.estimators.cakde.fit` documents it."""
    name = clusterer if isinstance(clusterer, str) else None
    if name == "em":
        return cluster_by_mixture(sample, **options)
    if name in _CUT_FINDERS:
        _check_supported_options(options, _INTERVAL_OPTIONS, clusterer)
        return cluster_by_intervals(sample, _CUT_FINDERS[name], MixtureOptions(**options))
    if isinstance(clusterer, type):
        raise InputError(
            f"clusterer must be an instance, such as {clusterer.__name__}(); "
            f"got the class {clusterer.__name__}"
        )
    if callable(clusterer) or hasattr(clusterer, "fit_predict"):
        _check_supported_options(options, _CUSTOM_OPTIONS, clusterer)
        return run_custom_clusterer(sample, clusterer)
    raise InputError(
        "clusterer must be 'em', 'kmeans', 'hierarchical', a function or an object with "
        f"fit_predict; got {clusterer!r:.60}"
    )


@declare_options(*MixtureOptions._fields)
def cluster_by_mixture(sample: Sample, **options: Any) -> Partition:
    """Assign each value to its most probable component of the fitted Gaussian mixture.

    The cluster weights are the mixing weights, which are the mean posterior probabilities.
    """
    mixture = fit_mixture(sample, MixtureOptions(**options)).parameters
    return Partition(assign_components(sample.z, mixture)[0], *mixture)


def _check_supported_options(options: dict[str, Any], supported: set[str], clusterer: Any) -> None:
    """Raise `InputError` if `options` has a name that is not in `supported`."""
    if unsupported := options.keys() - supported:
        name = min(unsupported)
        raise InputError(
            f"{name} requires clusterer='em'; "
            f"got {name}={options[name]!r}, clusterer={clusterer!r:.60}"
        )


def _describe_clusterer(sample: Sample, clusterer: Any = "em", **options: Any) -> dict[str, Any]:
    """Return the `info` entries about `clusterer`: the ψ tests for "em", and otherwise its name."""
    if isinstance(clusterer, str) and clusterer == "em":
        return get_test_results(sample, MixtureOptions(**options))
    name = getattr(clusterer, "__name__", type(clusterer).__name__)
    return {"clusterer": clusterer if isinstance(clusterer, str) else name}
