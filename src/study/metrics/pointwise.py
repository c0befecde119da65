"""MAE and MAPE: the mean absolute and relative errors of an estimate at its own sample's values."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from densitylab.core.sample import Sample
from densitylab.numerics.compile import jit_compile
from densitylab.utils.typing import Floats
from study.densities import get_true_density
from study.method_registry import estimate_density


class PointwiseErrorTrial:
    """A trial that draws `n` values from a true `density` and scores methods by MAE and MAPE.

    Attributes
    ----------
    sample
        The sample, which all methods share.
    x
        The sample's values, in ascending order.
    true_pdf_values
        The true density at `x`.
    """

    metrics = ("MAE", "MAPE")
    max_group_points = 20_000

    def __init__(self, density: str, n: int, rng: np.random.Generator) -> None:
        true_density = get_true_density(density)
        self.sample = Sample.from_values(true_density.sample(n, rng))
        self.x = self.sample.x
        self.true_pdf_values = true_density.pdf(self.x)

    def score(self, method: str, options: Mapping[str, Any]) -> tuple[float, float]:
        """Fit `method` with `options`, and return its MAE and MAPE."""
        estimate = estimate_density(self.sample, method, options)
        return compute_mae_and_mape(self.true_pdf_values, estimate.evaluate_pdf(self.x))


@jit_compile
def compute_mae_and_mape(
    true_pdf_values: Floats, estimated_pdf_values: Floats
) -> tuple[float, float]:
    """Compute the MAE, and the MAPE as a fraction, from pdf values at the same points."""
    n = len(true_pdf_values)
    absolute_sum = relative_sum = 0.0
    for i in range(n):
        error = abs(estimated_pdf_values[i] - true_pdf_values[i])
        absolute_sum += error
        relative_sum += error / true_pdf_values[i]
    return absolute_sum / n, relative_sum / n
