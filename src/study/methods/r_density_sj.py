"""The kernel density estimator of base R."""

from densitylab.utils.typing import Floats
from study import r
from study.mesh import Pdf

PACKAGE = "stats"
# The code reads the observations from `x`, and its last expression is the pdf.
CODE = """
fit <- density(x, bw = "SJ")
function(t) approx(fit$x, fit$y, t, yleft = 0, yright = 0)$y
"""


def fit(x: Floats, rscript: str = "Rscript") -> Pdf:
    """Fit R's ``density`` [1]_ with the Sheather-Jones bandwidth [2]_.

    Parameters
    ----------
    x : ndarray of shape (n,)
        The observations, in data units and in random order.
    rscript : str, default "Rscript"
        The name or path of the ``Rscript`` program. The workflow passes that of its R environment.

    Returns
    -------
    callable
        The pdf, which interpolates R's grid linearly and is 0 outside it.

    Raises
    ------
    study.r.RError
        If R cannot be started, or the fit fails or times out.

    References
    ----------
    .. [1] R Core Team, "R: A Language and Environment for Statistical Computing", R Foundation for
       Statistical Computing, 2024.
    .. [2] S. J. Sheather and M. C. Jones, "A Reliable Data-Based Bandwidth Selection Method for
       Kernel Density Estimation", Journal of the Royal Statistical Society Series B, 53, 683-690,
       1991.

    Examples
    --------
    This example needs R.

    >>> import numpy as np
    >>> from study.methods import r_density_sj
    >>> pdf = r_density_sj.fit(np.random.default_rng(2).normal(size=5000))  # doctest: +SKIP
    >>> pdf_values = pdf(np.array([0.0, 2.0]))  # doctest: +SKIP
    """
    return r.Estimate(rscript, PACKAGE, CODE, x)
