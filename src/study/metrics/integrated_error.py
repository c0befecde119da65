"""L1 and ISE: the integrals of an estimate's absolute and squared errors over the real line."""

from functools import cache

import numpy as np

from densitylab.core.density import Density
from densitylab.numerics.compile import jit_compile
from densitylab.utils.typing import Floats
from study.mesh import Mesh, Pdf, build_mesh

# The area error in one cell of a mesh.
_TRUE_DENSITY_TOLERANCE = 1e-9
_ESTIMATE_TOLERANCE = 2e-8
# The quantiles at these probabilities are the initial nodes of a true density's mesh.
_NODE_PROBABILITIES = (np.arange(2048) + 0.5) / 2048
_MASS_TOLERANCE = 1e-4


def compute_integrated_errors(
    true_density: Density, pdf: Pdf, x: Floats, pdf_at_x: Floats | None = None
) -> tuple[float, float]:
    r"""Compute the L1 error and the integrated squared error (ISE) of an estimate.

    Parameters
    ----------
    true_density : Density
        The density from which `x` was drawn.
    pdf : callable
        The estimate, which maps a flat array of points to the density at each. Negative values
        count as 0.
    x : ndarray of shape (n,)
        The observations to which `pdf` was fitted. The integration starts from them, so that it
        resolves any narrow spike on an observation.
    pdf_at_x : ndarray of shape (n,), optional
        ``pdf(x)``, if the caller has already computed it.

    Returns
    -------
    l1, ise : float
        The two errors.

    Raises
    ------
    ArithmeticError
        If `pdf` is NaN anywhere, is infinite on an interval, does not decay to 0, or oscillates too
        much to be integrated.
    ValueError
        If `pdf` returns the wrong shape, or `true_density` does not integrate to 1.

    Notes
    -----
    .. math:: \mathrm{L1} = \int |\hat f - f|, \qquad \mathrm{ISE} = \int (\hat f - f)^2.

    Both densities are approximated by adaptive piecewise linear functions, for which the integrals
    have closed forms.

    Examples
    --------
    A uniform density that is shifted by 0.25 differs from the true one by 1 on two intervals of
    that length.

    >>> import numpy as np
    >>> from scipy import stats
    >>> from study.densities import get_true_density
    >>> from study.metrics.integrated_error import compute_integrated_errors
    >>> pdf, x = stats.uniform(0.25).pdf, np.array([0.3, 0.6, 0.9])
    >>> np.round(compute_integrated_errors(get_true_density("uniform"), pdf, x), 3)
    array([0.5, 0.5])
    """
    true_mesh = _build_true_mesh(true_density)
    return _integrate_difference(*true_mesh, *build_mesh(pdf, x, _ESTIMATE_TOLERANCE, pdf_at_x))


@cache
def _build_true_mesh(true_density: Density) -> Mesh:
    """Build the mesh of `true_density`, and check that it has unit mass."""
    initial_nodes = true_density.ppf(_NODE_PROBABILITIES)
    mesh = build_mesh(true_density.pdf, initial_nodes, _TRUE_DENSITY_TOLERANCE)
    if abs((mass := mesh.compute_masses().sum()) - 1) > _MASS_TOLERANCE:
        raise ValueError(f"true_density must integrate to 1; got {mass:.5f}")
    return mesh


@jit_compile(exact=True)
def _integrate_difference(
    nodes_a: Floats, values_a: Floats, nodes_b: Floats, values_b: Floats
) -> tuple[float, float]:
    """Integrate the absolute and the squared difference of two piecewise linear functions.

    Each function is 0 outside its nodes. On each interval between the merged nodes, the difference
    is linear, from `d0` at `left` to `d1` at `right`.
    """
    l1 = ise = d0 = 0.0
    i = j = 0
    left = min(nodes_a[0], nodes_b[0])
    while i < len(nodes_a) or j < len(nodes_b):
        is_a_next = j == len(nodes_b) or (i < len(nodes_a) and nodes_a[i] <= nodes_b[j])
        right = nodes_a[i] if is_a_next else nodes_b[j]
        d1 = _interpolate(nodes_a, values_a, i, right) - _interpolate(nodes_b, values_b, j, right)
        i += i < len(nodes_a) and nodes_a[i] == right
        j += j < len(nodes_b) and nodes_b[j] == right
        if d0 * d1 < 0:  # The functions cross inside the interval.
            l1 += (right - left) * (d0 * d0 + d1 * d1) / (2 * abs(d0 - d1))
        else:
            l1 += (right - left) * abs(d0 + d1) / 2
        ise += (right - left) * (d0 * d0 + d0 * d1 + d1 * d1) / 3
        left, d0 = right, d1
    return l1, ise


@jit_compile(exact=True)
def _interpolate(nodes: Floats, values: Floats, next_index: int, t: float) -> float:
    """Interpolate at `t`, in the cell that ends at `next_index`; return 0 outside the nodes."""
    if next_index == 0 or next_index == len(nodes):
        return 0.0
    fraction = (t - nodes[next_index - 1]) / (nodes[next_index] - nodes[next_index - 1])
    return (1 - fraction) * values[next_index - 1] + fraction * values[next_index]
