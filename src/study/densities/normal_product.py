"""The density of the product of two independent standard normal variables."""

from typing import override

import numpy as np
from scipy import special

from densitylab.core.density import Density
from densitylab.utils.typing import Floats

# Beyond this |z|, the cdf is 0 or 1 in double precision.
_CDF_SATURATION_Z = 50.0


class NormalProduct(Density):
    """The density K₀(|z|) / π, which has a logarithmic pole at 0.

    K₀ is the modified Bessel function of the second kind. A subclass of `Density` must define
    `_pdf` and `_cdf`. `_draw` is optional, and here avoids inverting the cdf numerically.
    """

    @override
    def _pdf(self, z: Floats) -> Floats:
        return special.k0(np.abs(z)) / np.pi

    @override
    def _cdf(self, z: Floats) -> Floats:
        _, k0_integral = special.iti0k0(np.minimum(np.abs(z), _CDF_SATURATION_Z))
        return 0.5 + np.sign(z) * k0_integral / np.pi

    @override
    def _draw(self, size: int, rng: np.random.Generator) -> Floats:
        return rng.standard_normal(size) * rng.standard_normal(size)


density = NormalProduct()
