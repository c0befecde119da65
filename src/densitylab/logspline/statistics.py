"""Rao's score statistic for adding a knot, and Wald's statistic for deleting one.

Neither needs a refit. Both are per observation: multiplied by n, they are asymptotically
chi-squared with one degree of freedom.
"""

import numpy as np

from densitylab.logspline.basis import get_origin_and_scale
from densitylab.logspline.likelihood import (
    ABSCISSAE,
    QUADRATURE_SIZE,
    LogSplineFit,
    WeightedNodes,
    solve_lower_triangular,
    solve_upper_triangular,
)
from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.numerics.search import find_insertion_index
from densitylab.utils.typing import Floats


@jit_inline
def _evaluate_new_basis(u: float, knot_u: float) -> float:
    """Evaluate at u ≥ 0 the basis function g that a knot at the local coordinate `knot_u` adds.

    Its second derivative is the hat function on (0, knot_u, 1), so g is zero before the piece and
    linear after it.
    """
    clipped_u = min(u, 1.0)
    cubic_part = clipped_u**3 - max(clipped_u - knot_u, 0.0) ** 3 * (1 / (1 - knot_u))
    return cubic_part * (1 / (6 * knot_u)) + 0.5 * (u - clipped_u)


@jit_compile
def compute_score_statistic(
    nodes: WeightedNodes, fit: LogSplineFit, piece: int, knot_position: float
) -> float:
    """Compute Rao's score statistic for a new knot at `knot_position`, which is inside `piece`."""
    basis, moments = fit.basis, fit.moments
    origin, scale = get_origin_and_scale(fit.knots, piece)
    knot_u = (knot_position - origin) / scale
    start = find_insertion_index(nodes.z, origin, 0)
    stop = find_insertion_index(nodes.z, fit.knots[piece], 0)
    z, w = nodes.z[start:stop], nodes.w[start:stop]
    score = 0.0
    for i in range(len(z)):
        score += w[i] * _evaluate_new_basis((z[i] - origin) / scale, knot_u)

    cross_information = np.zeros(len(fit.coefficients))  # ∫ g B exp(s), for each B-spline B
    g_information = 0.0  # ∫ g² exp(s)
    for p in range(piece, len(basis)):
        t0 = t1 = t2 = t3 = 0.0  # ∫ u^j g exp(s)
        if p == piece:
            for q in range(QUADRATURE_SIZE):
                u = ABSCISSAE[q]
                g = _evaluate_new_basis(u, knot_u)
                term = g * fit.quadrature_terms[p, q]
                t0, t1, t2, t3 = t0 + term, t1 + term * u, t2 + term * u * u, t3 + term * u**3
                g_information += term * g
        else:
            piece_origin, piece_scale = get_origin_and_scale(fit.knots, p)
            intercept = _evaluate_new_basis((piece_origin - origin) / scale, knot_u)
            slope = 0.5 * piece_scale / scale
            t0 = intercept * moments[p, 0] + slope * moments[p, 1]
            t1 = intercept * moments[p, 1] + slope * moments[p, 2]
            t2 = intercept * moments[p, 2] + slope * moments[p, 3]
            t3 = intercept * moments[p, 3] + slope * moments[p, 4]
            g_information += intercept * t0 + slope * t1
            score += intercept * fit.data_sums[p, 0] + slope * fit.data_sums[p, 1]
        score -= t0
        for a in range(4):
            cross_information[p + a] += t0 * basis[p, a, 0] + t1 * basis[p, a, 1]
            cross_information[p + a] += t2 * basis[p, a, 2] + t3 * basis[p, a, 3]

    variance = g_information - solve_lower_triangular(fit.cholesky_factor, cross_information, piece)
    for i in range(piece, len(cross_information)):
        score -= cross_information[i] * fit.scaled_gradient[i]
    return score * score / variance if variance > 0 else 0.0


@jit_compile
def find_min_wald_knot(fit: LogSplineFit) -> tuple[int, Floats]:
    """Find the knot with the smallest Wald statistic for the jump in the third derivative.

    Returns its index, and the coefficients of the nearest spline that has no jump there.
    """
    size = len(fit.coefficients)
    contrast, best_contrast = np.empty(size), np.zeros(size)
    best_index, min_statistic, lagrange_multiplier = 0, np.inf, 0.0
    for knot_index in range(len(fit.knots)):
        contrast[:] = 0.0
        right_scale = get_origin_and_scale(fit.knots, knot_index + 1)[1]
        left_scale = get_origin_and_scale(fit.knots, knot_index)[1]
        cubed_scale_ratio = (right_scale / left_scale) ** 3
        for a in range(4):
            contrast[knot_index + a] -= cubed_scale_ratio * fit.basis[knot_index, a, 3]
            contrast[knot_index + 1 + a] += fit.basis[knot_index + 1, a, 3]
        jump = 0.0
        for i in range(knot_index, knot_index + 5):
            jump += contrast[i] * fit.coefficients[i]
        variance = solve_lower_triangular(fit.cholesky_factor, contrast, knot_index)
        for i in range(knot_index, size):  # Add the effect of the Newton step that was not taken.
            jump += contrast[i] * fit.scaled_gradient[i]
        if jump * jump / variance < min_statistic:
            best_index, min_statistic = knot_index, jump * jump / variance
            lagrange_multiplier = jump / variance
            contrast, best_contrast = best_contrast, contrast
    for i in range(size):  # Reuse the array for the right-hand side of the constrained step.
        best_contrast[i] = fit.scaled_gradient[i] - lagrange_multiplier * best_contrast[i]
    coefficients = solve_upper_triangular(fit.cholesky_factor, best_contrast)
    for i in range(size):
        coefficients[i] += fit.coefficients[i]
    return best_index, coefficients
