"""The kernel density estimator of statsmodels."""

from statsmodels.nonparametric.kde import KDEUnivariate

from densitylab.utils.typing import Floats
from study.curve import interpolated
from study.mesh import Pdf


def fit(x: Floats) -> Pdf:
    """Fit a Gaussian kernel density estimate with ``KDEUnivariate`` of statsmodels [1]_.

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
    The normal reference rule selects the bandwidth.

    References
    ----------
    .. [1] S. Seabold and J. Perktold, "statsmodels: Econometric and Statistical Modeling with
       Python", Proceedings of the 9th Python in Science Conference, 2010.

    Examples
    --------
    The standard normal density is 0.40 at 0, and 0.05 at 2.

    >>> import numpy as np
    >>> from study.methods import statsmodels_kde
    >>> pdf = statsmodels_kde.fit(np.random.default_rng(2).normal(size=5000))
    >>> pdf(np.array([0.0, 2.0])).round(2)
    array([0.39, 0.05])
    """
    kde = KDEUnivariate(x).fit()
    return interpolated(kde.support, kde.density)
