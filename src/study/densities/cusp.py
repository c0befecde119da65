"""The density exp(-√|x|) / 4, which has a cusp at 0 and heavier tails than the Laplace density."""

from scipy import stats

from study.scipy_density import SciPyDensity

density = SciPyDensity(stats.gennorm(0.5))
