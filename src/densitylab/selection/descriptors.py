"""The six features by which Ruzgas et al. (2025) describe a sample."""

import math

import numpy as np

from densitylab.core.sample import Sample
from densitylab.mixture.em import MEAN, SD, assign_components
from densitylab.mixture.fitting import MixtureOptions, fit_mixture
from densitylab.numerics.compile import jit_compile
from densitylab.utils.typing import Floats

DESCRIPTORS = ("size", "skewness", "kurtosis", "outliers", "clusters", "cluster_outliers")
_OUTLIER_Z_SCORE = 1.96
# Values are assigned to clusters in blocks, so that memory does not grow with the sample size.
_BLOCK_SIZE = 4096


def compute_descriptors(sample: Sample) -> Floats:
    """Compute the values of `DESCRIPTORS` for `sample`.

    The skewness is absolute, and the kurtosis is 3 for a normal density. "outliers" is the fraction
    of values more than 1.96 standard deviations from the mean. "cluster_outliers" is the same
    fraction, with each value measured against the normal component of its own cluster.
    """
    mixture = fit_mixture(sample, MixtureOptions()).parameters
    shape_statistics = _compute_shape_statistics(sample.z, sample.w, sample.mean)
    cluster_outlier_fraction = _compute_cluster_outlier_fraction(sample.z, sample.w, mixture)
    return np.array([sample.n, *shape_statistics, mixture.shape[1], cluster_outlier_fraction])


@jit_compile
def _compute_shape_statistics(z: Floats, w: Floats, mean: float) -> tuple[float, float, float]:
    """Compute the absolute skewness, the kurtosis and the outlier fraction of standardised `z`."""
    variance = third_moment = fourth_moment = outlier_fraction = 0.0
    for i in range(len(z)):
        deviation = z[i] - mean
        variance += w[i] * deviation * deviation
        third_moment += w[i] * deviation * deviation * deviation
        fourth_moment += w[i] * deviation * deviation * deviation * deviation
        outlier_fraction += w[i] if abs(deviation) > _OUTLIER_Z_SCORE else 0.0
    skewness = abs(third_moment) / (variance * math.sqrt(variance))
    return skewness, fourth_moment / (variance * variance), outlier_fraction


@jit_compile
def _compute_cluster_outlier_fraction(z: Floats, w: Floats, mixture: Floats) -> float:
    """Sum the weights of the values that are outliers of their most probable component."""
    outlier_fraction = 0.0
    for start in range(0, len(z), _BLOCK_SIZE):
        labels = assign_components(z[start : start + _BLOCK_SIZE], mixture)[0]
        for i, label in enumerate(labels, start):
            is_outlier = abs(z[i] - mixture[MEAN, label]) > _OUTLIER_Z_SCORE * mixture[SD, label]
            outlier_fraction += w[i] if is_outlier else 0.0
    return outlier_fraction
