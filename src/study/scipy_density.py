"""An adapter from SciPy's continuous distributions to `Density`."""

from typing import Any, override

import numpy as np

from densitylab.core.density import Density
from densitylab.utils.typing import Floats


class SciPyDensity(Density):
    """A density that delegates to a frozen continuous distribution of `scipy.stats`.

    Parameters
    ----------
    frozen : scipy.stats.rv_continuous_frozen
        A distribution with fixed parameters, such as ``scipy.stats.gamma(5)``.

    Attributes
    ----------
    frozen : scipy.stats.rv_continuous_frozen
        The wrapped distribution.
    support : tuple of float
        The ends of its support.

    See Also
    --------
    study.curve.proportional_to : Make a density from a formula.

    Examples
    --------
    >>> from scipy import stats
    >>> from study.scipy_density import SciPyDensity
    >>> density = SciPyDensity(stats.expon())
    >>> density.support
    (0.0, inf)
    >>> density.pdf([-1, 0, 1]).round(3)
    array([0.   , 1.   , 0.368])
    """

    def __init__(self, frozen: Any) -> None:
        self.frozen = frozen
        lower, upper = frozen.support()
        self.support = float(lower), float(upper)

    @override
    def _pdf(self, z: Floats) -> Floats:
        return self.frozen.pdf(z)

    @override
    def _logpdf(self, z: Floats) -> Floats:
        return self.frozen.logpdf(z)

    @override
    def _cdf(self, z: Floats) -> Floats:
        return self.frozen.cdf(z)

    @override
    def _ppf(self, p: Floats) -> Floats:
        return self.frozen.ppf(p)

    @override
    def _draw(self, size: int, rng: np.random.Generator) -> Floats:
        return self.frozen.rvs(size, random_state=rng)
