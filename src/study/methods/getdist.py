"""The kernel density estimator of GetDist."""

from getdist import MCSamples, chains

from densitylab.utils.typing import Floats
from study.curve import interpolated
from study.mesh import Pdf

chains.print_load_details = False


def fit(x: Floats) -> Pdf:
    """Fit a kernel density estimate with the multiplicative bias correction of GetDist [1]_.

    Parameters
    ----------
    x : ndarray of shape (n,)
        The observations, in data units and in random order.

    Returns
    -------
    callable
        The pdf, which interpolates the package's grid linearly and is 0 outside it.

    Notes
    -----
    GetDist reads `x` as a Markov chain, and widens the bandwidth if it is autocorrelated. Sorted
    values would therefore be oversmoothed.

    References
    ----------
    .. [1] A. Lewis, "GetDist: A Python Package for Analysing Monte Carlo Samples", JCAP, 08, 025,
       2025.

    Examples
    --------
    The standard normal density is 0.40 at 0, and 0.05 at 2.

    >>> import numpy as np
    >>> from study.methods import getdist
    >>> pdf = getdist.fit(np.random.default_rng(2).normal(size=5000))
    >>> pdf(np.array([0.0, 2.0])).round(2)
    array([0.39, 0.05])
    """
    density = MCSamples(samples=x, names=["x"]).get1DDensity("x")
    # GetDist scales P to a maximum of 1, not to unit mass.
    return interpolated(density.x, density.P / density.norm_integral())
