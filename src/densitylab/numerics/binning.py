"""Compression of a sorted sample into a few hundred weighted quadrature nodes.

The values in each cell are replaced by the two nodes of their Gauss quadrature rule, which have the
same mass, mean, variance and skewness. A sum over the nodes is exact for any function that is cubic
within each cell. For a smooth function, its error is of fourth order in the cell width. Empty
intervals get no cells, so an outlier does not reduce the resolution elsewhere.
"""

import math

import numpy as np

from densitylab.numerics.compile import jit_compile
from densitylab.utils.typing import Floats, Ints


@jit_compile
def partition_by_width(z: Floats, width: float) -> Ints:
    """Partition the ascending `z` into cells that span at most `width`.

    Return the start index of each cell, followed by ``len(z)``.
    """
    cell_starts, count, cell_end = np.empty(len(z) + 1, np.int64), 0, -math.inf
    for i in range(len(z)):
        if z[i] > cell_end:
            cell_starts[count], cell_end = i, z[i] + width
            count += 1
    cell_starts[count] = len(z)
    return cell_starts[: count + 1]


@jit_compile
def partition_by_rank(z: Floats, w: Floats, cell_count: int) -> Ints:
    """Partition the ascending `z` into cells that are narrower in dense regions and at both ends.

    With m = `cell_count`, about m cells start at the quantiles sin²(πj / 2m) under the weights `w`.
    Up to m more start wherever a cell would span more than 2 / m of the range. Equal values always
    share a cell. Return the start index of each cell, followed by ``len(z)``.
    """
    cell_starts, count = np.empty(2 * cell_count + 3, np.int64), 0
    # The factors differ slightly from 2 and 0.5, so that no cell boundary coincides with the
    # lattice of rounded data or of equal weights.
    max_width, angle_step = 1.99973 * (z[-1] - z[0]) / cell_count, 0.5001 * math.pi / cell_count
    cumulative_weight, end_rank, cell_end = 0.0, 0.0, -math.inf
    for i in range(len(z)):
        rank = cumulative_weight + 0.5 * w[i]
        if (z[i] > cell_end or rank > end_rank) and (i == 0 or z[i] > z[i - 1]):
            cell_starts[count], cell_end = i, z[i] + max_width
            count += 1
            j = int(math.asin(math.sqrt(min(rank, 1.0))) / angle_step) + 1
            end_rank = math.sin(j * angle_step) ** 2 if j < cell_count else 2.0
        cumulative_weight += w[i]
    cell_starts[count] = len(z)
    return cell_starts[: count + 1]


@jit_compile
def compute_gauss_nodes(z: Floats, w: Floats, cell_starts: Ints) -> tuple[Floats, Floats, Floats]:
    """Compute the two-point Gauss quadrature rule of each cell in `cell_starts`.

    Return the ascending nodes, their weights, and the variance of each node's cell. A cell of one
    or two values is represented exactly by those values, so its variance is reported as 0.
    """
    max_count = 2 * (len(cell_starts) - 1)
    nodes, weights, variances = np.empty(max_count), np.empty(max_count), np.zeros(max_count)
    count = 0
    for cell in range(len(cell_starts) - 1):
        cell_values = z[cell_starts[cell] : cell_starts[cell + 1]]
        cell_weights = w[cell_starts[cell] : cell_starts[cell + 1]]
        first, last = cell_values[0], cell_values[-1]
        if len(cell_values) == 2 and last > first:
            nodes[count], nodes[count + 1] = first, last
            weights[count], weights[count + 1] = cell_weights[0], cell_weights[1]
            count += 2
            continue
        mass = mean = sum_of_squares = sum_of_cubes = 0.0
        for i in range(len(cell_values)):
            mass += cell_weights[i]
            mean += cell_weights[i] * (cell_values[i] - first)
        mean = first + mean / mass
        for i in range(len(cell_values)):
            deviation = cell_values[i] - mean
            sum_of_squares += cell_weights[i] * deviation * deviation
            sum_of_cubes += cell_weights[i] * deviation * deviation * deviation
        if last == first or sum_of_squares <= 1e-12 * mass * (last - first) ** 2:
            nodes[count], weights[count] = min(max(mean, first), last), mass
            count += 1
            continue
        skew_shift = 0.5 * sum_of_cubes / sum_of_squares
        half_width = math.sqrt(skew_shift * skew_shift + sum_of_squares / mass)
        nodes[count] = max(mean + (skew_shift - half_width), first)
        nodes[count + 1] = min(mean + (skew_shift + half_width), last)
        weights[count] = mass * (half_width + skew_shift) / (2 * half_width)
        weights[count + 1] = mass * (half_width - skew_shift) / (2 * half_width)
        variances[count] = variances[count + 1] = sum_of_squares / mass
        count += 2
    return nodes[:count], weights[:count], variances[:count]
