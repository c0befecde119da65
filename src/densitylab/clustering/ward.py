"""Ward's hierarchical clustering in one dimension, where only adjacent clusters are merged."""

import numpy as np

from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.utils.typing import Floats, Ints


def find_ward_cuts(z: Floats, w: Floats, max_clusters: int) -> list[Ints]:
    """Return the indices in ascending `z` where a cluster starts, for 1 to `max_clusters`."""
    cuts_by_descending_cost = 1 + np.argsort(-_compute_merge_costs(z, w)[1:], kind="stable")
    return [np.sort(cuts_by_descending_cost[:cut_count]) for cut_count in range(max_clusters)]


@jit_compile
def _compute_merge_costs(z: Floats, w: Floats) -> Floats:
    """Compute for each index i > 0 the cost of the merge that joins points i - 1 and i.

    Two clusters that are mutual nearest neighbours may be merged in any order, which gives linear
    time. The clusters form a doubly linked list, and each is identified by its first index.
    """
    m = len(z)
    means, weights, costs = z.copy(), w.copy(), np.zeros(m)
    predecessors, successors = np.empty(m + 1, np.int64), np.empty(m, np.int64)
    for i in range(m):
        predecessors[i], successors[i] = max(i - 1, 0), i + 1
    left = 0
    while successors[0] < m:
        right = successors[left]
        cost = _compute_cost(means, weights, left, right)
        if successors[right] < m and _compute_cost(means, weights, right, successors[right]) < cost:
            left = right
            continue
        costs[right] = cost
        weights[left] += weights[right]
        means[left] += (means[right] - means[left]) * (weights[right] / weights[left])
        successors[left] = successors[right]
        predecessors[successors[left]] = left
        left = predecessors[predecessors[left]]
    return costs


@jit_inline
def _compute_cost(means: Floats, weights: Floats, a: int, b: int) -> float:
    """Compute the increase in the sum of squares from merging clusters `a` and `b`."""
    return weights[a] * (weights[b] / (weights[a] + weights[b])) * (means[b] - means[a]) ** 2
