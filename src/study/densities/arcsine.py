"""The arcsine density, 1 / (π √(x (1 - x))) on [0, 1], which has a pole at each end."""

from scipy import stats

from study.scipy_density import SciPyDensity

density = SciPyDensity(stats.arcsine())
SQUARE_INTEGRABLE = False  # The squared density diverges like 1 / x at the poles.
