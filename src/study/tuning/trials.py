"""The trial that scores a method by cross-validation, without evaluating the true density."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from densitylab.core.sample import Sample
from study.densities import get_true_density
from study.method_registry import estimate_density

FOLD_COUNT = 5


class CrossValidationTrial:
    """A trial that draws `n` values from a true `density` and splits them into folds."""

    metrics = ("loglik",)

    def __init__(self, density: str, n: int, rng: np.random.Generator) -> None:
        x = get_true_density(density).sample(n, rng)
        fold_indices = np.arange(n) % FOLD_COUNT
        self.splits = [
            (Sample.from_values(x[fold_indices != k]), x[fold_indices == k])
            for k in range(FOLD_COUNT)
        ]

    def score(self, method: str, options: Mapping[str, Any]) -> tuple[float]:
        """Return the mean log density of the values, each under the fit to the other folds."""
        log_pdf_values = [
            estimate_density(train_sample, method, options).logpdf(test_values)
            for train_sample, test_values in self.splits
        ]
        return (float(np.concatenate(log_pdf_values).mean()),)
