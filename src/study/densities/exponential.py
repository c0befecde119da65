"""The exponential density with rate 1, exp(-x) for x ≥ 0, which is discontinuous at 0."""

from scipy import stats

from study.scipy_density import SciPyDensity

density = SciPyDensity(stats.expon())
