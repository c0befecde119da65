"""A cross-validated log score for density estimators on real data.

It differs from the held-out log-likelihood in two ways, which keep it finite and comparable:

- A held-out value counts as an interval whose width is the median gap between distinct values. A
  spike on tied values then scores no more than the probability of that interval.
- Every estimate is mixed with the same wide Cauchy density, with mixing weight 1 / n. A value at
  which the estimate is zero then gets a large but finite penalty.
"""

import math
from collections.abc import Callable

import numpy as np

from densitylab.bandwidth.rules import compute_robust_scale
from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.numerics.order_statistics import compute_median_gap
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats
from densitylab.utils.validation import check_integer

MAX_FOLDS = 100


class CrossValidatedLogScore:
    """A random split of a sample into folds, on which any number of estimators can be scored.

    Parameters
    ----------
    x : ndarray or Sample
        The observations.
    folds : int, default 5
        The number of folds, from 2 to 100. It is capped at the number of observations.
    seed : int, default 0
        The seed for the assignment of rows to folds.

    Attributes
    ----------
    sample : Sample
        The sorted observations.
    fold_indices : ndarray of int
        The fold of each row of `sample`.
    train_samples : list of (Sample or None)
        For each fold, the rows outside it, or None if they have fewer than 2 distinct values.
    interval_width : float
        The width of the interval around each held-out value, in data units.
    floor_pdf : ndarray
        The Cauchy density at each row of `sample`.
    """

    def __init__(self, x: Floats | Sample, folds: int = 5, seed: int = 0) -> None:
        sample = x if isinstance(x, Sample) else Sample.from_values(np.asarray(x, float))
        fold_count = min(check_integer("folds", folds, 2, MAX_FOLDS), len(sample.x))
        self.sample = sample
        self.fold_indices = np.random.default_rng(seed).permutation(len(sample.x)) % fold_count
        self.train_samples = [self._make_train_sample(fold) for fold in range(fold_count)]
        self.interval_width = sample.to_data_scale(compute_median_gap(sample.z))
        cauchy_scale = compute_robust_scale(sample)
        self.floor_pdf = 1 / (
            math.pi * sample.to_data_scale(cauchy_scale) * (1 + (sample.z / cauchy_scale) ** 2)
        )

    def compute_scores(self, fit: Callable[[Sample], Density]) -> Floats:
        """Compute the held-out log score of each row of `sample`.

        `fit` takes a training sample and returns a density in data units. A fold without a training
        sample gets only the Cauchy term.
        """
        pdf_values, half_width = np.zeros(len(self.fold_indices)), self.interval_width / 2
        for fold, train_sample in enumerate(self.train_samples):
            if train_sample is not None:
                density, is_held_out = fit(train_sample), self.fold_indices == fold
                x = self.sample.x[is_held_out]
                masses = density.cdf(x + half_width) - density.cdf(x - half_width)
                pdf_values[is_held_out] = np.maximum(masses, 0.0) / self.interval_width
        floor_weight = 1 / max(self.sample.n, 2)
        return np.log((1 - floor_weight) * pdf_values + floor_weight * self.floor_pdf)

    def _make_train_sample(self, fold: int) -> Sample | None:
        """Make the sample of the rows outside `fold`, or return None if they cannot be fitted."""
        sample, is_train = self.sample, self.fold_indices != fold
        try:
            return Sample.from_values(
                sample.x[is_train], sample.w[is_train], sample.data_bounds, sample.seed
            )
        except InputError:
            return None
