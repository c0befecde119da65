"""The trial that checks whether a fit is a valid density.

It is separate from `trials` so that the densities it imports do not enter their source hash.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from densitylab.core.density import Density
from densitylab.utils.typing import Floats
from study.densities import beta, exponential, gamma, marron_wand, mixture
from study.pade.trials import fit_method

VIOLATIONS = ("not finite", "negative", "growing")
# These are the source paper's four densities, and Marron and Wand's fifteen.
DENSITIES = [
    *(module.density for module in (mixture, beta, gamma, exponential)),
    *map(marron_wand.make_mixture, marron_wand.MIXTURES),
]
# The grid is in standard deviations from the sample mean.
_STANDARDISED_GRID = np.sinh(np.linspace(-1, 1, 1001) * math.asinh(1e3))
_NEAR_TAIL_MASK = (abs(_STANDARDISED_GRID) > 3) & (abs(_STANDARDISED_GRID) <= 30)
_FAR_TAIL_MASK = abs(_STANDARDISED_GRID) > 30


class ValidityTrial:
    """A trial that selects both its density and the option ``from_zero`` at random."""

    metrics = VIOLATIONS

    def __init__(self, scenario: str, n: int, rng: np.random.Generator) -> None:
        self.x = DENSITIES[rng.integers(len(DENSITIES))].sample(n, rng)
        self.from_zero = rng.random() < 0.5

    def score(self, method: str, options: Mapping[str, Any]) -> tuple[bool, ...]:
        """Fit `method` with `options`, and return a flag for each of `VIOLATIONS`."""
        estimate = fit_method(self.x, method, {"from_zero": self.from_zero, **options})
        return detect_violations(estimate, self.x)


def detect_violations(estimate: Density, x: Floats) -> tuple[bool, ...]:
    """Return a flag for each of `VIOLATIONS`, for the `estimate` that was fitted to `x`.

    A tail is growing if the pdf has a higher maximum in the far tails than in the near tails, or if
    a pole has a non-negative real part. The poles in ``info`` are eigenvalues, which the
    estimator's own stability test does not use, so this check is independent of that test.
    """
    pdf_values = estimate.pdf(np.concatenate([x.mean() + x.std() * _STANDARDISED_GRID, x]))
    grid_values = pdf_values[: len(_STANDARDISED_GRID)]
    poles = [*estimate.info["poles"], *estimate.info.get("mirrored_poles", [])]
    has_rising_tail = grid_values[_FAR_TAIL_MASK].max() > grid_values[_NEAR_TAIL_MASK].max()
    is_growing = has_rising_tail or any(real_part >= 0 for real_part, _ in poles)
    return not np.isfinite(pdf_values).all(), bool((pdf_values < 0).any()), bool(is_growing)
