"""Student's t density with 3 degrees of freedom."""

from scipy import stats

from study.scipy_density import SciPyDensity

density = SciPyDensity(stats.t(3))
