"""Combines an estimator with a clusterer: fits each cluster separately, and mixes the estimates."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from densitylab.clustering.partition import Clusterer, Partition
from densitylab.core.density import Density
from densitylab.core.registry import Estimator, declare_options, get_option_names
from densitylab.core.sample import Sample
from densitylab.shapes.location_scale import LocationScale
from densitylab.shapes.mixture import Mixture
from densitylab.shapes.normal_mixture import NormalMixture
from densitylab.shapes.truncated import truncate_to_bounds
from densitylab.utils.errors import InputError
from densitylab.utils.validation import check_number

_LARGE_ROW_COUNT = 100_000  # Above this, saving memory is worth its overhead in time.
_CACHEABLE_TYPES = (str, int, float, type(None))  # An option of these is identified by its repr.

# A standardised subsample with its center and scale, or the density of a cluster too small to fit.
type _Cluster = tuple[Sample, float, float] | Density


def make_clustered_estimator(
    estimator: Estimator,
    clusterer: Clusterer,
    describe_clusterer: Callable[..., dict[str, Any]] = lambda sample, **options: {},
) -> Estimator:
    """Make an estimator that applies `estimator` within each cluster that `clusterer` finds.

    It takes the options of both, and `min_cluster`: a cluster with fewer observations, or with one
    distinct value, gets a normal density. With one cluster the result is exactly the plain fit.
    `describe_clusterer` takes the arguments of `clusterer`, and returns further entries for `info`.
    """
    estimator_names, clusterer_names = get_option_names(estimator), get_option_names(clusterer)

    @declare_options(*dict.fromkeys(estimator_names + clusterer_names))
    def fit(sample: Sample, min_cluster: float = 10, **options: Any) -> Density:
        min_size = check_number("min_cluster", min_cluster, 2)
        estimator_options = {name: options[name] for name in options if name in estimator_names}
        clusterer_options = {name: options[name] for name in options if name in clusterer_names}

        def compute_clusters() -> tuple[list[float], list[_Cluster], dict[str, Any]]:
            return (
                *_split_sample(sample, clusterer(sample, **clusterer_options), min_size),
                describe_clusterer(sample, **clusterer_options),
            )

        if all(isinstance(value, _CACHEABLE_TYPES) for value in clusterer_options.values()):
            cache_key = clusterer, min_size, repr(clusterer_options)
            weights, clusters, clusterer_info = sample.get_or_compute(cache_key, compute_clusters)
        else:
            weights, clusters, clusterer_info = compute_clusters()

        if len(weights) == 1:
            density = estimator(sample, **estimator_options)
            parts = [dict(density.info)]
            density.info = {"clusters": 1, "weights": [1.0], "parts": parts, **clusterer_info}
            return density
        estimates = [_fit_cluster(cluster, estimator, estimator_options) for cluster in clusters]
        density = Mixture([truncate_to_bounds(estimate, sample) for estimate in estimates], weights)
        density.info = {
            "clusters": len(estimates),
            "weights": weights,
            "parts": [estimate.info for estimate in estimates],
            **clusterer_info,
        }
        return density

    return fit


def _split_sample(
    sample: Sample, partition: Partition, min_size: float
) -> tuple[list[float], list[_Cluster]]:
    """Return the cluster weights and the clusters. A single cluster is not extracted."""
    # Rounding can give a weight of 1 + 2e-16.
    weights = [min(weight, 1.0) for weight in partition.weights.tolist()]
    if len(weights) == 1:
        return weights, []
    if len(sample.z) > _LARGE_ROW_COUNT:  # Free the 64-bit labels before allocating subsamples.
        compact_labels = partition.labels.astype(np.min_scalar_type(len(weights)))
        partition = partition._replace(labels=compact_labels)
    return weights, [
        _extract_cluster(sample, partition, label, min_size) for label in range(len(weights))
    ]


def _extract_cluster(sample: Sample, partition: Partition, label: int, min_size: float) -> _Cluster:
    """Return the subsample with `label`, or its normal density if it cannot be fitted."""
    try:
        mask = partition.labels == label
        rows = _simplify_mask(mask) if len(mask) > _LARGE_ROW_COUNT else mask
        subsample, center, scale = sample.select_rows(rows)
        if subsample.n >= min_size:
            return subsample, center, scale
    except InputError:  # The cluster has fewer than 2 distinct values.
        pass
    mean, sd = float(partition.means[label]), float(partition.sds[label])
    normal = NormalMixture([1.0], [mean], [sd])
    normal.info = {"mean": sample.to_data_location(mean), "sd": sample.to_data_scale(sd)}
    return normal


def _simplify_mask(mask: NDArray[np.bool_]) -> NDArray[np.bool_] | slice:
    """Return a slice, which avoids copies, if `mask` selects consecutive rows, as is usual."""
    start, row_count = int(mask.argmax()), np.count_nonzero(mask)
    rows = slice(start, start + row_count)
    return rows if np.count_nonzero(mask[rows]) == row_count else mask


def _fit_cluster(cluster: _Cluster, estimator: Estimator, options: dict[str, Any]) -> Density:
    """Return the density of `cluster`, in the standard units of the whole sample."""
    if isinstance(cluster, Density):
        return cluster
    subsample, center, scale = cluster
    estimate = estimator(subsample, **options)
    density = LocationScale(truncate_to_bounds(estimate, subsample), center, scale)
    density.info = estimate.info
    return density
