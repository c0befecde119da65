"""The penalised likelihood estimator of the R package gss."""

from densitylab.utils.typing import Floats
from study import r
from study.mesh import Pdf

PACKAGE = "gss"
# The code reads the observations from `x`, and its last expression is the pdf.
CODE = """
fit <- ssden(~x)
function(t) {
  inside <- t >= min(fit$domain$x) & t <= max(fit$domain$x)
  replace(0 * t, inside, if (any(inside)) dssden(fit, t[inside]) else 0)
}
"""


def fit(x: Floats, rscript: str = "Rscript") -> Pdf:
    """Fit a smoothing spline to the log density with ``ssden`` of the R package gss [1]_.

    Parameters
    ----------
    x : ndarray of shape (n,)
        The observations, in data units and in random order.
    rscript : str, default "Rscript"
        The name or path of the ``Rscript`` program. The workflow passes that of its R environment.

    Returns
    -------
    callable
        The pdf, which is 0 outside the domain that ``ssden`` selects.

    Raises
    ------
    study.r.RError
        If R cannot be started, or the fit fails or times out.

    References
    ----------
    .. [1] C. Gu, "Smoothing Spline ANOVA Models: R Package gss", Journal of Statistical Software,
       58(5), 1-25, 2014.

    Examples
    --------
    This example needs R.

    >>> import numpy as np
    >>> from study.methods import r_gss
    >>> pdf = r_gss.fit(np.random.default_rng(2).normal(size=5000))  # doctest: +SKIP
    >>> pdf_values = pdf(np.array([0.0, 2.0]))  # doctest: +SKIP
    """
    return r.Estimate(rscript, PACKAGE, CODE, x)
