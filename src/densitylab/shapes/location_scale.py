"""The location-scale transform of a density."""

import math
from typing import override

import numpy as np

from densitylab.core.density import Density
from densitylab.core.sample import standardise_values
from densitylab.utils.typing import Floats


class LocationScale(Density):
    """The density of `center + scale * Z`, where Z follows `standardised_density`.

    The support, quantiles and draws are clipped to `bounds`, which rounding errors could exceed.
    """

    def __init__(
        self,
        standardised_density: Density,
        center: float,
        scale: float,
        bounds: tuple[float, float] = (-math.inf, math.inf),
    ) -> None:
        self.standardised_density = standardised_density
        self.center, self.scale = center, scale
        lower, upper = standardised_density.support
        self.support = (
            max(center + scale * lower, bounds[0]),
            min(center + scale * upper, bounds[1]),
        )

    @override
    def _pdf(self, z: Floats) -> Floats:
        points = standardise_values(z, self.center, self.scale)
        return self.standardised_density.evaluate_pdf(points) / self.scale

    @override
    def _logpdf(self, z: Floats) -> Floats:
        points = standardise_values(z, self.center, self.scale)
        return self.standardised_density.evaluate_logpdf(points) - math.log(self.scale)

    @override
    def _cdf(self, z: Floats) -> Floats:
        points = standardise_values(z, self.center, self.scale)
        return self.standardised_density.evaluate_cdf(points)

    @override
    def _ppf(self, p: Floats) -> Floats:
        quantiles = self.center + self.scale * self.standardised_density.evaluate_ppf(p)
        return np.clip(quantiles, *self.support)

    @override
    def _draw(self, size: int, rng: np.random.Generator) -> Floats:
        draws = self.center + self.scale * self.standardised_density.draw_values(size, rng)
        return np.clip(draws, *self.support)
