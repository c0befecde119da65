"""Moments in the Laguerre basis, which keeps the Padé equations well conditioned.

With F the Laplace transform of Y ≥ 0, v = u / rate and w = v / (1 + v),

    (1 + v) F(u) = Σ_k E[L_k(rate Y)] w^k.

Padé approximants are invariant under this change of variable, so the rate affects only the
floating-point error.
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from densitylab.numerics.compile import jit_compile
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats

MAX_ORDER = 12
_MAX_MOMENT_COUNT = 2 * MAX_ORDER
# The rate times the largest value. Twice the maximum order preserves the most significant digits.
_SCALED_RANGE = 24.0
# A term that decays too slowly oscillates far beyond the data, where clipping turns it into
# spurious mass. The log amplitude of each term must therefore fall by at least this much between
# the origin and the largest value.
_MIN_LOG_DECAY = 2.0
# Values are processed in blocks that fit in the CPU cache.
_BLOCK_SIZE = 512
_ZERO_ERROR_BOUNDS = np.zeros(_MAX_MOMENT_COUNT)


class LaguerreMoments(NamedTuple):
    """The coefficients of a Laplace transform's series in w."""

    values: Floats  # E[L_k(rate Y)], for k = 0, 1, and so on.
    error_bounds: Floats  # A bound on the cancellation error of each value.
    rate: float
    min_decay_rate: float  # The slowest decay that the data support, as a multiple of `rate`.


def compute_sample_moments(y: Floats, w: Floats) -> LaguerreMoments:
    """Compute the moments of the non-negative values `y`, whose weights `w` sum to 1.

    `y` must be sorted, in either direction.
    """
    rate = _SCALED_RANGE / min(max(y[0], y[-1]), 1e6 * float(w @ y))
    values = _compute_laguerre_means(y, w, rate)
    return LaguerreMoments(values, _ZERO_ERROR_BOUNDS, rate, _MIN_LOG_DECAY / _SCALED_RANGE)


def convert_raw_moments(powers: ArrayLike) -> LaguerreMoments:
    """Convert `powers`, the raw moments E[Y^k] for k = 0, 1, and so on, to the Laguerre basis."""
    raw_moments = np.array(powers, dtype=np.float64).ravel()
    count = len(raw_moments)
    if not 2 <= count <= _MAX_MOMENT_COUNT:
        raise InputError(f"powers must have 2 to {_MAX_MOMENT_COUNT} moments; got {count}")
    for k, moment in enumerate(raw_moments):
        if not 0 < moment < math.inf:
            raise InputError(f"powers must be positive and finite; got {moment:g} at index {k}")
    # The arithmetic is exact, so that only the rounding error of the given moments is amplified.
    series = [
        Fraction(moment) / Fraction(raw_moments[0]) / math.factorial(k)
        for k, moment in enumerate(raw_moments)
    ]
    rate = float(series[-2] / series[-1])  # This ratio converges to the slowest decay rate.
    scaled_series = [coefficient * Fraction(-rate) ** j for j, coefficient in enumerate(series)]
    terms = [[math.comb(k, j) * scaled_series[j] for j in range(k + 1)] for k in range(count)]
    values = np.array([float(sum(row)) for row in terms])
    magnitudes = np.array([float(sum(map(abs, row))) for row in terms])
    return LaguerreMoments(values, np.finfo(np.float64).eps * magnitudes, rate, 0.0)


@jit_compile
def _compute_laguerre_means(y: Floats, w: Floats, rate: float) -> Floats:
    """Compute the weighted means of L_k(`rate` `y`) by the three-term recurrence."""
    means = np.zeros(_MAX_MOMENT_COUNT)
    previous, current = np.empty(_BLOCK_SIZE), np.empty(_BLOCK_SIZE)
    for start in range(0, len(y), _BLOCK_SIZE):
        values, weights = y[start : start + _BLOCK_SIZE], w[start : start + _BLOCK_SIZE]
        for i in range(len(values)):
            previous[i], current[i] = 0.0, weights[i]
        for k in range(len(means)):
            total, reciprocal = 0.0, 1.0 / (k + 1)
            for i in range(len(values)):
                term = current[i]
                total += term
                current[i] = ((2 * k + 1 - rate * values[i]) * term - k * previous[i]) * reciprocal
                previous[i] = term
            means[k] += total
    return means
