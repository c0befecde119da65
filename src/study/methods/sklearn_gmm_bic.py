"""The Gaussian mixture of scikit-learn, with the number of components selected by BIC."""

import numpy as np
from sklearn.mixture import GaussianMixture

from densitylab.utils.typing import Floats
from study.mesh import Pdf

_MAX_COMPONENTS = 9


def fit(x: Floats) -> Pdf:
    """Fit a mixture of 1 to 9 components with ``GaussianMixture`` of scikit-learn [1]_.

    Parameters
    ----------
    x : ndarray of shape (n,)
        The observations, in data units and in random order.

    Returns
    -------
    callable
        The pdf of the mixture with the lowest BIC.

    References
    ----------
    .. [1] F. Pedregosa, G. Varoquaux, A. Gramfort et al., "Scikit-learn: Machine Learning in
       Python", Journal of Machine Learning Research, 12, 2825-2830, 2011.

    Examples
    --------
    The standard normal density is 0.40 at 0, and 0.05 at 2.

    >>> import numpy as np
    >>> from study.methods import sklearn_gmm_bic
    >>> pdf = sklearn_gmm_bic.fit(np.random.default_rng(2).normal(size=5000))
    >>> pdf(np.array([0.0, 2.0])).round(2)
    array([0.4 , 0.05])
    """
    mixture = select_mixture(x)
    return lambda t: np.exp(mixture.score_samples(t[:, None]))


def select_mixture(x: Floats) -> GaussianMixture:
    """Fit a mixture of each size to `x`, and return the one with the lowest BIC."""
    column = x[:, None]
    mixtures = [
        GaussianMixture(component_count, random_state=0).fit(column)
        for component_count in range(1, _MAX_COMPONENTS + 1)
    ]
    return min(mixtures, key=lambda mixture: mixture.bic(column))
