"""The inverse Gaussian density with mean 1 and shape 1."""

from scipy import stats

from study.scipy_density import SciPyDensity

density = SciPyDensity(stats.invgauss(1))
