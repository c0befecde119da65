"""Confidence bands for a histogram, from the binomial distribution of each bin's count.

Every kind except "interpolated" gives limits for the mean of the density over a bin, and not for
its value at a point. Beyond the outer edges, the limits are those of an additional empty bin.
"""

import numpy as np

from densitylab.bands import Limits, compute_critical_value
from densitylab.bands.bias_correction import widen_for_bias
from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.shapes.piecewise_constant import PiecewiseConstant
from densitylab.utils.typing import Floats


def compute_wald_limits(sample: Sample, estimate: Density, z: Floats, level: float) -> Limits:
    """Compute f ± c √(f (1 - f h) / (n h)) at `z`, clipped at zero.

    Here h is the bin width, and c is the normal critical value for `level`.
    """
    bins = _PaddedBins(sample, estimate)
    p = bins.proportions
    half_width = compute_critical_value(level) * np.sqrt(p * (1 - p) / bins.effective_sizes)
    bin_limits = np.maximum(p - half_width, 0.0) / bins.widths, (p + half_width) / bins.widths
    return bins.look_up_limits(z, bin_limits)


def compute_pointwise_limits(sample: Sample, estimate: Density, z: Floats, level: float) -> Limits:
    """Compute the exact (Clopper–Pearson) limits of the bin that contains each point of `z`."""
    bins = _PaddedBins(sample, estimate)
    return bins.look_up_limits(z, bins.compute_exact_limits(1 - level))


def compute_simultaneous_limits(
    sample: Sample, estimate: Density, z: Floats, level: float
) -> Limits:
    """Compute exact limits at `z` that hold for all bins at once, by Bonferroni's correction."""
    bins = _PaddedBins(sample, estimate)
    return bins.look_up_limits(z, bins.compute_exact_limits((1 - level) / (len(bins.edges) - 1)))


def compute_interpolated_limits(
    sample: Sample, estimate: Density, z: Floats, level: float
) -> Limits:
    """Compute the exact limits at `z`, widened by linear interpolation and for bias.

    The mean over a bin approximates the density only at the bin's center. Interpolating the limits
    between centers accounts for the slope, and the bias correction for peaks narrower than a bin.
    """
    bins = _PaddedBins(sample, estimate)
    lower, upper = bins.compute_exact_limits(1 - level)
    edges, widths = bins.edges, bins.widths
    centers = np.append(edges[0], edges + widths[1:]) - 0.5 * widths
    # An empty bin beyond a bound is outside the support, so it must not lower the interpolant.
    in_support = slice(int(edges[0] <= sample.lower), len(centers) - int(edges[-1] >= sample.upper))
    step_lower, step_upper = bins.look_up_limits(z, (lower, upper))
    limits = (
        np.minimum(step_lower, np.interp(z, centers[in_support], lower[in_support])),
        np.maximum(step_upper, np.interp(z, centers[in_support], upper[in_support])),
    )
    return widen_for_bias(limits, estimate, sample.z, sample.w, z, level)


class _PaddedBins:
    """A histogram's bins, with an empty bin added at each end.

    `widths`, `proportions` and `effective_sizes` include the two added bins; `edges` does not.
    """

    def __init__(self, sample: Sample, estimate: Density) -> None:
        assert isinstance(estimate, PiecewiseConstant)
        self.edges = estimate.edges
        widths = np.diff(self.edges)
        self.widths = np.pad(widths, 1, constant_values=np.median(widths))
        p = self.proportions = np.pad(np.minimum(estimate.pdf_values * widths, 1.0), 1)
        row_bounds = np.concatenate([[0], sample.z.searchsorted(self.edges[1:-1]), [len(sample.z)]])
        squared_weights = np.pad(np.diff(np.append(0.0, np.cumsum(sample.w**2))[row_bounds]), 1)
        # With weights, each bin has its own effective size: the number of trials for which a
        # binomial proportion has the same variance.
        variance = squared_weights * (1 - p) ** 2 + (1 / sample.n - squared_weights) * p**2
        is_defined = (p > 1e-12) & (p < 1 - 1e-12) & (squared_weights > 0) & (variance > 0)
        self.effective_sizes = np.divide(
            p * (1 - p), variance, out=np.full(len(p), sample.n), where=is_defined
        )

    def compute_exact_limits(self, alpha: float) -> Limits:
        """Compute each bin's Clopper–Pearson limits for the density, at confidence 1 - `alpha`."""
        from scipy.special import betaincinv  # Deferred because the import is slow.

        successes = self.proportions * self.effective_sizes
        failures = (1 - self.proportions) * self.effective_sizes
        lower = betaincinv(np.maximum(successes, 1e-9), failures + 1, alpha / 2)
        upper = betaincinv(successes + 1, np.maximum(failures, 1e-9), 1 - alpha / 2)
        return np.minimum(lower, self.proportions) / self.widths, upper / self.widths

    def look_up_limits(self, z: Floats, bin_limits: Limits) -> Limits:
        """Return the entries of `bin_limits` for the bin that contains each point of `z`."""
        bin_indices = self.edges.searchsorted(z, side="right") - (z == self.edges[-1])
        return bin_limits[0][bin_indices], bin_limits[1][bin_indices]
