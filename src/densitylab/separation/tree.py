"""The cluster tree, which splits the points recursively, each subset at its own scale."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from densitylab.numerics.compile import jit_compile
from densitylab.separation.classifier import PeakClassifier
from densitylab.separation.histogram import generate_histograms
from densitylab.separation.search import compute_grid_resolution, select_peaks
from densitylab.separation.subsampling import subsample_rows
from densitylab.separation.watershed import PeakThresholds
from densitylab.utils.typing import Floats, Ints

_MAX_RECURSION_DEPTH = 30


@dataclass(eq=False)
class ClusterNode:
    """A subset of the points: either one group (a leaf) or a split into `children`.

    Attributes
    ----------
    center
        The median of each column.
    classifier
        The classifier that assigns points to `children`, or None for a leaf.
    children
        One node for each peak of `classifier`.
    label
        The label of a leaf's group, or -1 for an internal node.
    binned_point_count
        The number of points that were binned in this subtree, which measures the search's cost.
    """

    center: Floats
    classifier: PeakClassifier | None = None
    children: list[ClusterNode] = field(default_factory=list)
    label: int = -1
    binned_point_count: int = 0

    def iterate_nodes(self) -> Iterator[ClusterNode]:
        """Yield the nodes of this subtree in preorder."""
        yield self
        for child in self.children:
            yield from child.iterate_nodes()

    def list_leaves(self) -> list[ClusterNode]:
        """List the leaves of this subtree in order of their labels."""
        leaves = (node for node in self.iterate_nodes() if not node.children)
        return sorted(leaves, key=lambda leaf: leaf.label)

    def predict_labels(self, points: Floats, rule: str) -> Ints:
        """Return the label of the leaf that `rule` assigns each of `points` to."""
        if self.classifier is None:
            return np.full(len(points), self.label)
        # The points of an internal child get a negative code, which the recursion replaces.
        codes = [-1 - k if child.children else child.label for k, child in enumerate(self.children)]
        labels = self.classifier.classify(points, rule, np.array(codes))
        for code, child in zip(codes, self.children, strict=True):
            if code < 0:
                row_indices = np.flatnonzero(labels == code)
                labels[row_indices] = child.predict_labels(points.take(row_indices, axis=0), rule)
        return labels


def build_tree(points: Floats, thresholds: PeakThresholds) -> ClusterNode:
    """Build the tree of `points`, and label its leaves in lexicographic order of their centers."""
    root = _build_subtree(points, thresholds, depth=0)
    for label, leaf in enumerate(sorted(root.list_leaves(), key=lambda leaf: tuple(leaf.center))):
        leaf.label = label
    return root


def _build_subtree(points: Floats, thresholds: PeakThresholds, depth: int) -> ClusterNode:
    """Split `points` among their significant peaks, and recurse into each basin."""
    node = ClusterNode(np.median(subsample_rows(points), axis=0))
    if len(points) < 2 * thresholds.min_size or depth == _MAX_RECURSION_DEPTH:
        return node
    resolution = compute_grid_resolution(len(points))
    histograms = list(generate_histograms(points, resolution, thresholds.min_size))
    if peaks := select_peaks(histograms, thresholds):
        node.classifier = PeakClassifier(peaks)
        sorted_points, offsets = _sort_by_label(
            points, node.classifier.classify(points, "basins"), len(peaks)
        )
        node.children = [
            _build_subtree(sorted_points[start:stop], thresholds, depth + 1)
            for start, stop in pairwise(offsets)
        ]
    binned_in_children = sum(child.binned_point_count for child in node.children)
    node.binned_point_count = len(histograms) * len(points) + binned_in_children
    return node


def _sort_by_label(points: Floats, labels: Ints, label_count: int) -> tuple[Floats, Ints]:
    """Sort `points` by a counting sort. Label k gets rows `offsets[k]` to `offsets[k + 1]`."""
    offsets = np.concatenate([[0], np.cumsum(np.bincount(labels, minlength=label_count))])
    sorted_points = np.empty_like(points)
    _scatter_points(points, labels, offsets.copy(), sorted_points)
    return sorted_points, offsets


@jit_compile
def _scatter_points(points: Floats, labels: Ints, next_rows: Ints, sorted_points: Floats) -> None:
    """Copy each point to row `next_rows[label]` of `sorted_points`, and increment that entry."""
    for k in range(len(points)):
        row = next_rows[labels[k]]
        sorted_points[row, 0], sorted_points[row, 1] = points[k, 0], points[k, 1]
        next_rows[labels[k]] = row + 1
