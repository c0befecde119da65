"""The density made from one or two inverse transforms: blended, clipped at zero and normalised."""

import math
from typing import override

import numpy as np

from densitylab.core.density import Density
from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.numerics.special import exp
from densitylab.pade.inverse import evaluate_inverse
from densitylab.utils.typing import Floats

# The estimate before clipping, which can be negative: the direct fit's table and origin, the
# mirrored fit's table and origin, and the center and slope of the sigmoid that blends them.
type SignedDensity = tuple[Floats, float, Floats, float, float, float]

_EMPTY_TABLE = np.zeros((1, 1))
_GAUSS_NODES, _GAUSS_WEIGHTS = np.polynomial.legendre.leggauss(6)
# The relative positions in a cell at which the sign is tested. They exclude the cell's edges,
# because the estimate is discontinuous at an origin.
_PROBE_POSITIONS = np.array([1e-7, 0.2, 0.4, 0.6, 0.8, 1 - 1e-7])
# Additional cell edges that resolve the sigmoid, as distances from its center times its slope.
_SIGMOID_OFFSETS = np.sinh(np.linspace(-1, 1, 21) * 2) * 8
# An interval with less absolute mass than this is not searched for roots.
_MIN_ROOT_SEARCH_MASS = 1e-9
# Points are evaluated in blocks, to bound the memory of a query.
_BLOCK_SIZE = 4096


class PadeDensity(Density):
    """The positive part of `signed_density` within `bounds`, divided by its integral, `mass`.

    `signed_density` must be smooth between the ascending `edges`, and zero outside them.
    """

    def __init__(
        self, signed_density: SignedDensity, edges: Floats, bounds: tuple[float, float]
    ) -> None:
        self.signed_density = signed_density
        self.support = max(float(edges[0]), bounds[0]), min(float(edges[-1]), bounds[1])
        self.edges = _insert_roots(signed_density, edges, *self.support)
        cell_masses = _integrate_positive_part(signed_density, self.edges[:-1], self.edges[1:])
        self.cumulative_masses = cell_masses.cumsum()
        self.mass = float(self.cumulative_masses[-1])

    @override
    def _pdf(self, z: Floats) -> Floats:
        return _compute_pdf(self.signed_density, z, *self.support, self.mass)

    @override
    def _cdf(self, z: Floats) -> Floats:
        z = np.clip(z, *self.support)
        cell_indices = np.searchsorted(self.edges, z, side="right") - 1
        preceding_masses = np.where(cell_indices > 0, self.cumulative_masses[cell_indices - 1], 0.0)
        partial_masses = _integrate_positive_part(self.signed_density, self.edges[cell_indices], z)
        return (preceding_masses + partial_masses) / self.mass


def make_one_sided_density(
    table: Floats, origin: float, bounds: tuple[float, float]
) -> PadeDensity:
    """Make the density of `origin` + Y from `table`, the inverse Laplace transform for Y."""
    signed_density = table, origin, _EMPTY_TABLE, 0.0, -math.inf, 1.0
    return PadeDensity(signed_density, origin + table[:, 0], bounds)


def make_two_sided_density(
    signed_density: SignedDensity, bounds: tuple[float, float]
) -> PadeDensity:
    """Make the density from the blend of a direct and a mirrored fit."""
    table, origin, mirrored_table, mirrored_origin, center, slope = signed_density
    edges = np.concatenate([origin + table[:, 0], mirrored_origin - mirrored_table[:, 0]])
    mirrored_end, direct_end = edges[-1], edges[len(table) - 1]
    sigmoid_edges = center + _SIGMOID_OFFSETS / slope
    is_inside = (sigmoid_edges > mirrored_end) & (sigmoid_edges < direct_end)
    edges = np.concatenate([edges, sigmoid_edges[is_inside]])
    edges.sort()
    return PadeDensity(signed_density, edges, bounds)


@jit_compile
def _evaluate_signed(signed_density: SignedDensity, z: Floats) -> Floats:
    """Evaluate σ direct + (1 - σ) mirrored at `z`, where σ is the sigmoid."""
    table, origin, mirrored_table, mirrored_origin, center, slope = signed_density
    y = np.empty(len(z))
    for i in range(len(z)):
        y[i] = z[i] - origin
    values = evaluate_inverse(table, y)
    if len(mirrored_table) > 1:
        for i in range(len(z)):
            y[i] = mirrored_origin - z[i]
        mirrored_values = evaluate_inverse(mirrored_table, y)
        for i in range(len(z)):
            sigmoid = 1.0 / (1.0 + exp(slope * (center - z[i])))
            values[i] = sigmoid * values[i] + (1.0 - sigmoid) * mirrored_values[i]
    return values


