"""The Gaussian mixture of the R package mclust."""

from densitylab.utils.typing import Floats
from study import r
from study.mesh import Pdf

PACKAGE = "mclust"
# The code reads the observations from `x`, and its last expression is the pdf.
CODE = """
fit <- densityMclust(x, plot = FALSE, verbose = FALSE)
function(t) if (identical(t, x)) fit$density else predict(fit, t)
"""


def fit(x: Floats, rscript: str = "Rscript") -> Pdf:
    """Fit a Gaussian mixture with ``densityMclust`` of the R package mclust [1]_.

    Parameters
    ----------
    x : ndarray of shape (n,)
        The observations, in data units and in random order.
    rscript : str, default "Rscript"
        The name or path of the ``Rscript`` program. The workflow passes that of its R environment.

    Returns
    -------
    callable
        The pdf of the mixture that BIC selects.

    Raises
    ------
    study.r.RError
        If R cannot be started, or the fit fails or times out.

    Notes
    -----
    The fit already computes the density at `x`, so the pdf reuses those values and the evaluation
    is not timed twice.

    References
    ----------
    .. [1] L. Scrucca, C. Fraley, T. B. Murphy and A. E. Raftery, "Model-Based Clustering,
       Classification, and Density Estimation Using mclust in R", Chapman and Hall/CRC, 2023.

    Examples
    --------
    This example needs R.

    >>> import numpy as np
    >>> from study.methods import r_mclust
    >>> pdf = r_mclust.fit(np.random.default_rng(2).normal(size=5000))  # doctest: +SKIP
    >>> pdf_values = pdf(np.array([0.0, 2.0]))  # doctest: +SKIP
    """
    return r.Estimate(rscript, PACKAGE, CODE, x)
