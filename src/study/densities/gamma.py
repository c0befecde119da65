"""The gamma density with shape 5 and rate 1, x⁴ exp(-x) / 24 for x ≥ 0."""

from scipy import stats

from study.scipy_density import SciPyDensity

density = SciPyDensity(stats.gamma(5))
