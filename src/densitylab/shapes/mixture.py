"""A finite mixture of arbitrary densities."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import override

import numpy as np

from densitylab.core.density import Density
from densitylab.utils.typing import Floats


class Mixture(Density):
    """The mixture of `components` with positive `weights` that sum to 1."""

    def __init__(self, components: Sequence[Density], weights: Sequence[float]) -> None:
        self.terms = list(zip(weights, components, strict=True))
        self.support = (
            min(component.support[0] for component in components),
            max(component.support[1] for component in components),
        )

    @override
    def _pdf(self, z: Floats) -> Floats:
        return reduce(np.add, (w * component.evaluate_pdf(z) for w, component in self.terms))

    @override
    def _logpdf(self, z: Floats) -> Floats:
        log_terms = (math.log(w) + component.evaluate_logpdf(z) for w, component in self.terms)
        return reduce(np.logaddexp, log_terms)

    @override
    def _cdf(self, z: Floats) -> Floats:
        return reduce(np.add, (w * component.evaluate_cdf(z) for w, component in self.terms))

    @override
    def _draw(self, size: int, rng: np.random.Generator) -> Floats:
        counts = rng.multinomial(size, [w for w, _ in self.terms])
        draws = [
            component.draw_values(count, rng)
            for count, (_, component) in zip(counts, self.terms, strict=True)
        ]
        return rng.permutation(np.concatenate(draws))
