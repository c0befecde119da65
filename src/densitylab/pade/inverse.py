"""The inverse Laplace transform of a rational function P / Q, as a table of Taylor polynomials.

With Q monic, the inverse at y is the leading coefficient of P(s) exp(sy) modulo Q(s). Advancing
that remainder along y needs no roots of Q. Repeated poles are therefore not a special case, and
there is no cancellation between the large residues of nearby poles.

Each row of the table holds the start of an interval, and then the coefficients of the powers of
y - start. The last row marks the end, beyond which the inverse is zero to working precision.
"""

import math

import numpy as np

from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.numerics.search import find_insertion_index
from densitylab.utils.typing import Floats

_TAYLOR_TERM_COUNT = 16
# The inverse is treated as zero once the remainder's norm is below this multiple of the tolerance.
_CUTOFF_FACTOR = 100.0


@jit_compile
def tabulate_inverse(
    numerator: Floats,
    denominator: Floats,
    rate: float,
    max_y: float,
    max_steps: int,
    tolerance: float,
) -> Floats:
    """Tabulate the inverse of a stable transform in v = u / `rate`, from y = 0.

    The table ends where the inverse has decayed to zero, or beyond `max_y`. It is empty if that
    takes more than `max_steps` steps. The fastest pole limits the step size, so this happens when
    the slowest pole decays more than about `max_steps` / 4 times as slowly. `tolerance` is the
    error allowed in each step, on the scale of the geometric mean of the poles.
    """
    degree = len(denominator) - 1
    pole_scale = (denominator[0] / denominator[degree]) ** (1 / degree)
    # Row 0 of `terms` is the remainder, and row k is its k-th Taylor coefficient with respect to y.
    monic_denominator, terms = np.empty(degree), np.zeros((_TAYLOR_TERM_COUNT + 1, degree))
    power = 1 / denominator[0]
    for j in range(degree):
        monic_denominator[j] = denominator[j] * power
        terms[0, j] = numerator[j] * power if j < len(numerator) else 0.0
        power *= pole_scale
    rate *= pole_scale
    table, y = np.empty((max_steps + 1, _TAYLOR_TERM_COUNT + 1)), 0.0
    for row in range(max_steps + 1):
        table[row, 0] = y
        if y > max_y or _compute_row_norm(terms, 0) < _CUTOFF_FACTOR * tolerance:
            table[row, 1:] = 0.0
            return table[: row + 1].copy()
        power = rate
        for k in range(_TAYLOR_TERM_COUNT):
            leading_coefficient, reciprocal = terms[k, degree - 1], 1.0 / (k + 1)
            table[row, k + 1] = leading_coefficient * power
            power *= rate
            # Multiply term k by s / (k + 1), modulo Q.
            shifted = 0.0
            for j in range(degree):
                terms[k + 1, j] = (
                    shifted - leading_coefficient * monic_denominator[j]
                ) * reciprocal
                shifted = terms[k, j]
        last_term_norm = _compute_row_norm(terms, _TAYLOR_TERM_COUNT)
        step = (tolerance / last_term_norm) ** (1 / _TAYLOR_TERM_COUNT)
        if not 0 < step < math.inf:
            break
        for k in range(_TAYLOR_TERM_COUNT - 1, -1, -1):
            for j in range(degree):
                terms[k, j] += step * terms[k + 1, j]
        y += step / rate
    return table[:0].copy()


@jit_inline
def _compute_row_norm(matrix: Floats, row: int) -> float:
    """Compute the L1 norm of one row of `matrix`."""
    norm = 0.0
    for j in range(matrix.shape[1]):
        norm += abs(matrix[row, j])
    return norm


@jit_compile
def evaluate_inverse(table: Floats, y: Floats) -> Floats:
    """Evaluate the tabulated inverse at `y`, without clipping. It is zero outside the table."""
    values, starts, insertion_index = np.zeros(len(y)), table[:, 0], 0
    for i in range(len(y)):
        if 0.0 <= y[i] < starts[-1]:
            insertion_index = find_insertion_index(starts, y[i], insertion_index)
            row = insertion_index - 1
            t = y[i] - starts[row]
            # Horner's method runs faster as two independent recurrences, for even and odd powers.
            even_sum = odd_sum = 0.0
            for k in range(_TAYLOR_TERM_COUNT, 0, -2):
                odd_sum = odd_sum * (t * t) + table[row, k]
                even_sum = even_sum * (t * t) + table[row, k - 1]
            values[i] = even_sum + t * odd_sum
    return values
