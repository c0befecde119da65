"""The log-spline estimator of the R package logspline."""

from densitylab.utils.typing import Floats
from study import r
from study.mesh import Pdf

PACKAGE = "logspline"
# The code reads the observations from `x`, and its last expression is the pdf.
CODE = """
fit <- logspline(x)
function(t) dlogspline(t, fit)
"""


def fit(x: Floats, rscript: str = "Rscript") -> Pdf:
    """Fit a log-spline with stepwise knot selection [1]_, using the R package logspline.

    Parameters
    ----------
    x : ndarray of shape (n,)
        The observations, in data units and in random order.
    rscript : str, default "Rscript"
        The name or path of the ``Rscript`` program. The workflow passes that of its R environment.

    Returns
    -------
    callable
        The pdf.

    Raises
    ------
    study.r.RError
        If R cannot be started, or the fit fails or times out.

    References
    ----------
    .. [1] C. J. Stone, M. Hansen, C. Kooperberg and Y. K. Truong, "The Use of Polynomial Splines
       and Their Tensor Products in Extended Linear Modeling", The Annals of Statistics, 25,
       1371-1470, 1997.

    Examples
    --------
    This example needs R.

    >>> import numpy as np
    >>> from study.methods import r_logspline
    >>> pdf = r_logspline.fit(np.random.default_rng(2).normal(size=5000))  # doctest: +SKIP
    >>> pdf_values = pdf(np.array([0.0, 2.0]))  # doctest: +SKIP
    """
    return r.Estimate(rscript, PACKAGE, CODE, x)
