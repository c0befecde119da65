"""The Gumbel density for maxima, exp(-x - exp(-x))."""

from scipy import stats

from study.scipy_density import SciPyDensity

density = SciPyDensity(stats.gumbel_r())
