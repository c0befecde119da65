"""The binned kernel density estimator of KDEpy."""

from KDEpy import FFTKDE

from densitylab.utils.typing import Floats
from study.curve import interpolated
from study.mesh import Pdf


def fit(x: Floats, bw: str | float = "ISJ") -> Pdf:
    """Fit a Gaussian kernel density estimate with ``FFTKDE`` of KDEpy [1]_.

    Parameters
    ----------
    x : ndarray of shape (n,)
        The observations, in data units and in random order.
    bw : {"ISJ", "silverman", "scott"} or float, default "ISJ"
        The bandwidth in data units, or the rule that selects it. "ISJ" is the improved
        Sheather-Jones rule [2]_.

    Returns
    -------
    callable
        The pdf, which interpolates the package's grid linearly and is 0 outside it.

    References
    ----------
    .. [1] T. Odland, "tommyod/KDEpy: Kernel Density Estimation in Python", Zenodo,
       doi:10.5281/zenodo.2392268, 2018.
    .. [2] Z. I. Botev, J. F. Grotowski and D. P. Kroese, "Kernel Density Estimation via Diffusion",
       The Annals of Statistics, 38(5), 2916-2957, 2010.

    Examples
    --------
    The standard normal density is 0.40 at 0, and 0.05 at 2.

    >>> import numpy as np
    >>> from study.methods import kdepy_isj
    >>> pdf = kdepy_isj.fit(np.random.default_rng(2).normal(size=5000))
    >>> pdf(np.array([0.0, 2.0])).round(2)
    array([0.4 , 0.05])
    """
    grid, pdf_values = FFTKDE(bw=bw).fit(x).evaluate()
    return interpolated(grid, pdf_values)
