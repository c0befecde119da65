"""The Pareto density of the second kind (Lomax) with shape 3, 3 / (1 + x)⁴ for x ≥ 0."""

from scipy import stats

from study.scipy_density import SciPyDensity

density = SciPyDensity(stats.lomax(3))
