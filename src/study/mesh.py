"""Adaptive piecewise linear approximation of a pdf over the whole real line."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from densitylab.numerics.compile import jit_compile
from densitylab.utils.typing import Floats

# A function that maps a flat array of points to the density at each of them.
type Pdf = Callable[[Floats], Floats]

_TAIL_OFFSETS = 2.0 ** np.arange(-6, 2)
# The nodes that the first refinement adds, on a scale on which the initial nodes span [0, 1].
_BASE_GRID = np.concatenate([-_TAIL_OFFSETS[::-1], (np.arange(64) + 0.5) / 64, 1 + _TAIL_OFFSETS])
_MAX_TAIL_LENGTH = 1e15  # on the same scale
_MAX_SUBDIVISIONS = 8  # of one cell in one refinement
_MAX_NODE_COUNT = 2_000_000


class Mesh(NamedTuple):
    """A piecewise linear function. A cell is the interval between two consecutive nodes."""

    nodes: Floats  # strictly increasing
    pdf_values: Floats

    def compute_masses(self) -> Floats:
        """Integrate the function over each cell."""
        return np.diff(self.nodes) * (self.pdf_values[:-1] + self.pdf_values[1:]) / 2


def build_mesh(
    pdf: Pdf, initial_nodes: Floats, tolerance: float, initial_pdf_values: Floats | None = None
) -> Mesh:
    """Approximate `pdf`, subdividing cells until each has an area error of about `tolerance`.

    A spike of any width is resolved if one of `initial_nodes` lies on it. Use the observations for
    an estimate, and quantiles for a true density. `initial_pdf_values` is `pdf` at `initial_nodes`,
    if the caller has already computed it.
    """
    nodes, unique_indices = np.unique(initial_nodes, return_index=True)
    pdf_values = pdf(nodes) if initial_pdf_values is None else initial_pdf_values[unique_indices]
    mesh = Mesh(nodes, _validate_pdf_values(pdf_values, nodes))
    span = nodes[-1] - nodes[0]
    new_nodes = nodes[0] + span * _BASE_GRID
    while len(new_nodes):
        if len(mesh.nodes) + len(new_nodes) > _MAX_NODE_COUNT:
            raise ArithmeticError(
                f"pdf needs more than {_MAX_NODE_COUNT} nodes to reach tolerance={tolerance:g}"
            )
        new_pdf_values = _validate_pdf_values(pdf(new_nodes), new_nodes)
        mesh = Mesh(*_merge_nodes(*mesh, new_nodes, new_pdf_values))
        lower, upper = (_extend_tail(mesh, end, nodes[end], span, tolerance) for end in (0, -1))
        new_nodes = np.concatenate([lower, _subdivide_cells(*mesh, tolerance), upper])
    return mesh


def _extend_tail(
    mesh: Mesh, end_index: int, initial_end: float, span: float, tolerance: float
) -> list[float]:
    """Return one node beyond ``mesh.nodes[end_index]``, or none if the mass there is negligible.

    `initial_end` is the initial node at that end. The tail grows one node at a time, because many
    formulas are numerically unreliable far beyond the region that has mass.
    """
    offset = mesh.nodes[end_index] - initial_end
    if mesh.pdf_values[end_index] * abs(offset) <= tolerance:
        return []
    if abs(offset) > _MAX_TAIL_LENGTH * span:
        raise ArithmeticError(
            f"pdf must decay to 0 away from the data; got {mesh.pdf_values[end_index]:g} "
            f"at {mesh.nodes[end_index]:g}"
        )
    return [initial_end + 4 * offset]


def _validate_pdf_values(values: Floats, nodes: Floats) -> Floats:
    """Check the `values` of a pdf at `nodes`; return a copy with poles and negative values at 0."""
    pdf_values = np.array(values, dtype=np.float64)
    if pdf_values.shape != nodes.shape:
        raise ValueError(f"pdf must return shape {nodes.shape}; got {pdf_values.shape}")
    if (is_nan := np.isnan(pdf_values)).any():
        raise ArithmeticError(
            f"pdf must be a number everywhere, and 0 outside its support; got NaN "
            f"at {nodes[is_nan][0]:g}"
        )
    is_infinite = np.isinf(pdf_values)
    if (is_infinite_cell := is_infinite[1:] & is_infinite[:-1]).any():
        index = is_infinite_cell.argmax()
        raise ArithmeticError(
            f"pdf must not be infinite on a whole interval; got inf at the consecutive nodes "
            f"{nodes[index]:g} and {nodes[index + 1]:g}"
        )
    pdf_values[is_infinite] = 0.0  # A pole has no mass, and the adjacent cells will be subdivided.
    return np.maximum(pdf_values, 0.0, out=pdf_values)


@jit_compile(exact=True)
def _merge_nodes(
    nodes_a: Floats, values_a: Floats, nodes_b: Floats, values_b: Floats
) -> tuple[Floats, Floats]:
    """Merge two sorted arrays of nodes with their values, dropping duplicate nodes."""
    nodes, values = np.empty(len(nodes_a) + len(nodes_b)), np.empty(len(nodes_a) + len(nodes_b))
    i = j = node_count = 0
    while i < len(nodes_a) or j < len(nodes_b):
        if j == len(nodes_b) or (i < len(nodes_a) and nodes_a[i] <= nodes_b[j]):
            node, value = nodes_a[i], values_a[i]
            i += 1
        else:
            node, value = nodes_b[j], values_b[j]
            j += 1
        if node_count == 0 or node > nodes[node_count - 1]:
            nodes[node_count], values[node_count] = node, value
            node_count += 1
    return nodes[:node_count], values[:node_count]


@jit_compile(exact=True)
def _subdivide_cells(nodes: Floats, pdf_values: Floats, tolerance: float) -> Floats:
    """Return new nodes inside each cell whose estimated area error exceeds `tolerance`.

    The error is estimated from the change of slope between the cell and its neighbours.
    """
    cell_count = len(nodes) - 1
    slopes = np.zeros(cell_count + 2)
    for i in range(cell_count):
        slopes[i + 1] = (pdf_values[i + 1] - pdf_values[i]) / (nodes[i + 1] - nodes[i])
    new_nodes, node_count = np.empty(cell_count * (_MAX_SUBDIVISIONS - 1)), 0
    for i in range(cell_count):
        width = nodes[i + 1] - nodes[i]
        slope_change = max(abs(slopes[i + 1] - slopes[i]), abs(slopes[i + 2] - slopes[i + 1]))
        error_ratio = slope_change * width * width / 12 / tolerance
        # A cell as narrow as the floating-point resolution cannot be subdivided.
        if error_ratio > 1 and width > 4e-15 * abs(nodes[i]) + 1e-100:
            subdivision_count = math.ceil(min(max(error_ratio ** (1 / 3), 2.0), _MAX_SUBDIVISIONS))
            for k in range(1, subdivision_count):
                new_nodes[node_count] = nodes[i] + width * k / subdivision_count
                node_count += 1
    return new_nodes[:node_count]
