"""Gaussian kernel estimates, evaluated in constant time per point by table interpolation."""

import math
from functools import cached_property
from typing import override

import numpy as np

from densitylab.core.sample import Sample
from densitylab.numerics.binning import compute_gauss_nodes, partition_by_width
from densitylab.numerics.compile import jit_compile
from densitylab.numerics.gaussian_sums import (
    compute_gaussian_sum_cdf,
    compute_gaussian_sum_logpdf,
    select_tail_kernels,
)
from densitylab.numerics.special import INV_SQRT_2PI, exp
from densitylab.shapes.normal_mixture import NormalMixture, compute_mixture_pdf
from densitylab.utils.typing import Floats, Ints

# Not a round number, so that cell edges do not coincide with the lattice of rounded data.
_CELLS_PER_BANDWIDTH = 2.0001
# At this grid resolution, the error of cubic interpolation is within 3e-5 of the peak density.
_STEPS_PER_BANDWIDTH = 4
# The grid has at most this many steps on each side of 0. Points beyond it are summed directly.
_MAX_STEPS_PER_SIDE = 4096
# Values below this fraction of the maximum are summed directly too, to bound their relative error.
_MIN_RELATIVE_VALUE = 1e-5
# A kernel is negligible beyond this many bandwidths from its mean.
_CUTOFF_RADIUS = 8.0
# This many tail points share one selection of kernels.
_TAIL_BLOCK_SIZE = 192


def compute_kernel_nodes(sample: Sample, bandwidth: float) -> tuple[Floats, Floats]:
    """Compress `sample` to ascending nodes and weights with nearly the same kernel sum.

    The approximation holds for Gaussian kernels of at least `bandwidth`, in standard units.
    """
    cell_starts = partition_by_width(sample.z, bandwidth / _CELLS_PER_BANDWIDTH)
    return compute_gauss_nodes(sample.z, sample.w, cell_starts)[:2]


def reflect_kernels(
    sample: Sample, weights: Floats, means: Floats, sds: Floats
) -> tuple[Floats, Floats, Floats]:
    """Add the reflections of the kernels about the bounds of `sample`, to reduce boundary bias.

    Return the weights, means and sds of all kernels. The means stay ascending, and the weights are
    renormalised. Without bounds, the arguments are returned unchanged.
    """
    if not sample.bounded:
        return weights, means, sds
    reflections = []
    for bound in (sample.lower, sample.upper):
        indices = np.flatnonzero(np.abs(means - bound) < _CUTOFF_RADIUS * sds)[::-1]
        reflections.append((weights[indices], 2 * bound - means[indices], sds[indices]))
    groups = reflections[0], (weights, means, sds), reflections[1]
    weights, means, sds = (np.concatenate(column) for column in zip(*groups, strict=True))
    return weights / weights.sum(), means, sds


class KernelSum(NormalMixture):
    """A normal mixture of many kernels, with ascending `means` in standard units.

    The pdf and cdf are interpolated from a table on a uniform grid around 0. Points outside the
    grid or in the far tails are summed directly.
    """

    def __init__(self, weights: Floats, means: Floats, sds: Floats) -> None:
        self.weights, self.means, self.sds = weights, means, sds
        self.step, self.grid, self.pdf_values, self.slopes = _tabulate_pdf(weights, means, sds)

    @override
    def _pdf(self, z: Floats) -> Floats:
        table = self.step, self.grid[0], self.pdf_values, self.slopes
        values, pending = _interpolate_table(z, *table, _MIN_RELATIVE_VALUE, math.inf)
        if len(pending):
            pending = _fill_tail_values(z, pending, values, self.weights, self.means, self.sds)
        if len(pending):
            values[pending] = np.exp(self._compute_tail_logpdf(z[pending]))
        return values

    @override
    def _compute_tail_logpdf(self, z: Floats) -> Floats:
        return compute_gaussian_sum_logpdf(z, self.weights, self.means, self.sds)

    @override
    def _cdf(self, z: Floats) -> Floats:
        table = self.step, self.grid[0], self._cdf_values, self.pdf_values
        values, pending = _interpolate_table(
            z, *table, _MIN_RELATIVE_VALUE, 1 - _MIN_RELATIVE_VALUE
        )
        values[pending] = compute_gaussian_sum_cdf(z[pending], self.weights, self.means, self.sds)
        return values

    @cached_property
    def _cdf_values(self) -> Floats:
        """The cdf at each grid point."""
        return compute_gaussian_sum_cdf(self.grid, self.weights, self.means, self.sds)


