"""Exact k-means in one dimension: its clusters are intervals, so dynamic programming applies."""

import math

import numpy as np

from densitylab.numerics.compile import jit_compile
from densitylab.utils.typing import Floats, Ints


def find_kmeans_cuts(z: Floats, w: Floats, max_clusters: int) -> list[Ints]:
    """Return the indices in ascending `z` where a cluster starts, for 1 to `max_clusters`."""
    # The sums accumulate outwards from the center, so that an outlier cannot absorb other terms.
    terms, center_index = np.array([w, w * z, w * z * z]), int(z.searchsorted(0.0))
    cumulative_sums = np.zeros((3, len(z) + 1))
    cumulative_sums[:, :center_index] = -terms[:, :center_index][:, ::-1].cumsum(axis=1)[:, ::-1]
    cumulative_sums[:, center_index + 1 :] = terms[:, center_index:].cumsum(axis=1)
    last_starts, solutions = _compute_last_starts(cumulative_sums, max_clusters), []
    for cluster_count in range(1, max_clusters + 1):
        stops = [len(z)]
        for k in range(cluster_count - 1, 0, -1):
            stops.append(last_starts[k, stops[-1]])
        solutions.append(np.array(stops[:0:-1], np.int64))
    return solutions


@jit_compile
def _compute_last_starts(cumulative_sums: Floats, max_clusters: int) -> Ints:
    """Tabulate at [k, stop] the start of the last of the optimal k + 1 clusters of z[:stop].

    The rows of `cumulative_sums` accumulate w, wz and wz². The start is non-decreasing in `stop`,
    so each one is searched for between two that are already known.
    """
    sum_w, sum_wz, sum_wzz = cumulative_sums[0], cumulative_sums[1], cumulative_sums[2]
    m = len(sum_w) - 1
    last_starts = np.zeros((max_clusters, m + 1), np.int64)
    previous_costs, costs = np.zeros(m + 1), np.zeros(m + 1)
    for k in range(max_clusters):
        stride = 1 << int(math.log2(m))
        while stride:
            for stop in range(stride, m + 1, 2 * stride):
                low = max(last_starts[k, stop - stride], k)
                high = last_starts[k, stop + stride] if stop + stride <= m else m if k else 0
                costs[stop], last_starts[k, stop] = math.inf, low
                for start in range(low, min(high + 1, stop)):
                    cost = previous_costs[start]
                    if stop - start > 1:
                        weight = max(sum_w[stop] - sum_w[start], 1e-300)
                        explained_squares = (sum_wz[stop] - sum_wz[start]) ** 2 / weight
                        cost += max((sum_wzz[stop] - sum_wzz[start]) - explained_squares, 0.0)
                    if cost < costs[stop]:
                        costs[stop], last_starts[k, stop] = cost, start
            stride //= 2
        previous_costs, costs = costs, previous_costs
    return last_starts
