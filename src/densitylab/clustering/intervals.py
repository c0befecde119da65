"""Clusters a sample into intervals, and selects their number by BIC.

A cut is the index of the first point of a cluster other than the first cluster.
"""

import math
from collections.abc import Callable

import numpy as np

from densitylab.clustering.partition import Partition, make_interval_labels
from densitylab.core.sample import Sample
from densitylab.mixture.em import run_e_step
from densitylab.mixture.fitting import (
    MixtureOptions,
    check_options,
    compute_component_range,
    compute_min_sd,
)
from densitylab.numerics.binning import compute_gauss_nodes, partition_by_rank, partition_by_width
from densitylab.utils.typing import Floats, Ints

_CELL_COUNT = 2048

# Takes ascending points, their weights and `max_clusters`; returns the cuts for 1, 2, ... clusters.
type CutFinder = Callable[[Floats, Floats, int], list[Ints]]


def cluster_by_intervals(
    sample: Sample, find_cuts: CutFinder, options: MixtureOptions
) -> Partition:
    """Partition `sample` at the cuts from `find_cuts`.

    Unless `options.components` is given, the number of clusters maximises the BIC of the normal
    mixture that has each cluster's weight, mean and sd. Unlike the silhouette and other criteria
    that compare clusters with each other, BIC can select a single cluster.
    """
    check_options(options)
    if options.binned and len(sample.z) > 2 * _CELL_COUNT:
        cell_starts = partition_by_rank(sample.z, sample.w, _CELL_COUNT)
    else:
        cell_starts = partition_by_width(sample.z, 0.0)
    z, w, _ = compute_gauss_nodes(sample.z, sample.w, cell_starts)
    min_clusters, max_clusters = compute_component_range(sample, options, len(z))
    min_sd, penalty = compute_min_sd(sample), 1.5 * math.log(sample.n) / sample.n

    def compute_score(cuts: Ints) -> float:
        partition = Partition.from_labels(z, w, make_interval_labels(cuts, len(z)), min_sd)
        mixture = np.array([partition.weights, partition.means, partition.sds])
        return run_e_step(z, w, mixture, np.empty((len(cuts) + 2, len(z)))) - len(cuts) * penalty

    candidates = find_cuts(z, w, min(max_clusters, len(z)))[min_clusters - 1 :]
    node_cuts = max(candidates, key=compute_score)
    row_cuts = sample.z.searchsorted(0.5 * (z[node_cuts - 1] + z[node_cuts]))
    # A cut between the two nodes of one cell may separate no values.
    row_cuts = np.unique(row_cuts[row_cuts > 0])
    labels = make_interval_labels(row_cuts, len(sample.z))
    return Partition.from_labels(sample.z, sample.w, labels, min_sd)
