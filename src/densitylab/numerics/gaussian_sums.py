"""Sums of Gaussian kernels, exact to rounding error, that skip the negligible terms.

Kernel k has the weight ``weights[k]``, the mean ``means[k]`` and the standard deviation ``sds[k]``.
The means must be ascending.
"""

import math

import numpy as np

from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.numerics.search import find_insertion_index
from densitylab.numerics.special import INV_SQRT_2PI, exp, log, normal_cdf
from densitylab.utils.typing import Floats

_MAX_LOG_RATIO = 36.0  # A term is negligible if its log is this far below the largest term's.
_CDF_SATURATION_Z = 8.5  # The normal cdf rounds to 1 above this z-score.
_CDF_UNDERFLOW_Z = 38.0  # The normal cdf underflows to 0 below the negative of this z-score.
_MEAN, _INVERSE_SD, _LOG_PEAK = range(3)  # The rows of a kernel table.


@jit_inline
def _compute_log_term(z: float, table: Floats, k: int | np.uint64) -> float:
    """Compute the log of the weighted kernel `k` of `table` at `z`."""
    z_score = min(abs(z - table[_MEAN, k]) * table[_INVERSE_SD, k], 1e150)
    return table[_LOG_PEAK, k] - 0.5 * z_score * z_score


@jit_compile
def _make_kernel_table(weights: Floats, means: Floats, sds: Floats) -> Floats:
    """Tabulate each kernel's mean, inverse standard deviation and log peak density."""
    table = np.empty((3, len(means)))
    for k in range(len(means)):
        table[_MEAN, k], table[_INVERSE_SD, k] = means[k], 1 / sds[k]
        table[_LOG_PEAK, k] = log(INV_SQRT_2PI * weights[k] / sds[k])
    return table


@jit_compile
def select_tail_kernels(
    weights: Floats, means: Floats, sds: Floats, end_index: int, tail_start: float
) -> tuple[Floats, Floats, Floats]:
    """Select the weights, means and sds of the kernels that contribute beyond `tail_start`.

    `end_index` is the index of the first or the last kernel, and `tail_start` lies at or beyond its
    mean. A kernel that is no wider than the end kernel, and is negligible relative to it at
    `tail_start`, stays negligible throughout the tail.
    """
    table, selected, count = _make_kernel_table(weights, means, sds), np.empty((3, len(means))), 0
    min_log_term = _compute_log_term(tail_start, table, end_index) - _MAX_LOG_RATIO
    for k in range(len(means)):
        if sds[k] > sds[end_index] or _compute_log_term(tail_start, table, k) >= min_log_term:
            selected[0, count], selected[1, count] = weights[k], means[k]
            selected[2, count] = sds[k]
            count += 1
    return selected[0, :count], selected[1, :count], selected[2, :count]


@jit_compile
def compute_gaussian_sum_logpdf(z: Floats, weights: Floats, means: Floats, sds: Floats) -> Floats:
    """Compute the log of the sum of the kernels at each `z`, without underflow in the tails."""
    full_table, max_sd, max_log_peak = _make_kernel_table(weights, means, sds), 0.0, -math.inf
    for k in range(len(means)):
        max_sd, max_log_peak = max(max_sd, sds[k]), max(max_log_peak, full_table[_LOG_PEAK, k])
    tail_tables = [
        _make_kernel_table(*select_tail_kernels(weights, means, sds, end_index, means[end_index]))
        for end_index in (0, len(sds) - 1)
    ]

    log_pdf_values, log_terms = np.empty(len(z)), np.empty(len(means))
    for i in range(len(z)):
        if means[0] < z[i] < means[-1]:
            table, index = full_table, find_insertion_index(means, z[i], 0)
            adjacent_log_term = max(
                _compute_log_term(z[i], table, index - 1), _compute_log_term(z[i], table, index)
            )
            radius = max_sd * math.sqrt(2 * (max_log_peak - adjacent_log_term + _MAX_LOG_RATIO))
            start = min(find_insertion_index(means, z[i] - radius, 0), index - 1)
            stop = max(find_insertion_index(means, z[i] + radius, 0), index + 1)
        else:
            table = tail_tables[0 if z[i] <= means[0] else 1]
            start, stop = 0, table.shape[1]
        max_log_term, total = -math.inf, 0.0
        for k in range(stop - start):
            log_terms[k] = _compute_log_term(z[i], table, np.uint64(start + k))
        for k in range(stop - start):
            max_log_term = max(max_log_term, log_terms[k])
        for k in range(stop - start):
            total += exp(log_terms[k] - max_log_term)
        log_pdf_values[i] = max_log_term + log(total)
    return log_pdf_values


@jit_compile
def compute_gaussian_sum_cdf(z: Floats, weights: Floats, means: Floats, sds: Floats) -> Floats:
    """Compute the weighted sum of the kernels' cdfs at each `z`."""
    cdf_values, cumulative_weights, max_sd = np.empty(len(z)), np.zeros(len(means) + 1), 0.0
    for k in range(len(means)):
        cumulative_weights[k + 1], max_sd = cumulative_weights[k] + weights[k], max(max_sd, sds[k])
    for i in range(len(z)):
        start = find_insertion_index(means, z[i] - _CDF_SATURATION_Z * max_sd, 0)
        # If max_sd is tiny relative to z[i], the subtraction above rounds to z[i].
        while start > 0 and means[start - 1] >= z[i]:
            start -= 1
        total = cumulative_weights[start]
        cutoff_z = _CDF_SATURATION_Z if total > 1e-8 else _CDF_UNDERFLOW_Z
        stop = find_insertion_index(means, z[i] + cutoff_z * max_sd, 0)
        local_weights, local_means = weights[start:stop], means[start:stop]
        local_sds = sds[start:stop]
        for k in range(len(local_means)):
            total += local_weights[k] * normal_cdf((z[i] - local_means[k]) / local_sds[k])
        cdf_values[i] = total
    return cdf_values