@jit_compile
def _compute_pdf(
    signed_density: SignedDensity, z: Floats, lower: float, upper: float, mass: float
) -> Floats:
    """Compute the positive part at `z` divided by `mass`, or zero outside [`lower`, `upper`]."""
    pdf_values = np.empty(len(z))
    for offset in range(0, len(z), _BLOCK_SIZE):
        values = _evaluate_signed(signed_density, z[offset : offset + _BLOCK_SIZE])
        for i in range(len(values)):
            is_clipped = values[i] < 0 or not lower <= z[offset + i] <= upper
            pdf_values[offset + i] = 0.0 if is_clipped else values[i] / mass
    return pdf_values


@jit_compile
def _integrate_positive_part(signed_density: SignedDensity, starts: Floats, ends: Floats) -> Floats:
    """Integrate the positive part from each of `starts` to its end, by Gaussian quadrature."""
    integrals, node_count = np.zeros(len(starts)), len(_GAUSS_NODES)
    for offset in range(0, len(starts), _BLOCK_SIZE):
        a, b = starts[offset : offset + _BLOCK_SIZE], ends[offset : offset + _BLOCK_SIZE]
        points = np.empty(node_count * len(a))
        for i in range(len(a)):
            for k in range(node_count):
                points[node_count * i + k] = a[i] + 0.5 * (1 + _GAUSS_NODES[k]) * (b[i] - a[i])
        values = _evaluate_signed(signed_density, points)
        for i in range(len(a)):
            for k in range(node_count):
                area = 0.5 * _GAUSS_WEIGHTS[k] * (b[i] - a[i]) * values[node_count * i + k]
                integrals[offset + i] += max(area, 0.0)
    return integrals


@jit_compile
def _insert_roots(
    signed_density: SignedDensity, edges: Floats, lower: float, upper: float
) -> Floats:
    """Clip `edges` to [`lower`, `upper`], and insert the points where the sign changes."""
    probe_count, cell_count = len(_PROBE_POSITIONS), len(edges) - 1
    x = np.empty(probe_count * cell_count)
    for cell in range(cell_count):
        start, end = max(edges[cell], lower), min(edges[cell + 1], upper)
        for k in range(probe_count):
            x[probe_count * cell + k] = start + _PROBE_POSITIONS[k] * (end - start)
    y, new_edges, edge_count = _evaluate_signed(signed_density, x), np.empty(2 * len(x)), 1
    new_edges[0] = lower
    for cell in range(cell_count):
        start, end = max(edges[cell], lower), min(edges[cell + 1], upper)
        if not start < end:
            continue
        first_probe, last_probe = probe_count * cell, probe_count * (cell + 1) - 1
        for k in range(first_probe, last_probe):
            a, b, y_a, y_b = x[k], x[k + 1], y[k], y[k + 1]
            if (abs(y_a) + abs(y_b)) * (b - a) < _MIN_ROOT_SEARCH_MASS:
                continue
            vertex = _find_parabola_vertex(x, y, max(k, first_probe + 1))
            # Two probes of the same sign can have two roots between them, around an extremum.
            if y_a * y_b > 0 and a < vertex < b:
                y_vertex = _evaluate_signed(signed_density, np.full(1, vertex))[0]
                if y_vertex * y_a < 0:
                    new_edges[edge_count] = _find_root(signed_density, a, vertex, y_a, y_vertex)
                    edge_count += 1
                    a, y_a = vertex, y_vertex
            if y_a * y_b < 0:
                new_edges[edge_count] = _find_root(signed_density, a, b, y_a, y_b)
                edge_count += 1
        new_edges[edge_count] = end
        edge_count += 1
    return new_edges[:edge_count].copy()


@jit_inline
def _find_parabola_vertex(x: Floats, y: Floats, k: int) -> float:
    """Find the x of the vertex of the parabola through the points k - 1, k and k + 1."""
    left_slope = (y[k] - y[k - 1]) / (x[k] - x[k - 1])
    right_slope = (y[k + 1] - y[k]) / (x[k + 1] - x[k])
    return 0.5 * (x[k - 1] + x[k] + (x[k + 1] - x[k - 1]) * left_slope / (left_slope - right_slope))


@jit_compile
def _find_root(signed_density: SignedDensity, a: float, b: float, y_a: float, y_b: float) -> float:
    """Find a root between `a` and `b`, where the values are `y_a` and `y_b`.

    Four steps of the Illinois method are enough, because the error in the mass is quadratic in the
    error in the root.
    """
    point = np.empty(1)
    for _ in range(4):
        point[0] = min(max(b - y_b * (b - a) / (y_b - y_a), min(a, b)), max(a, b))
        value = _evaluate_signed(signed_density, point)[0]
        a, y_a = (b, y_b) if value * y_b < 0 else (a, 0.5 * y_a)
        b, y_b = point[0], value
    return b
