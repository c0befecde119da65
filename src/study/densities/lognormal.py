"""The lognormal density: that of exp(Z) for a standard normal Z."""

from scipy import stats

from study.scipy_density import SciPyDensity

density = SciPyDensity(stats.lognorm(1))
