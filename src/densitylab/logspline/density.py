"""The density whose logarithm is a natural cubic spline."""

import math
from typing import override

import numpy as np
from numpy.polynomial.legendre import leggauss

from densitylab.core.density import Density
from densitylab.logspline.basis import evaluate_cubic, get_origin_and_scale
from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.numerics.search import find_insertion_index
from densitylab.numerics.special import exp, exponentiate_in_place
from densitylab.utils.typing import Floats

_GAUSS_ABSCISSAE, _GAUSS_WEIGHTS = leggauss(8)
_NEGLIGIBLE_MASS = 1e-14  # A panel with less mass need not be integrated accurately.


class LogSpline(Density):
    """exp(s), normalised from `lower` to `upper`, for a spline s as `basis` represents it.

    The constructor normalises `polynomials` in place.
    """

    def __init__(self, knots: Floats, polynomials: Floats, lower: float, upper: float) -> None:
        self.knots, self.polynomials, self.support = knots, polynomials, (lower, upper)
        self.edges, self.cdf_values = _normalise_spline(knots, polynomials, lower, upper)

    @override
    def _logpdf(self, z: Floats) -> Floats:
        return _evaluate_spline(z, self.knots, self.polynomials, *self.support)

    @override
    def _pdf(self, z: Floats) -> Floats:
        return exponentiate_in_place(self._logpdf(z))

    @override
    def _cdf(self, z: Floats) -> Floats:
        return _compute_cdf(z, self.knots, self.polynomials, self.edges, self.cdf_values)


@jit_compile
def _evaluate_spline(
    z: Floats, knots: Floats, polynomials: Floats, lower: float, upper: float
) -> Floats:
    """Evaluate s at `z`, with the value -inf outside the bounds."""
    values, piece = np.empty(len(z)), 0
    for i in range(len(z)):
        piece = find_insertion_index(knots, z[i], piece)
        origin, scale = get_origin_and_scale(knots, piece)
        is_inside = lower <= z[i] <= upper
        values[i] = (
            evaluate_cubic(polynomials, piece, (z[i] - origin) / scale) if is_inside else -math.inf
        )
    return values


@jit_inline
def _compute_mass(knots: Floats, polynomials: Floats, piece: int, low: float, high: float) -> float:
    """Integrate exp(s) from `low` to `high` in `piece`: exactly in a tail, else by Gauss's rule."""
    origin, scale = get_origin_and_scale(knots, piece)
    if piece == 0 or piece == len(knots):
        slope = polynomials[piece, 1] / scale
        peak_position = high if slope > 0 else low
        rate = max(abs(slope), 1e-200)
        peak_density = math.exp(polynomials[piece, 0] + slope * (peak_position - origin))
        return -peak_density * math.expm1(-rate * (high - low)) / rate
    total, midpoint, half_width = 0.0, (0.5 * (low + high) - origin) / scale, 0.5 * (high - low)
    for q in range(len(_GAUSS_WEIGHTS)):
        u = midpoint + half_width / scale * _GAUSS_ABSCISSAE[q]
        total += _GAUSS_WEIGHTS[q] * exp(evaluate_cubic(polynomials, piece, u))
    return half_width * total


@jit_compile
def _normalise_spline(
    knots: Floats, polynomials: Floats, lower: float, upper: float
) -> tuple[Floats, Floats]:
    """Shift s in place so that exp(s) has unit mass.

    Returns the edges of panels on which `_compute_mass` is accurate, and the cdf at those edges.
    """
    edges = [lower, knots[0]]
    cumulative_masses = [0.0, _compute_mass(knots, polynomials, 0, lower, knots[0])]
    for piece in range(1, len(knots)):
        (origin, scale), c = get_origin_and_scale(knots, piece), polynomials[piece]
        width = scale
        while edges[-1] < knots[piece]:
            low = edges[-1]
            high = min(low + width, knots[piece])
            u, half_width = (0.5 * (low + high) - origin) / scale, 0.5 * (high - low) / scale
            # The Taylor coefficients at the midpoint u bound the change of s within the panel.
            linear, quadratic = c[1] + u * (2 * c[2] + 3 * u * c[3]), c[2] + 3 * u * c[3]
            max_change = half_width * (
                abs(linear) + half_width * (abs(quadratic) + half_width * abs(c[3]))
            )
            max_mass = (high - low) * exp(evaluate_cubic(polynomials, piece, u) + max_change)
            if max_change > 1.5 and max_mass > _NEGLIGIBLE_MASS and low + 0.25 * width > low:
                width *= 0.5
            else:
                edges.append(high)
                cumulative_masses.append(
                    cumulative_masses[-1] + _compute_mass(knots, polynomials, piece, low, high)
                )
                width *= 2.0
    edges.append(upper)
    cumulative_masses.append(
        cumulative_masses[-1] + _compute_mass(knots, polynomials, len(knots), knots[-1], upper)
    )
    edge_array, cdf_values = np.empty(len(edges)), np.empty(len(edges))
    for j in range(len(edges)):
        edge_array[j], cdf_values[j] = edges[j], cumulative_masses[j] / cumulative_masses[-1]
    for piece in range(len(polynomials)):
        polynomials[piece, 0] -= math.log(cumulative_masses[-1])
    return edge_array, cdf_values


@jit_compile
def _compute_cdf(
    z: Floats, knots: Floats, polynomials: Floats, edges: Floats, cdf_values: Floats
) -> Floats:
    """Compute the cdf at `z` from the `cdf_values` at the panel `edges`."""
    values, piece, panel = np.empty(len(z)), 0, 0
    for i in range(len(z)):
        piece = find_insertion_index(knots, z[i], piece)
        panel = find_insertion_index(edges, z[i], panel)
        if panel == 0 or panel == len(edges):
            values[i] = min(panel, 1)
        else:
            values[i] = cdf_values[panel - 1] + _compute_mass(
                knots, polynomials, piece, edges[panel - 1], z[i]
            )
    return values
