"""The Padé approximant of a Laplace transform, and a test of its stability.

The variables v and w are defined in `densitylab.pade.moments`. A polynomial is an array of
coefficients, in ascending order of power.
"""

import numpy as np

from densitylab.numerics.compile import jit_compile
from densitylab.utils.typing import Floats

# A pivot is treated as zero below this fraction of the largest pivot, or below this multiple of the
# moments' rounding error.
_MIN_RELATIVE_PIVOT = 1e-10
_ROUNDING_ERROR_FACTOR = 10.0


@jit_compile
def compute_approximant(
    moments: Floats, error_bounds: Floats, numerator_degree: int, denominator_degree: int
) -> tuple[Floats, Floats]:
    """Compute the approximant's numerator and denominator in v from the Laguerre `moments`.

    The denominator contains NaN if its degree exceeds the numerical rank of the Hankel system,
    given the moments' `error_bounds`.
    """
    series = moments[: numerator_degree + denominator_degree + 1].copy()
    # The numerator in w has D - L - 1 factors (1 - w). Each cumulative sum divides one out.
    for _ in range(denominator_degree - numerator_degree - 1):
        for k in range(1, len(series)):
            series[k] += series[k - 1]
    system = np.zeros((denominator_degree, denominator_degree + 1))
    for row in range(denominator_degree):
        k = numerator_degree + 1 + row
        system[row, denominator_degree] = -series[k]
        for column in range(min(denominator_degree, k)):
            system[row, column] = series[k - 1 - column]
    error_bound = error_bounds[numerator_degree + denominator_degree - 1]
    solution = _solve_linear_system(system, _ROUNDING_ERROR_FACTOR * error_bound)
    denominator, numerator = np.empty(denominator_degree + 1), np.zeros(numerator_degree + 1)
    for j in range(denominator_degree + 1):
        denominator[j] = solution[j - 1] if j else 1.0
        for k in range(j, numerator_degree + 1):
            numerator[k] += denominator[j] * series[k - j]
    return _convert_w_to_v(numerator), _convert_w_to_v(denominator)


@jit_compile
def is_stable(denominator: Floats, margin: float) -> bool:
    """Test by Routh's criterion whether every root of `denominator` has real part below -`margin`.

    The constant term of `denominator` must be 1.
    """
    coefficients = denominator.copy()
    # A Taylor shift adds `margin` to every root.
    for k in range(len(coefficients) - 1):
        for j in range(len(coefficients) - 2, k - 1, -1):
            coefficients[j] -= margin * coefficients[j + 1]
    if not coefficients[0] > 0:
        return False
    for k in range(1, len(coefficients)):
        if not coefficients[k] > 0:
            return False
        ratio = coefficients[k - 1] / coefficients[k]
        for j in range(k + 1, len(coefficients) - 1, 2):
            coefficients[j] -= ratio * coefficients[j + 1]
    return True


@jit_compile
def _convert_w_to_v(polynomial: Floats) -> Floats:
    """Substitute w = v / (1 + v) into `polynomial`, and multiply by (1 + v) to its degree."""
    coefficients = polynomial.copy()
    for degree in range(1, len(coefficients)):
        for j in range(degree, 0, -1):
            coefficients[j] += coefficients[j - 1]
    return coefficients


@jit_compile
def _solve_linear_system(system: Floats, absolute_tolerance: float) -> Floats:
    """Solve the augmented matrix `system` in place, or return NaN if it is numerically singular.

    Gaussian elimination with complete pivoting reveals the rank. A pivot must exceed
    `absolute_tolerance`.
    """
    size = len(system)
    permutation, solution, min_pivot = np.arange(size), np.empty(size), absolute_tolerance
    for k in range(size):
        row, column, pivot = k, k, 0.0
        for i in range(k, size):
            for j in range(k, size):
                if abs(system[i, j]) > pivot:
                    row, column, pivot = i, j, abs(system[i, j])
        min_pivot = max(min_pivot, _MIN_RELATIVE_PIVOT * pivot)
        if not pivot > min_pivot:
            solution[:] = np.nan
            return solution
        for j in range(size + 1):
            system[k, j], system[row, j] = system[row, j], system[k, j]
        for i in range(size):
            system[i, k], system[i, column] = system[i, column], system[i, k]
        permutation[k], permutation[column] = permutation[column], permutation[k]
        for i in range(k + 1, size):
            factor = system[i, k] / system[k, k]
            for j in range(k + 1, size + 1):
                system[i, j] -= factor * system[k, j]
    for k in range(size - 1, -1, -1):
        residual = system[k, size]
        for j in range(k + 1, size):
            residual -= system[k, j] * solution[permutation[j]]
        solution[permutation[k]] = residual / system[k, k]
    return solution
