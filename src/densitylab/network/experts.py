"""Input features from the experts, the classical fits that the network mixes with its estimate.

For each bin and expert there are these columns, each shifted and scaled to be of order 1:

====  ==========================================================================
0     The log of the expert's mass in the bin
1     1 if the expert's fit is given, and otherwise 0
2     The log of the expert's mean density in the bin
3, 4  Standardised residuals of the bin counts, smoothed at two scales
5     The log of the expert's parameter count
6     The log of the gap between the best expert's log-likelihood and this one's
====  ==========================================================================
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from densitylab.core.density import Density
from densitylab.network.features import BinnedFeatures, compute_log_ratio, smooth_bins
from densitylab.network.grid import BIN_COUNT, INNER_BIN_COUNT
from densitylab.numerics.compile import jit_compile
from densitylab.utils.typing import Floats

EXPERTS = ("gmm", "lsde")
EXPERT_FEATURE_COUNT = 7
LOG_MASS_COLUMN, PRESENT_COLUMN = 0, 1
_PARAMETER_COUNT_COLUMN, _LIKELIHOOD_GAP_COLUMN = 5, 6


def compute_expert_features(binned: BinnedFeatures, fits: Sequence[Density | None]) -> np.ndarray:
    """Compute the features of `fits`, which are in the order of `EXPERTS`.

    The result has shape (BIN_COUNT, len(EXPERTS), EXPERT_FEATURE_COUNT). The features of an expert
    whose fit is None are all zero.
    """
    features = np.zeros((BIN_COUNT, len(EXPERTS), EXPERT_FEATURE_COUNT), np.float32)
    log_likelihoods = {}
    for index, fit in enumerate(fits):
        if fit is not None:
            fitted_masses = np.diff(fit.evaluate_cdf(binned.edges))
            log_likelihoods[index] = _fill_bin_features(binned, fitted_masses, features[:, index])
            features[:, index, _PARAMETER_COUNT_COLUMN] = math.log1p(count_parameters(fit.info)) - 2
    for index, log_likelihood in log_likelihoods.items():
        gap = max(log_likelihoods.values()) - log_likelihood
        features[:, index, _LIKELIHOOD_GAP_COLUMN] = 0.5 * math.log1p(min(gap, 1e3))
    return features


def count_parameters(info: Mapping[str, Any]) -> int:
    """Count, approximately, the free parameters recorded in an expert's `info`."""
    count = 3 * info.get("components", 0) + len(info.get("knots", ()))
    return count + sum(count_parameters(part_info) for part_info in info.get("parts", ()))


@jit_compile
def _fill_bin_features(
    binned: BinnedFeatures, fitted_masses: Floats, features: np.ndarray
) -> float:
    """Fill columns 0 to 4 of one expert's `features`, and return its binned log-likelihood."""
    total_mass, n, log_likelihood = 1e-300, binned.n, 0.0
    for j in range(BIN_COUNT):
        total_mass += max(fitted_masses[j], 0.0)
    expected_counts, residuals = np.empty(BIN_COUNT), np.empty(BIN_COUNT)
    for j in range(BIN_COUNT):
        mass = max(fitted_masses[j] / total_mass, 1e-13)
        expected_counts[j], residuals[j] = n * mass, n * (binned.masses[j] - mass)
        width = max(binned.edges[j + 1] - binned.edges[j], 1e-13 * binned.robust_scale)
        features[j, LOG_MASS_COLUMN] = 0.25 * compute_log_ratio(mass * INNER_BIN_COUNT, 1.0)
        features[j, PRESENT_COLUMN] = 1.0
        features[j, 2] = 0.5 * max(compute_log_ratio(mass * 4 * binned.robust_scale, width), -10.0)
        log_likelihood += n * binned.masses[j] * compute_log_ratio(mass * INNER_BIN_COUNT, 1.0)
    for level in range(5):
        expected_counts = smooth_bins(expected_counts, 1 << level)
        residuals = smooth_bins(residuals, 1 << level)
        for j in range(BIN_COUNT if level in (2, 4) else 0):
            score = residuals[j] * math.sqrt(2.0**level / (expected_counts[j] + 0.5 ** (level + 2)))
            features[j, 2 + level // 2] = min(max(2 * score, -6.0), 6.0)
    return log_likelihood
