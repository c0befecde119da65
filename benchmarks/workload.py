"""The sample and the operation that several suites time."""

from functools import cache

import numpy as np

import densitylab as dl
from densitylab.utils.typing import Floats


@cache
def draw_sample(n: int) -> Floats:
    """Draw a fixed sample of `n` values from a gamma and logistic mixture that no study uses."""
    rng = np.random.default_rng(n)
    return np.where(rng.random(n) < 0.7, rng.gamma(3.3, 4, n), rng.logistic(41, 2.2, n))


def fit_and_evaluate(method: str, x: Floats) -> Floats:
    """Fit `method` to `x`, and evaluate the pdf at `x`."""
    return dl.fit(x, method).pdf(x)
