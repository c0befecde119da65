"""The density that the network predicts for a sample, and its confidence band."""

from collections.abc import Mapping
from statistics import NormalDist

import numpy as np

from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.network.boundary import merge_boundary_bins
from densitylab.network.experts import EXPERTS, compute_expert_features
from densitylab.network.features import BinnedFeatures, detect_boundaries, extract_features
from densitylab.network.trained import Prediction, run_network
from densitylab.shapes.log_linear import LogLinear, interpolate_bin_centers
from densitylab.utils.typing import Floats

# The confidence levels at which the network is trained to predict a band.
BAND_LEVELS = (0.5, 0.8, 0.95, 0.99)


class NetworkDensity(LogLinear):
    """The log-linear interpolant of the bin masses that the network predicts."""

    def __init__(self, sample: Sample, binned: BinnedFeatures, prediction: Prediction) -> None:
        boundaries = detect_boundaries(binned.edges, sample)
        edges = binned.edges.copy()
        edges[[0, -1]] = np.where(boundaries, (sample.lower, sample.upper), edges[[0, -1]])
        merged_bins = merge_boundary_bins(edges, prediction.masses, binned.n, *boundaries)
        super().__init__(*interpolate_bin_centers(*merged_bins, *boundaries))
        self.edges, self.prediction = edges, prediction
        # This factor narrows the band of a sample that is larger than any in training.
        self.shrinkage = (binned.n / sample.n) ** 0.4

    def compute_relative_offsets(self, z: Floats, level: float) -> tuple[Floats, Floats]:
        """Compute the band's lower and upper offsets from √pdf at `z`, as fractions of √pdf.

        The offsets are linear in the normal critical value of `level`, between `BAND_LEVELS` and
        beyond them.
        """
        knots = [0.0, *(_compute_critical_value(band_level) for band_level in BAND_LEVELS)]
        critical_value = _compute_critical_value(level)
        k = min(int(np.searchsorted(knots, critical_value)), len(BAND_LEVELS))
        fraction = (critical_value - knots[k - 1]) / (knots[k] - knots[k - 1])
        knot_offsets = np.pad(self.prediction.interval_offsets, ((0, 0), (0, 0), (1, 0)))
        offsets = (1 - fraction) * knot_offsets[..., k - 1] + fraction * knot_offsets[..., k]
        offsets *= self.shrinkage / np.sqrt(np.maximum(self.prediction.masses, 1e-30))[:, None]
        centers, has_width = 0.5 * (self.edges[1:] + self.edges[:-1]), np.diff(self.edges) > 0
        lower_offsets, upper_offsets = (
            np.exp(np.interp(z, centers[has_width], np.log(side_offsets[has_width])))
            for side_offsets in offsets.T
        )
        return lower_offsets, upper_offsets


def predict_density(sample: Sample, expert_fits: Mapping[str, Density]) -> NetworkDensity:
    """Run the network on `sample`, with the fits of any subset of `EXPERTS` as further input.

    `info["shares"]` holds the fraction of the mass that comes from the network's own estimate and
    from each of `expert_fits`.
    """
    binned = extract_features(sample)
    expert_features = compute_expert_features(binned, [expert_fits.get(name) for name in EXPERTS])
    prediction = run_network(binned.features, expert_features)
    density = NetworkDensity(sample, binned, prediction)
    mean_weights = prediction.masses @ prediction.mixing_weights
    weights = dict(zip(("network", *EXPERTS), mean_weights, strict=True))
    density.info = {
        "shares": {name: round(float(weights[name]), 3) for name in ("network", *expert_fits)}
    }
    return density


def _compute_critical_value(level: float) -> float:
    """Compute the normal quantile that bounds a two-sided interval of confidence `level`."""
    return NormalDist().inv_cdf(0.5 + level / 2)
