"""The adaptive kernel density estimator of ArviZ."""

from arviz_stats.base import array_stats

from densitylab.utils.typing import Floats
from study.curve import interpolated
from study.mesh import Pdf


def fit(x: Floats, adaptive: bool = True) -> Pdf:
    """Fit a kernel density estimate with ``kde_linear`` of ArviZ [1]_.

    Parameters
    ----------
    x : ndarray of shape (n,)
        The observations, in data units and in random order.
    adaptive : bool, default True
        Whether the bandwidth varies with the local density.

    Returns
    -------
    callable
        The pdf, which interpolates the package's grid linearly and is 0 outside it.

    Notes
    -----
    The kernels are reflected about the minimum and the maximum of `x`.

    References
    ----------
    .. [1] R. Kumar, C. Carroll, A. Hartikainen and O. Martin, "ArviZ a Unified Library for
       Exploratory Analysis of Bayesian Models in Python", Journal of Open Source Software, 4(33),
       1143, 2019.

    Examples
    --------
    The standard normal density is 0.40 at 0, and 0.05 at 2.

    >>> import numpy as np
    >>> from study.methods import arviz_adaptive
    >>> pdf = arviz_adaptive.fit(np.random.default_rng(2).normal(size=5000))
    >>> pdf(np.array([0.0, 2.0])).round(2)
    array([0.4 , 0.05])
    """
    grid, pdf_values, _bandwidth = array_stats.kde_linear(x, adaptive=adaptive)
    return interpolated(grid, pdf_values)
