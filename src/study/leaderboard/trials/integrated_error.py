"""The trial that measures each method's L1, ISE and CPU time on one sample.

The peers' stored scores take hours to compute, and are keyed by a hash of the `study` modules that
this module imports. It therefore imports no summary or figure. It loads the library by name, so
that the key of each of our methods covers that method alone.
"""

import sys
import time
import warnings
from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np
from numba.core.event import install_recorder

from densitylab.utils.typing import Floats
from study import methods
from study.densities import get_true_density, is_square_integrable
from study.mesh import Pdf
from study.metrics.integrated_error import compute_integrated_errors

# Each method, with its options, that has already run in this process.
_warmed_up_calls: set[str] = set()


class IntegratedErrorTrial:
    """One sample of size `n` from the true density named `density`."""

    metrics = ("L1", "ISE", "seconds")

    def __init__(self, density: str, n: int, rng: np.random.Generator) -> None:
        self.true_density = get_true_density(density)
        self.has_ise = is_square_integrable(density)
        self.x = self.true_density.sample(n, rng)
        self.fingerprint = np.abs(self.x).mean() * np.median(self.true_density.pdf(self.x))

    def score(self, method: str, options: Mapping[str, Any]) -> tuple[float, float, float]:
        """Fit `method` and compute `metrics`. An infinite ISE is stored as 0 and not summarised."""
        with warnings.catch_warnings(action="ignore"):
            fit = measure_fit(self.x, method, options)
            l1, ise = compute_integrated_errors(self.true_density, fit.pdf, self.x, fit.pdf_at_x)
        return l1, ise if self.has_ise else 0.0, fit.seconds


class TimedFit(NamedTuple):
    """An estimate, its values at the observations, and the CPU time of the fit and those values."""

    pdf: Pdf
    pdf_at_x: Floats
    seconds: float


def measure_fit(x: Floats, method: str, options: Mapping[str, Any]) -> TimedFit:
    """Fit `method` to `x` as a user would, with no work shared between methods, and time it.

    To exclude warm-up costs, the fit is repeated if it is the method's first in this process, or if
    it imported a module or compiled a function.
    """
    module_count, call_key = len(sys.modules), f"{method} {options}"
    with install_recorder("numba:compiler_lock") as compilations:
        fit = _run_timed_fit(x, method, options)
    if (
        call_key in _warmed_up_calls
        and len(sys.modules) == module_count
        and not compilations.buffer
    ):
        return fit
    _warmed_up_calls.add(call_key)
    return _run_timed_fit(x, method, options)


def _run_timed_fit(x: Floats, method: str, options: Mapping[str, Any]) -> TimedFit:
    """Fit `method` to `x` once, and evaluate the estimate at `x`."""
    is_external = method in methods.list_external_methods()
    fit: Any = (
        methods.load_external_method(method) if is_external else resolve_name("densitylab:fit")
    )
    values, points = x.copy(), x.copy()  # A package may sort its argument in place.
    start_time = time.process_time()
    fitted = fit(values, **options) if is_external else fit(values, method, **options)
    pdf = fitted if is_external else fitted.pdf
    pdf_at_x = np.asarray(pdf(points))
    seconds = time.process_time() - start_time
    if not is_external and fitted.atoms:
        raise ArithmeticError(
            f"ISE is undefined for an estimate with point masses; got atoms={fitted.atoms}"
        )
    # An estimate that runs in another process, as `study.r.Estimate` does, reports its own time.
    return TimedFit(pdf, pdf_at_x, getattr(pdf, "seconds", seconds))
