"""The beta density with parameters 2 and 5, 30 x (1 - x)⁴ on [0, 1]."""

from scipy import stats

from study.scipy_density import SciPyDensity

density = SciPyDensity(stats.beta(2, 5))
