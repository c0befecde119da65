"""Densities made from a formula, from values on a grid, or from another package's pdf."""

import math
from functools import cached_property
from typing import override

import numpy as np

from densitylab.core.density import Density
from densitylab.utils.typing import Floats
from study.mesh import Mesh, Pdf, build_mesh

_MESH_TOLERANCE = 1e-10
_INITIAL_NODE_COUNT = 4097


class CallableDensity(Density):
    """A density that is defined by a function, and whose cdf is integrated numerically.

    Parameters
    ----------
    function : callable
        Maps a flat array of points to the density at each. Negative values count as 0.
    initial_nodes : ndarray
        The points from which the adaptive integration starts. They must span the bulk of the mass,
        and one must lie on each narrow spike.
    support : tuple of float, default (-inf, inf)
        The interval outside which the density is 0 and `function` is not called.
    normalise : bool, default False
        Whether to divide `function` by its integral.

    Examples
    --------
    >>> import numpy as np
    >>> from study.curve import CallableDensity
    >>> laplace = CallableDensity(lambda x: np.exp(-abs(x)), np.linspace(-3, 3, 7), normalise=True)
    >>> laplace.cdf([0, np.log(2)]).round(4)
    array([0.5 , 0.75])
    """

    def __init__(
        self,
        function: Pdf,
        initial_nodes: Floats,
        support: tuple[float, float] = (-math.inf, math.inf),
        normalise: bool = False,
    ) -> None:
        self.function = function
        self.initial_nodes = initial_nodes
        self.support = support
        self.normalise = normalise

    @override
    def _pdf(self, z: Floats) -> Floats:
        return self._evaluate_function(z) / self._normalising_constant

    @override
    def _cdf(self, z: Floats) -> Floats:
        nodes, pdf_values = self._mesh
        z = np.clip(z, nodes[0], nodes[-1])
        indices = np.searchsorted(nodes, z, "right") - 1
        pdf_at_z = np.interp(z, nodes, pdf_values)
        partial_masses = (z - nodes[indices]) * (pdf_values[indices] + pdf_at_z) / 2
        return (self._cumulative_masses[indices] + partial_masses) / self._normalising_constant

    def _evaluate_function(self, z: Floats) -> Floats:
        """Evaluate `function`, clipped at 0, inside `support`; return 0 elsewhere."""
        values, is_inside = np.zeros(len(z)), (self.support[0] <= z) & (z <= self.support[1])
        if is_inside.any():
            values[is_inside] = np.maximum(self.function(z[is_inside]), 0.0)
        return values

    @property
    def _normalising_constant(self) -> float:
        """The integral of `function` if `normalise` is set, or else 1."""
        return float(self._cumulative_masses[-1]) if self.normalise else 1.0

    @cached_property
    def _mesh(self) -> Mesh:
        """The piecewise linear approximation of `function`."""
        return build_mesh(self._evaluate_function, self.initial_nodes, _MESH_TOLERANCE)

    @cached_property
    def _cumulative_masses(self) -> Floats:
        """The integral of `function` up to each node of the mesh."""
        return np.concatenate([[0.0], np.cumsum(self._mesh.compute_masses())])


def proportional_to(function: Pdf, low: float, high: float) -> Density:
    r"""Make the density that is proportional to `function` on a finite interval.

    Parameters
    ----------
    function : callable
        Maps a flat array of points in the interval to the unnormalised density at each. Negative
        values count as 0.
    low, high : float
        The finite ends of the interval, with ``low < high``.

    Returns
    -------
    Density
        The normalised density, which is 0 outside the interval.

    Notes
    -----
    For the function :math:`g` and the interval :math:`[a, b]`, the density is

    .. math:: f(x) = g(x) \Big/ \int_a^b g(t) \, dt.

    The integral is computed adaptively on first use, starting from 4,097 evenly spaced points, so a
    spike that is narrower than their spacing can be missed.

    Examples
    --------
    The semicircle density is 2 / π at 0.

    >>> import numpy as np
    >>> from study.curve import proportional_to
    >>> density = proportional_to(lambda x: np.sqrt(1 - x**2), -1, 1)
    >>> density.pdf([0, 2]).round(4)
    array([0.6366, 0.    ])
    """
    initial_nodes = np.linspace(low, high, _INITIAL_NODE_COUNT)
    return CallableDensity(function, initial_nodes, (low, high), normalise=True)


def interpolated(grid: Floats, values: Floats) -> Pdf:
    """Make a pdf that interpolates linearly between `values` on an evenly spaced `grid`.

    Parameters
    ----------
    grid : ndarray of shape (m,)
        At least 2 evenly spaced, increasing points.
    values : ndarray of shape (m,)
        The density at each point of `grid`. It is not normalised.

    Returns
    -------
    callable
        Maps an array of points to the density at each.

    Notes
    -----
    The first and last values extend for half a step beyond `grid`, because some packages return
    the centres of bins. Further out the pdf is 0.

    Examples
    --------
    >>> import numpy as np
    >>> from study.curve import interpolated
    >>> pdf = interpolated(np.array([0.25, 0.75]), np.array([0.5, 1.5]))
    >>> pdf(np.array([-0.1, 0.0, 0.5, 1.0, 1.1]))
    array([0. , 0.5, 1. , 1.5, 0. ])
    """
    half_step = (grid[1] - grid[0]) / 2
    grid = np.concatenate([[grid[0] - half_step], grid, [grid[-1] + half_step]])
    values = np.concatenate([values[:1], values, values[-1:]])
    return lambda t: np.interp(t, grid, values, left=0.0, right=0.0)
