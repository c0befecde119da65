"""The diffusion estimator of the package KDE-diffusion."""

from kde_diffusion import kde1d

from densitylab.utils.typing import Floats
from study.curve import interpolated
from study.mesh import Pdf


def fit(x: Floats) -> Pdf:
    """Fit the diffusion estimator of Botev et al. [1]_ with ``kde1d`` of KDE-diffusion.

    Parameters
    ----------
    x : ndarray of shape (n,)
        The observations, in data units and in random order.

    Returns
    -------
    callable
        The pdf, which interpolates the package's grid linearly and is 0 outside it.

    References
    ----------
    .. [1] Z. I. Botev, J. F. Grotowski and D. P. Kroese, "Kernel Density Estimation via Diffusion",
       The Annals of Statistics, 38(5), 2916-2957, 2010.

    Examples
    --------
    The standard normal density is 0.40 at 0, and 0.05 at 2.

    >>> import numpy as np
    >>> from study.methods import kde_diffusion
    >>> pdf = kde_diffusion.fit(np.random.default_rng(2).normal(size=5000))
    >>> pdf(np.array([0.0, 2.0])).round(2)
    array([0.39, 0.05])
    """
    pdf_values, grid, _bandwidth = kde1d(x)
    return interpolated(grid, pdf_values)
