"""Normal mixtures, which represent true densities, fitted mixtures and kernel estimates."""

from typing import override

import numpy as np
from numpy.typing import ArrayLike

from densitylab.core.density import Density
from densitylab.numerics.compile import jit_compile
from densitylab.numerics.gaussian_sums import compute_gaussian_sum_logpdf
from densitylab.numerics.search import find_insertion_index
from densitylab.numerics.special import INV_SQRT_2PI, exp, normal_cdf
from densitylab.utils.typing import Floats

_BLOCK_SIZE = 1024  # Points are processed in blocks that fit in the CPU cache.
_UNDERFLOW_THRESHOLD = 1e-280  # Below this pdf value, the log density is computed in log space.


class NormalMixture(Density):
    r"""A finite mixture of univariate normal distributions.

    It has the methods of every `Density`: `pdf`, `logpdf`, `cdf`, `ppf` and `sample`.

    Parameters
    ----------
    weights : array_like of shape (k,)
        The mixing weights, which must be positive and sum to 1.
    means : array_like of shape (k,)
        The mean of each component, in any order.
    sds : array_like of shape (k,)
        The standard deviation (not the variance) of each component, which must be positive.

    Attributes
    ----------
    weights, means, sds : ndarray of shape (k,)
        Copies of the parameters, as float64 arrays.

    Notes
    -----
    With :math:`\phi` the standard normal density, the density is

    .. math:: f(x) = \sum_{j=1}^k \frac{w_j}{\sigma_j} \phi\left(\frac{x - \mu_j}{\sigma_j}\right).

    The constructor does not validate the parameters or normalise `weights`. `logpdf` stays accurate
    in the far tails, where `pdf` underflows to 0.

    References
    ----------
    .. [1] J. S. Marron and M. P. Wand, "Exact Mean Integrated Squared Error", The Annals of
       Statistics, 20, 712-736, 1992.

    Examples
    --------
    The bimodal density of Marron and Wand [1]_ is symmetric about 0:

    >>> from densitylab.shapes.normal_mixture import NormalMixture
    >>> bimodal = NormalMixture(weights=[0.5, 0.5], means=[-1, 1], sds=[2 / 3, 2 / 3])
    >>> bimodal.pdf([-1, 0, 1]).round(3)
    array([0.303, 0.194, 0.303])
    >>> print(bimodal.cdf(0).round(3))
    0.5
    >>> bimodal.sample(1000, seed=0).shape
    (1000,)

    The log density is finite where the density underflows:

    >>> print(bimodal.pdf(50), bimodal.logpdf(50).round(1))
    0.0 -2702.3
    """

    def __init__(self, weights: ArrayLike, means: ArrayLike, sds: ArrayLike) -> None:
        self.weights = np.array(weights, dtype=np.float64)
        self.means = np.array(means, dtype=np.float64)
        self.sds = np.array(sds, dtype=np.float64)

    @override
    def _pdf(self, z: Floats) -> Floats:
        return compute_mixture_pdf(z, self.weights, self.means, self.sds)

    @override
    def _logpdf(self, z: Floats) -> Floats:
        values = self._pdf(z)
        is_underflow = values < _UNDERFLOW_THRESHOLD
        np.log(values, out=values, where=~is_underflow)
        if is_underflow.any():
            values[is_underflow] = self._compute_tail_logpdf(z[is_underflow])
        return values

    def _compute_tail_logpdf(self, z: Floats) -> Floats:
        """Compute the log density at `z` in log space, where it cannot underflow."""
        order = np.argsort(self.means)
        weights, means, sds = self.weights[order], self.means[order], self.sds[order]
        return compute_gaussian_sum_logpdf(z, weights, means, sds)

    @override
    def _cdf(self, z: Floats) -> Floats:
        return compute_mixture_cdf(z, self.weights, self.means, self.sds)

    @override
    def _draw(self, size: int, rng: np.random.Generator) -> Floats:
        uniform, normal = rng.random(size), rng.standard_normal(size)
        return _transform_draws(uniform, normal, self.weights.cumsum()[:-1], self.means, self.sds)


@jit_compile(exact=True)
def _transform_draws(
    uniform: Floats, normal: Floats, cumulative_weights: Floats, means: Floats, sds: Floats
) -> Floats:
    """Shift and scale each `normal` draw, in place, to the component that `uniform` selects."""
    for i in range(len(normal)):
        k = find_insertion_index(cumulative_weights, uniform[i], 0)
        normal[i] = means[k] + sds[k] * normal[i]
    return normal


@jit_compile
def compute_mixture_pdf(z: Floats, weights: Floats, means: Floats, sds: Floats) -> Floats:
    """Compute the pdf of a normal mixture at `z` by summing over every component."""
    values = np.zeros(len(z))
    for start in range(0, len(z), _BLOCK_SIZE):
        points, totals = z[start : start + _BLOCK_SIZE], values[start : start + _BLOCK_SIZE]
        for k in range(len(weights)):
            mean, inverse_sd = means[k], 1.0 / sds[k]
            amplitude = INV_SQRT_2PI * weights[k] * inverse_sd
            for i in range(len(points)):
                u = (points[i] - mean) * inverse_sd
                totals[i] += amplitude * exp(-0.5 * u * u)
    return values


@jit_compile
def compute_mixture_cdf(z: Floats, weights: Floats, means: Floats, sds: Floats) -> Floats:
    """Compute the cdf of a normal mixture at `z` by summing over every component."""
    values = np.zeros(len(z))
    for start in range(0, len(z), _BLOCK_SIZE):
        points, totals = z[start : start + _BLOCK_SIZE], values[start : start + _BLOCK_SIZE]
        for k in range(len(weights)):
            weight, mean, inverse_sd = weights[k], means[k], 1.0 / sds[k]
            for i in range(len(points)):
                totals[i] += weight * normal_cdf((points[i] - mean) * inverse_sd)
    return values
