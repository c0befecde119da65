"""The trial that measures the coverage and the width of a method's default 95% band."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from densitylab.api import fit
from densitylab.utils.typing import Floats
from study.densities import get_true_density

_CONFIDENCE_LEVEL = 0.95
_POINT_COUNT = 256


class BandCoverageTrial:
    """One sample of size `n` from the true density named `density`."""

    metrics = ("coverage", "width")

    def __init__(self, density: str, n: int, rng: np.random.Generator) -> None:
        self.x = get_true_density(density).sample(n, rng)
        self.points, self.true_pdf_values = _make_quantile_grid(density)

    def score(self, method: str, options: Mapping[str, Any]) -> tuple[float, float]:
        """Compute the band's mean coverage, and its mean width relative to the mean true pdf.

        All three means are weighted by the true density.
        """
        lower, upper = fit(self.x, method, **options).band(self.points, level=_CONFIDENCE_LEVEL)
        is_covered = (lower <= self.true_pdf_values) & (self.true_pdf_values <= upper)
        return is_covered.mean(), (upper - lower).mean() / self.true_pdf_values.mean()


@cache
def _make_quantile_grid(density: str) -> tuple[Floats, Floats]:
    """Return evenly spaced quantiles of `density`, and its pdf at them.

    An unweighted mean over these points is weighted by the density.
    """
    true_density = get_true_density(density)
    points = true_density.ppf((np.arange(_POINT_COUNT) + 0.5) / _POINT_COUNT)
    return points, true_density.pdf(points)
