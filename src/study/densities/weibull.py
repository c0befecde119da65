"""The Weibull density with shape 1.5 and scale 1."""

from scipy import stats

from study.scipy_density import SciPyDensity

density = SciPyDensity(stats.weibull_min(1.5))
