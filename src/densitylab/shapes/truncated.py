"""Truncation of a density to an interval, such as the bounds of a sample."""

import math
from typing import override

import numpy as np
from numpy.typing import NDArray

from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.utils.typing import Floats


def truncate_to_bounds(estimate: Density, sample: Sample) -> Density:
    """Truncate and renormalise `estimate` if its support exceeds the bounds of `sample`."""
    lower, upper = estimate.support
    if sample.lower <= lower and upper <= sample.upper:
        return estimate
    return Truncated(estimate, max(lower, sample.lower), min(upper, sample.upper))


class Truncated(Density):
    """`base_density` conditioned on the interval from `lower` to `upper`.

    `mass` is the probability of that interval under `base_density`.
    """

    def __init__(self, base_density: Density, lower: float, upper: float) -> None:
        self.base_density, self.support = base_density, (lower, upper)
        self.mass_below, upper_cdf = base_density.cdf(np.clip(self.support, -1e100, 1e100))
        self.mass = upper_cdf - self.mass_below

    def _is_in_support(self, z: Floats) -> NDArray[np.bool_]:
        """Test whether each point of `z` lies in the closed interval `support`."""
        return (z >= self.support[0]) & (z <= self.support[1])

    @override
    def _pdf(self, z: Floats) -> Floats:
        return np.where(self._is_in_support(z), self.base_density.evaluate_pdf(z) / self.mass, 0.0)

    @override
    def _logpdf(self, z: Floats) -> Floats:
        values = self.base_density.evaluate_logpdf(z) - math.log(self.mass)
        return np.where(self._is_in_support(z), values, -math.inf)

    @override
    def _cdf(self, z: Floats) -> Floats:
        points = np.clip(z, *self.support)
        return (self.base_density.evaluate_cdf(points) - self.mass_below) / self.mass
