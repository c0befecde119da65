"""The Laplace density, exp(-|x|) / 2."""

from scipy import stats

from study.scipy_density import SciPyDensity

density = SciPyDensity(stats.laplace())
