"""Divides the real line into cells, and summarises each cell by weighted nodes for EM.

The ψ test compares a sample with a mixture cell by cell. A resample is then one multinomial draw
over the cells, whose cost does not depend on the sample size.
"""

import math
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from densitylab.core.sample import Sample
from densitylab.mixture.em import Nodes
from densitylab.numerics.binning import compute_gauss_nodes
from densitylab.shapes.normal_mixture import compute_mixture_cdf
from densitylab.utils.typing import Floats, Ints

_MIN_CELLS_PER_COMPONENT = 8
_CUTOFF_RADIUS = 6.0  # A component is negligible beyond this many sds from its mean.
_QUADRATURE_GRID = np.linspace(-_CUTOFF_RADIUS, _CUTOFF_RADIUS, 601)


class Grouping(NamedTuple):
    """Cells of the real line, with nodes that represent a mixture within each cell."""

    edges: Floats  # The interior edges; the first and the last cell are unbounded.
    nodes: Nodes  # Two in each cell, with weights that sum to 1 within the cell.
    cell_indices: Ints  # The cell of each node.


def make_nodes(
    z: Floats, w: Floats, cell_starts: Ints, min_sd: float, observations_per_cell: float = 1.0
) -> Nodes:
    """Make nodes on which no component can be narrower than `min_sd`, or than its cell resolves.

    A component with c times its cell's variance distinguishes the nodes from the original values,
    and gains a log-likelihood proportional to exp(-π²c / 3) times `observations_per_cell`. So c
    rises with that count; otherwise BIC would select such components in samples of millions.
    """
    nodes, weights, cell_variances = compute_gauss_nodes(z, w, cell_starts)
    c = 1.5 + 3 / math.pi**2 * math.log(max(observations_per_cell / 100, 1.0))
    return Nodes(nodes, weights, np.sqrt(np.maximum(c * cell_variances, min_sd * min_sd)))


def make_cell_edges(mixture: Floats, cell_count: int) -> Floats:
    """Make unsorted edges of about `cell_count` cells, allocated to the components by weight."""
    component_edges = [
        mean + sd * _make_standard_edges(max(round(cell_count * weight), _MIN_CELLS_PER_COMPONENT))
        for weight, mean, sd in mixture.T
    ]
    return np.concatenate(component_edges)


@cache
def _make_standard_edges(cell_count: int) -> Floats:
    """Make cell edges for the standard normal density, with less mass per cell in the tails."""
    probabilities = np.sin(0.5 * np.pi * np.arange(1, cell_count) / cell_count) ** 2
    return np.array([-_CUTOFF_RADIUS, *map(NormalDist().inv_cdf, probabilities), _CUTOFF_RADIUS])


def group_mixture(mixture: Floats, edges: Floats, min_sd: float) -> tuple[Grouping, Floats]:
    """Return nodes that represent `mixture` within each cell, and the probability of each cell."""
    weights, means, sds = mixture
    grid = np.union1d(means[:, None] + sds[:, None] * _QUADRATURE_GRID, edges)
    points = 0.5 * (grid[:-1] + grid[1:])
    masses = np.diff(compute_mixture_cdf(grid, weights, means, sds))
    # Even a tiny mass in the middle of a wide gap would inflate the sd of a refitted component.
    is_within_cutoff = np.abs(points - means[:, None]) < _CUTOFF_RADIUS * sds[:, None]
    is_kept = (masses > 0) & is_within_cutoff.any(axis=0)
    points, masses = points[is_kept], masses[is_kept]
    cell_starts = np.unique([0, *points.searchsorted(edges, "right"), len(points)])
    z, w, min_sds = make_nodes(points, masses, cell_starts, min_sd)
    cell_indices = edges.searchsorted(z)
    cell_masses = np.bincount(cell_indices, w, len(edges) + 1)
    nodes = Nodes(z, w / cell_masses[cell_indices], min_sds)
    return Grouping(edges, nodes, cell_indices), cell_masses / w.sum()


def compute_cell_weights(sample: Sample, edges: Floats) -> tuple[Floats, Floats]:
    """Return each cell's total weight, and the weight of one effective observation near the cell.

    The second is Kish's Σw² / Σw over a window of ranks, since weights may depend on the value.
    """
    cell_starts = np.concatenate([[0], sample.z.searchsorted(edges, "right"), [len(sample.z)]])
    is_occupied = cell_starts[:-1] < cell_starts[1:]
    cell_weights, cell_squares = np.zeros((2, len(is_occupied)))
    cell_weights[is_occupied] = np.add.reduceat(sample.w, cell_starts[:-1][is_occupied])
    cell_squares[is_occupied] = np.add.reduceat(sample.w**2, cell_starts[:-1][is_occupied])
    cumulative_weights = np.append(0.0, cell_weights.cumsum())
    cumulative_squares = np.append(0.0, cell_squares.cumsum())
    window_centers = cumulative_weights[1:] - 0.5 * cell_weights
    window = np.clip(window_centers + sample.n**-0.5 * np.array([[-1], [1]]), 0, 1)
    low, high = np.interp(window, cumulative_weights, cumulative_squares)
    return cell_weights, np.maximum((high - low) / (window[1] - window[0]), 1e-3 / len(sample.z))
