"""Maximum likelihood for a log-spline s with given knots, by Newton's method.

The objective is mean(s) - ∫ exp(s). Its maximum is the log-likelihood minus 1, at ∫ exp(s) = 1.
Unlike that of the likelihood, its Hessian is banded, so a Newton step is linear in the knot count.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Legendre

from densitylab.logspline.basis import (
    PADDING,
    evaluate_cubic,
    get_origin_and_scale,
    make_basis,
    make_polynomials,
)
from densitylab.numerics.compile import jit_compile
from densitylab.numerics.search import find_insertion_index
from densitylab.numerics.special import exp
from densitylab.utils.typing import Floats

# Lobatto's rule on [0, 1]. It includes the end points, so it cannot miss mass that lies at a knot.
QUADRATURE_SIZE = 16
_LEGENDRE = Legendre.basis(QUADRATURE_SIZE - 1, domain=[0, 1])
ABSCISSAE = np.concatenate([[0.0], _LEGENDRE.deriv().roots().real, [1.0]])
_QUADRATURE_WEIGHTS = 1 / (QUADRATURE_SIZE * (QUADRATURE_SIZE - 1) * _LEGENDRE(ABSCISSAE) ** 2)
_MAX_TAIL_DECREASE = 25.0  # A tail is integrated until s has decreased by this much.
_MAX_ITERATIONS = 200
_RIDGE = 1e-12
# A cubic with smaller coefficients has no peak that the quadrature could miss.
_MAX_SAFE_COEFFICIENT = 100.0


class WeightedNodes(NamedTuple):
    """Nodes on which every spline has the same weighted sum as on the sample, and the bounds."""

    z: Floats
    w: Floats
    lower: float
    upper: float


class LogSplineFit(NamedTuple):
    """A fitted spline, with the intermediate results that the Rao and Wald statistics reuse."""

    knots: Floats
    basis: Floats
    coefficients: Floats
    loglik: float  # Per observation; -inf if the initial spline was not integrable.
    converged: bool
    data_sums: Floats  # The sums of w and of w u over the nodes, by piece.
    quadrature_terms: Floats  # The terms of ∫ exp(s), by piece.
    moments: Floats  # ∫ u^j exp(s), by piece.
    cholesky_factor: Floats  # L, of the information matrix, as `_factorise_information` stores it.
    scaled_gradient: Floats  # L⁻¹ times the gradient at `coefficients`.


@jit_compile
def maximise_likelihood(
    nodes: WeightedNodes, knots: Floats, initial_coefficients: Floats, tolerance: float
) -> LogSplineFit:
    """Take damped Newton steps until the predicted gain of another is at most `tolerance`."""
    size, basis = len(initial_coefficients), make_basis(knots)
    basis_means, data_sums = _compute_data_moments(nodes, knots, basis)
    quadrature_terms, moments = np.empty((len(basis), QUADRATURE_SIZE)), np.empty((len(basis), 7))
    # `factor` and `gradient` are overwritten in place by L and by L⁻¹ times the gradient.
    factor, gradient, step = np.zeros((size, 4)), np.zeros(size), np.zeros(size)
    current, trial = initial_coefficients.copy(), initial_coefficients.copy()
    loglik, gain, step_length = -math.inf, math.inf, 0.0
    for _ in range(_MAX_ITERATIONS):
        trial_loglik = 1.0
        for i in range(size):
            trial[i] = current[i] + step_length * step[i]
            trial_loglik += basis_means[i] * trial[i]
        trial_loglik -= _integrate_density(
            nodes, knots, make_polynomials(basis, trial), quadrature_terms, moments
        )
        if not trial_loglik > loglik:
            step_length *= 0.3
            if step_length < 1e-9:
                break
            continue
        current, trial, loglik = trial, current, trial_loglik
        _compute_derivatives(basis, moments, basis_means, gradient, factor)
        _factorise_information(factor)
        gain = 0.5 * solve_lower_triangular(factor, gradient, 0)
        if not gain > tolerance:
            break
        step, step_length = solve_upper_triangular(factor, gradient), 1.0
    converged = gain <= tolerance
    loglik += gain if converged else 0.0
    return LogSplineFit(
        knots,
        basis,
        current,
        loglik,
        converged,
        data_sums,
        quadrature_terms,
        moments,
        factor,
        gradient,
    )


@jit_compile
def _compute_data_moments(
    nodes: WeightedNodes, knots: Floats, basis: Floats
) -> tuple[Floats, Floats]:
    """Return the sample mean of every B-spline, and `LogSplineFit.data_sums`."""
    basis_means, data_sums = np.zeros(len(knots) + 2 * PADDING), np.empty((len(basis), 2))
    stop = 0
    for piece in range(len(basis)):
        start = stop
        stop = (
            find_insertion_index(nodes.z, knots[piece], 0) if piece < len(knots) else len(nodes.z)
        )
        z, w = nodes.z[start:stop], nodes.w[start:stop]
        origin, scale = get_origin_and_scale(knots, piece)
        m0 = m1 = m2 = m3 = 0.0  # Σ w u^j
        for i in range(len(z)):
            u = (z[i] - origin) / scale
            m0, m1, m2, m3 = m0 + w[i], m1 + w[i] * u, m2 + w[i] * u * u, m3 + w[i] * u * u * u
        data_sums[piece, 0], data_sums[piece, 1] = m0, m1
        for a in range(4):
            basis_means[piece + a] += basis[piece, a, 0] * m0 + basis[piece, a, 1] * m1
            basis_means[piece + a] += basis[piece, a, 2] * m2 + basis[piece, a, 3] * m3
    return basis_means, data_sums


@jit_compile
def _integrate_density(
    nodes: WeightedNodes,
    knots: Floats,
    polynomials: Floats,
    quadrature_terms: Floats,
    moments: Floats,
) -> float:
    """Return ∫ exp(s), and fill `quadrature_terms` and `moments`.

    The result is infinite if an unbounded tail does not decrease, or if a peak is too narrow for
    the quadrature.
    """
    total_mass, last_piece = 0.0, len(knots)
    for piece in range(last_piece + 1):
        origin, scale = get_origin_and_scale(knots, piece)
        max_u = 1.0
        if piece == 0 or piece == last_piece:
            max_u = ((nodes.upper if piece else nodes.lower) - origin) / scale
            if polynomials[piece, 1] < 0:
                max_u = min(max_u, -_MAX_TAIL_DECREASE / polynomials[piece, 1])
            if max_u == math.inf:
                return math.inf
        width = max_u * abs(scale)
        for q in range(QUADRATURE_SIZE):
            quadrature_terms[piece, q] = (
                width
                * _QUADRATURE_WEIGHTS[q]
                * exp(evaluate_cubic(polynomials, piece, max_u * ABSCISSAE[q]))
            )
        is_steep = abs(polynomials[piece, 2]) + abs(polynomials[piece, 3]) > _MAX_SAFE_COEFFICIENT
        if is_steep and _has_unresolved_peak(polynomials, piece, width, quadrature_terms):
            return math.inf
        m0 = m1 = m2 = m3 = m4 = m5 = m6 = 0.0  # ∫ u^j exp(s)
        for q in range(QUADRATURE_SIZE):
            u, term = max_u * ABSCISSAE[q], quadrature_terms[piece, q]
            term_u3 = term * u * u * u
            m0, m1, m2, m3 = m0 + term, m1 + term * u, m2 + term * u * u, m3 + term_u3
            m4, m5, m6 = m4 + term_u3 * u, m5 + term_u3 * u * u, m6 + term_u3 * u * u * u
        for j, moment in enumerate((m0, m1, m2, m3, m4, m5, m6)):
            moments[piece, j] = moment
        total_mass += m0
    return total_mass


@jit_compile
def _has_unresolved_peak(
    polynomials: Floats, piece: int, width: float, quadrature_terms: Floats
) -> bool:
    """Return whether `piece` has a peak between the abscissae whose mass the quadrature misses.

    Without this check, Newton's method would raise the likelihood without limit by growing such a
    peak.
    """
    linear, quadratic, cubic = polynomials[piece, 1], polynomials[piece, 2], polynomials[piece, 3]
    root = math.sqrt(max(quadratic * quadratic - 3 * linear * cubic, 0.0))
    peak_u = linear / (root - quadratic) if quadratic < 0 else -(root + quadratic) / (3 * cubic)
    if not 0 < peak_u < 1:
        return False
    quadrature_mass = 0.0
    for q in range(QUADRATURE_SIZE):
        quadrature_mass += quadrature_terms[piece, q]
    # The peak is approximated by a Gaussian function with sd 1 / sqrt(2 root).
    peak_mass = (
        width
        * exp(evaluate_cubic(polynomials, piece, peak_u))
        * min(math.sqrt(math.pi / root), 0.1)
    )
    return peak_mass > 2 * quadrature_mass + 1e-6


@jit_compile
def _compute_derivatives(
    basis: Floats, moments: Floats, basis_means: Floats, gradient: Floats, information: Floats
) -> None:
    """Fill `gradient`, and the banded matrix information[i, d] = ∫ B_i B_(i-d) exp(s)."""
    for i in range(len(gradient)):
        gradient[i] = basis_means[i]
        for d in range(4):
            information[i, d] = 0.0
    for piece in range(len(basis)):
        for a in range(4):
            t0 = t1 = t2 = t3 = 0.0  # ∫ u^j B_a exp(s)
            for j in range(4):
                c = basis[piece, a, j]
                t0, t1 = t0 + c * moments[piece, j], t1 + c * moments[piece, j + 1]
                t2, t3 = t2 + c * moments[piece, j + 2], t3 + c * moments[piece, j + 3]
            gradient[piece + a] -= t0
            for b in range(a + 1):
                linear_part = t0 * basis[piece, b, 0] + t1 * basis[piece, b, 1]
                information[piece + a, a - b] += (
                    linear_part + t2 * basis[piece, b, 2] + t3 * basis[piece, b, 3]
                )


@jit_compile
def _factorise_information(band: Floats) -> None:
    """Overwrite the banded information matrix with its Cholesky factor L.

    band[i, d] becomes L[i, i - d], except that the diagonal is stored as its reciprocal. The rows
    of the padding stay zero.
    """
    for i in range(PADDING, len(band) - PADDING):
        l3 = band[i, 3] * band[max(i - 3, 0), 0]
        l2 = (band[i, 2] - l3 * band[i - 2, 1]) * band[i - 2, 0]
        l1 = (band[i, 1] - l3 * band[i - 1, 2] - l2 * band[i - 1, 1]) * band[i - 1, 0]
        pivot = max(band[i, 0] - l3 * l3 - l2 * l2 - l1 * l1, 0.0)
        band[i, 0] = 1.0 / math.sqrt(pivot + _RIDGE * band[i, 0] + 1e-30)
        band[i, 1], band[i, 2], band[i, 3] = l1, l2, l3


@jit_compile
def solve_lower_triangular(factor: Floats, vector: Floats, start: int) -> float:
    """Apply L⁻¹ in place to a `vector` that is zero before `start`; return its squared norm."""
    lag1 = lag2 = lag3 = squared_norm = 0.0  # The previous three entries of the solution.
    for i in range(start, len(vector)):
        off_diagonal = factor[i, 3] * lag3 + factor[i, 2] * lag2 + factor[i, 1] * lag1
        lag1, lag2, lag3 = (vector[i] - off_diagonal) * factor[i, 0], lag1, lag2
        vector[i] = lag1
        squared_norm += lag1 * lag1
    return squared_norm


@jit_compile
def solve_upper_triangular(factor: Floats, vector: Floats) -> Floats:
    """Return the transpose of L⁻¹ times `vector`."""
    solution = vector.copy()
    for i in range(len(vector) - 1, -1, -1):
        solution[i] *= factor[i, 0]
        for d in range(1, min(i, 3) + 1):
            solution[i - d] -= factor[i, d] * solution[i]
    return solution
