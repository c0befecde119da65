"""Resampling of rows with replacement. Each drawn row keeps its weight."""

import math
from collections.abc import Callable
from typing import override

import numpy as np

from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.utils.typing import Floats, Ints

FIT_ERRORS = (ValueError, ArithmeticError, RuntimeError)  # A method may raise these on a resample.
_MIN_BIN_COUNT = 8192
_BINS_PER_SQRT_N = 24
_TRIAL_COUNT = 3
# This limits the ratio of the refits' deviation under binned resampling to that without binning.
_MAX_DEVIATION_RATIO = 1.25


class CaseResampler:
    """A resampler that draws individual rows.

    A resample contains each drawn row once, with its weight multiplied by its draw count. It keeps
    the effective size of the original sample, so that tuning rules use the same n.
    """

    def __init__(self, sample: Sample) -> None:
        self.sample, self.x = sample, sample.x

    def draw_resample(self, rng: np.random.Generator) -> Sample:
        """Draw one resample."""
        return self.make_resample(self.draw_weights(rng))

    def draw_weights(self, rng: np.random.Generator) -> Floats:
        """Draw the weight that each value of `self.x` has in one resample."""
        row_count = len(self.x)
        drawn_indices = rng.integers(row_count, size=row_count)
        return self.sample.w * np.bincount(drawn_indices, minlength=row_count)

    def make_resample(self, weights: Floats) -> Sample:
        """Make a sample from the values of `self.x` whose `weights` are nonzero."""
        indices, sample = weights.nonzero(), self.sample
        resample = Sample.from_values(
            self.x[indices], weights[indices], sample.data_bounds, sample.seed
        )
        resample.n = sample.n
        return resample


class BinnedResampler(CaseResampler):
    """A resampler that draws bins of consecutive rows, each represented by its middle row.

    The weight drawn for a bin approximates the total weight that would be drawn for its rows.
    """

    def __init__(self, sample: Sample, bin_count: int) -> None:
        row_bounds = _compute_row_bounds(sample, bin_count)
        self.sample, self.start_indices = sample, row_bounds[:-1]
        self.x = sample.x[(row_bounds[:-1] + row_bounds[1:] - 1) // 2]
        weight_sums = np.add.reduceat(sample.w, self.start_indices)
        squared_weight_sums = np.add.reduceat(sample.w**2, self.start_indices)
        # A bin's effective size is the number of equally weighted rows with the same variance.
        effective_sizes = weight_sums**2 / squared_weight_sums
        self.weights_per_draw = weight_sums / effective_sizes
        self.draw_count = round(effective_sizes.sum())
        self.probabilities = effective_sizes / effective_sizes.sum()

    @override
    def draw_weights(self, rng: np.random.Generator) -> Floats:
        return self.weights_per_draw * rng.multinomial(self.draw_count, self.probabilities)


def select_resampler(
    sample: Sample, estimate: Density, fit: Callable[[Sample], Density]
) -> CaseResampler:
    """Select the fastest resampler of `sample` that does not distort the results of `fit`.

    In a large sample, binning reduces the cost of a refit from O(n) to about O(√n). However, a
    method that resolves very fine scales fits a spike to each bin. So a few trial resamples are
    fitted with and without binning, and the bin count is doubled until the binned refits are
    nearly as close to `estimate` as the others.
    """
    case_resampler, row_count = CaseResampler(sample), len(sample.x)
    bin_count = max(_MIN_BIN_COUNT, int(_BINS_PER_SQRT_N * math.sqrt(row_count)))
    if row_count <= 2 * bin_count:
        return case_resampler
    probes = sample.x[:: row_count // 4096]
    pdf_values = estimate.pdf(probes)

    def compute_refit_deviation(resampler: CaseResampler) -> float:
        """Sum the absolute differences from `estimate` over the trial refits and the probes."""
        rng, deviation = np.random.default_rng(0), 0.0
        for _ in range(_TRIAL_COUNT):
            weights = case_resampler.draw_weights(rng)
            if isinstance(resampler, BinnedResampler):
                weights = np.add.reduceat(weights, resampler.start_indices)
            try:
                refit_pdf_values = fit(resampler.make_resample(weights)).pdf(probes)
                deviation += np.abs(refit_pdf_values - pdf_values).sum()
            except FIT_ERRORS:
                continue  # Failures are counted only on the resamples that form the band.
        return deviation

    max_deviation = _MAX_DEVIATION_RATIO * compute_refit_deviation(case_resampler)
    while row_count > 2 * bin_count:
        binned_resampler = BinnedResampler(sample, bin_count)
        if compute_refit_deviation(binned_resampler) <= max_deviation:
            return binned_resampler
        bin_count *= 2
    return case_resampler


def _compute_row_bounds(sample: Sample, bin_count: int) -> Ints:
    """Compute the index of each bin's first row, followed by the row count.

    The `bin_count` bins shrink to single rows towards both ends of `sample`. Further splits limit
    the width and the total weight of each bin.
    """
    z = sample.z
    rank_fractions = np.sin(np.linspace(0, math.pi / 2, bin_count + 1)) ** 2
    rank_splits = np.rint(len(z) * rank_fractions).astype(np.int64)
    width_splits = z.searchsorted(np.linspace(z[0], z[-1], bin_count // 4))
    weight_fractions = np.linspace(0, 1, bin_count // 4, endpoint=False)
    weight_splits = np.cumsum(sample.w).searchsorted(weight_fractions)
    return np.unique(np.concatenate([rank_splits, width_splits, weight_splits]))
