"""Natural cubic splines, in the B-spline basis.

K knots divide the line into K + 1 pieces, of which the first and last are the linear tails. On each
piece the spline is a cubic in a local coordinate u, which runs from 0 to 1 between knots, and
outwards from 0 in a tail. The K coefficients are padded with two zeros on either side, so that
piece p always depends on entries p to p + 3.
"""

import numpy as np

from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.numerics.search import find_insertion_index
from densitylab.utils.typing import Floats

PADDING = 2


@jit_inline
def get_origin_and_scale(knots: Floats, piece: int) -> tuple[float, float]:
    """Return the terms of u = (z - origin) / scale on `piece`; the left tail's scale is below 0."""
    if piece == 0:
        return knots[0], knots[0] - knots[1]
    inner_piece = min(piece, len(knots) - 1)
    return knots[piece - 1], knots[inner_piece] - knots[inner_piece - 1]


@jit_inline
def evaluate_cubic(polynomials: Floats, piece: int, u: float) -> float:
    """Evaluate the cubic of `piece` at the local coordinate `u`."""
    c = polynomials
    return c[piece, 0] + u * (c[piece, 1] + u * (c[piece, 2] + u * c[piece, 3]))


@jit_inline
def _compute_knot_gaps(knots: Floats, i: int) -> tuple[float, float]:
    """Return the distances from knot `i` to the previous and the next knot, or 0 at an end."""
    return knots[i] - knots[max(i - 1, 0)], knots[min(i + 1, len(knots) - 1)] - knots[i]


@jit_compile
def make_basis(knots: Floats) -> Floats:
    """Tabulate at [p, a, j] the coefficient of u^j, on piece p, of the B-spline of entry p + a."""
    knot_count = len(knots)
    basis = np.zeros((knot_count + 1, 4, 4))
    for i in range(knot_count):
        left_gap, right_gap = _compute_knot_gaps(knots, i)
        # These are the slopes of the control polygon on either side. They are equal at an end knot.
        left_slope = 3.0 / (knots[min(i + 1, knot_count - 1)] - knots[max(i - 2, 0)])
        right_slope = 3.0 / (knots[min(i + 2, knot_count - 1)] - knots[max(i - 1, 0)])
        incoming, outgoing = (-left_slope, left_slope, 0.0), (0.0, -right_slope, right_slope)
        incoming = outgoing if i == 0 else incoming
        outgoing = incoming if i == knot_count - 1 else outgoing
        scale, inverse_span = get_origin_and_scale(knots, i + 1)[1], 1.0 / (left_gap + right_gap)
        for a in range(3):
            curvature = 2 * (outgoing[a] - incoming[a]) * inverse_span  # The second derivative.
            slope = (right_gap * incoming[a] + left_gap * outgoing[a]) * inverse_span
            value = (
                (a == 1) - (right_gap - left_gap) / 3 * slope + left_gap * right_gap / 6 * curvature
            )
            basis[i + 1, a, 0], basis[i + 1, a, 1] = value, slope * scale
            basis[i + 1, a, 2] = curvature * scale**2 / 2
            basis[i + 1, a, 3] = -curvature * scale**2 / 6
            if i > 0:
                basis[i, a + 1, 3] += curvature * left_gap**2 / 6
            else:
                basis[0, a + 1, 0], basis[0, a + 1, 1] = value, -slope * right_gap
    return basis


@jit_compile
def make_polynomials(basis: Floats, coefficients: Floats) -> Floats:
    """Convert B-spline `coefficients` to one cubic for each piece, lowest power first."""
    polynomials = np.zeros((len(basis), 4))
    for piece in range(len(basis)):
        for a in range(4):
            for j in range(4):
                polynomials[piece, j] += coefficients[piece + a] * basis[piece, a, j]
    return polynomials


@jit_compile
def change_basis(knots: Floats, polynomials: Floats, new_knots: Floats) -> Floats:
    """Return the B-spline coefficients of a spline on `new_knots`.

    The result is exact if `new_knots` includes every knot at which the third derivative jumps.
    """
    coefficients, piece = np.zeros(len(new_knots) + 2 * PADDING), 0
    for i in range(len(new_knots)):
        piece = find_insertion_index(knots, new_knots[i], piece)
        origin, scale = get_origin_and_scale(knots, piece)
        u, c = (new_knots[i] - origin) / scale, polynomials
        slope = (c[piece, 1] + u * (2 * c[piece, 2] + 3 * u * c[piece, 3])) / scale
        curvature = (2 * c[piece, 2] + 6 * u * c[piece, 3]) / scale**2
        left_gap, right_gap = _compute_knot_gaps(new_knots, i)
        correction = (right_gap - left_gap) / 3 * slope - left_gap * right_gap / 6 * curvature
        coefficients[i + PADDING] = evaluate_cubic(polynomials, piece, u) + correction
    return coefficients
