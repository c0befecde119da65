"""The Gaussian kernel density estimator of SciPy."""

from scipy.stats import gaussian_kde

from densitylab.utils.typing import Floats
from study.mesh import Pdf


def fit(x: Floats) -> Pdf:
    """Fit a kernel density estimate with ``gaussian_kde`` of SciPy [1]_.

    Parameters
    ----------
    x : ndarray of shape (n,)
        The observations, in data units and in random order.

    Returns
    -------
    callable
        The pdf, which sums all kernels at each point.

    Notes
    -----
    Scott's rule gives the bandwidth :math:`h = s n^{-1/5}`, for standard deviation :math:`s`.

    References
    ----------
    .. [1] P. Virtanen, R. Gommers, T. E. Oliphant et al., "SciPy 1.0: Fundamental Algorithms for
       Scientific Computing in Python", Nature Methods, 17, 261-272, 2020.

    Examples
    --------
    The standard normal density is 0.40 at 0, and 0.05 at 2.

    >>> import numpy as np
    >>> from study.methods import scipy_kde
    >>> pdf = scipy_kde.fit(np.random.default_rng(2).normal(size=5000))
    >>> pdf(np.array([0.0, 2.0])).round(2)
    array([0.39, 0.05])
    """
    return gaussian_kde(x)