@jit_compile
def _tabulate_pdf(
    weights: Floats, means: Floats, sds: Floats
) -> tuple[float, Floats, Floats, Floats]:
    """Return the step of a uniform grid, its points, and the pdf and its slope at each point."""
    min_sd, lower, upper = math.inf, 0.0, 0.0
    for k in range(len(sds)):
        min_sd, lower, upper = min(min_sd, sds[k]), min(lower, means[k]), max(upper, means[k])
    step = min_sd / _STEPS_PER_BANDWIDTH
    margin = 3 * _STEPS_PER_BANDWIDTH
    zero_index = int(min(-lower / step + margin, _MAX_STEPS_PER_SIDE))
    size = zero_index + int(min(upper / step + margin, _MAX_STEPS_PER_SIDE)) + 1
    grid, pdf_values, slopes = np.empty(size), np.zeros(size), np.zeros(size)
    for i in range(size):
        grid[i] = (i - zero_index) * step
    for k in range(len(weights)):
        mean, inverse_sd = means[k], 1.0 / sds[k]
        amplitude = INV_SQRT_2PI * weights[k] * inverse_sd
        start = int(min(max((mean - _CUTOFF_RADIUS * sds[k]) / step + zero_index, 0.0), size))
        stop = int(min(max((mean + _CUTOFF_RADIUS * sds[k]) / step + zero_index + 1, 0.0), size))
        points, pdf_slice = grid[start:stop], pdf_values[start:stop]
        slope_slice = slopes[start:stop]
        for i in range(len(points)):
            u = (points[i] - mean) * inverse_sd
            term = amplitude * exp(-0.5 * u * u)
            pdf_slice[i] += term
            slope_slice[i] -= term * u * inverse_sd
    return step, grid, pdf_values, slopes


@jit_compile
def _interpolate_table(
    z: Floats,
    step: float,
    origin: float,
    values: Floats,
    slopes: Floats,
    min_relative_value: float,
    max_value: float,
) -> tuple[Floats, Ints]:
    """Evaluate at `z` the cubic Hermite interpolant of `values` on the grid `origin + j * step`.

    Also return the indices whose results are invalid: those outside the grid, below
    `min_relative_value` times the largest of `values`, or above `max_value`.
    """
    result, invalid_indices, invalid_count = np.empty(len(z)), np.empty(len(z), np.int64), 0
    min_value = 0.0
    for value in values:
        min_value = max(min_value, min_relative_value * value)
    for i in range(len(z)):
        coordinate, value = (z[i] - origin) / step, -1.0
        if 0.0 <= coordinate < len(values) - 1:
            j = int(coordinate)
            u, delta = coordinate - j, values[j + 1] - values[j]
            correction = (1 - u) * (step * slopes[j] - delta) - u * (step * slopes[j + 1] - delta)
            value = values[j] + u * (delta + (1 - u) * correction)
        result[i] = value
        if not min_value <= value <= max_value:
            invalid_indices[invalid_count] = i
            invalid_count += 1
    return result, invalid_indices[:invalid_count]


@jit_compile
def _fill_tail_values(
    z: Floats, indices: Ints, values: Floats, weights: Floats, means: Floats, sds: Floats
) -> Ints:
    """Set `values` to the pdf at those `indices` where `z` is outside the range of `means`.

    Return the remaining indices; `indices` is overwritten. The estimate of one cluster is evaluated
    mostly outside that range, where the same few kernels dominate at every point.
    """
    tail_points, tail_indices = np.empty(len(indices)), np.empty(len(indices), np.int64)
    for end_index, sign in ((0, -1.0), (len(means) - 1, 1.0)):
        tail_count = remaining_count = 0
        for index in indices:
            if sign * (z[index] - means[end_index]) > 0:
                tail_points[tail_count], tail_indices[tail_count] = z[index], index
                tail_count += 1
            else:
                indices[remaining_count] = index
                remaining_count += 1
        indices = indices[:remaining_count]
        for start in range(0, tail_count, _TAIL_BLOCK_SIZE):
            block = tail_points[start : min(start + _TAIL_BLOCK_SIZE, tail_count)]
            innermost = math.inf
            for point in block:
                innermost = min(innermost, sign * point)
            kernels = select_tail_kernels(weights, means, sds, end_index, sign * innermost)
            block_values = compute_mixture_pdf(block, *kernels)
            for i in range(len(block)):
                values[tail_indices[start + i]] = block_values[i]
    return indices
