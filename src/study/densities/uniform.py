"""The uniform density on [0, 1]."""

from scipy import stats

from study.scipy_density import SciPyDensity

density = SciPyDensity(stats.uniform())
