"""The selector's features, which describe the sample's shape and compare the candidates' fits.

Two reference densities serve as proxies for the true density: the Gaussian mixture ("mixture"), and
the average of that mixture and the log-spline ("blend"). No feature depends on the location or the
scale of the data. The features' names are stored in the model file, and must match it.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.mixture.fitting import MixtureOptions, fit_mixture
from densitylab.numerics.compile import jit_compile
from densitylab.numerics.order_statistics import compute_quantiles
from densitylab.numerics.special import log
from densitylab.selection.candidates import CANDIDATES, UNCLUSTERED_COUNT
from densitylab.selection.descriptors import DESCRIPTORS, compute_descriptors
from densitylab.shapes.normal_mixture import NormalMixture
from densitylab.shapes.truncated import truncate_to_bounds
from densitylab.utils.typing import Floats

type Float32s = NDArray[np.float32]

_GAP_PROBABILITIES = np.array([0.02, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.98])
# The fits to a larger sample are compared at this many of its quantiles.
_MAX_POINT_COUNT = 4096
# Densities are clipped from below at this fraction of the blend, so that their logs are finite.
_MIN_RELATIVE_PDF = 1e-3
# The table of density values has a row for each candidate, and then one for each reference.
_CANDIDATE_COUNT = len(CANDIDATES)
_LSDE_ROW = CANDIDATES.index("lsde")
_MIXTURE_ROW, _BLEND_ROW = _CANDIDATE_COUNT, _CANDIDATE_COUNT + 1
# The features "clustered" and "estimator" of each candidate.
_CANDIDATE_CODES = np.array([divmod(j, UNCLUSTERED_COUNT) for j in range(_CANDIDATE_COUNT)])

SAMPLE_FEATURES = (
    *DESCRIPTORS,
    # Whether there is a bound, the fraction of distinct values, and the log-spline's distance from
    # the mixture and log-likelihood gain over it.
    *("bounded", "distinct", "lsde_to_mixture", "lsde_likelihood"),
    # See `_summarise_mixture`.
    *("narrowest", "sd_ratio", "lightest", "least_apart", "most_apart"),
    *(f"quantile_gap_{j}" for j in range(1, len(_GAP_PROBABILITIES))),
)
_REFERENCES = ("mixture", "blend", "mixture_relative", "blend_relative")
CANDIDATE_FEATURES = (
    *("clustered", "estimator"),
    # The log distance to each other density: the MAE, or the MAPE for a "relative" reference.
    *(f"to_{other}" for other in (*CANDIDATES, *_REFERENCES)),
    # The same distance to a reference, minus its minimum over the candidates.
    *(f"to_{reference}_over_nearest" for reference in _REFERENCES),
    # The log-likelihood minus the mixture's, and minus the best candidate's; and the relative
    # difference between the candidate's and the mixture's mean density at the observations.
    *("likelihood", "likelihood_behind_best", "height"),
)
FEATURES = (*SAMPLE_FEATURES, *CANDIDATE_FEATURES)


class SelectorFeatures(NamedTuple):
    """The features of one sample, or of many samples along a leading axis."""

    sample: Float32s  # The values of SAMPLE_FEATURES.
    candidates: Float32s  # The values of CANDIDATE_FEATURES, with one row for each candidate.

    def to_matrix(self) -> Float32s:
        """Return one row of `FEATURES` for each candidate: the sample's, and then its own."""
        sample_features = np.repeat(self.sample[..., None, :], _CANDIDATE_COUNT, axis=-2)
        return np.concatenate([sample_features, self.candidates], axis=-1)

    def get_distinct_mask(self) -> NDArray[np.bool_]:
        """Return False for each candidate that duplicates another, and otherwise True.

        With one cluster, a clustered method gives the same fit as its unclustered version.
        """
        cluster_count = self.sample[..., DESCRIPTORS.index("clusters"), None]
        return (cluster_count > 1) | (np.arange(_CANDIDATE_COUNT) < UNCLUSTERED_COUNT)


def compute_features(sample: Sample, fits: Sequence[Density]) -> SelectorFeatures:
    """Compute the features of `sample` and of its `fits`, in the order of `CANDIDATES`."""
    z, w = _select_points(sample)
    mixture = fit_mixture(sample, MixtureOptions()).parameters
    pdf_values = np.empty((_BLEND_ROW + 1, len(z)))
    for row, density in enumerate([*fits, truncate_to_bounds(NormalMixture(*mixture), sample)]):
        pdf_values[row] = density.evaluate_pdf(z)
    pdf_values[_BLEND_ROW] = 0.5 * (pdf_values[_MIXTURE_ROW] + pdf_values[_LSDE_ROW]) + 1e-100
    mae, mape, mean_log_pdf, mean_pdf = _compare_densities(
        np.maximum(pdf_values, _MIN_RELATIVE_PDF * pdf_values[_BLEND_ROW]), w
    )

    # Sampling noise decreases as 1 / √n, so multiplying by √n puts all sample sizes on one scale.
    sqrt_n = math.sqrt(sample.n)
    distances = np.hstack([mae / mean_pdf[_BLEND_ROW], mape[:, _MIXTURE_ROW:]])
    log_distances = np.log(sqrt_n * distances + 1e-3)
    reference_distances = log_distances[:, _MIXTURE_ROW:]
    likelihood_gains = min(sample.n, _MAX_POINT_COUNT) * (
        mean_log_pdf[:_CANDIDATE_COUNT] - mean_log_pdf[_MIXTURE_ROW]
    )
    candidate_features = np.column_stack(
        [
            _CANDIDATE_CODES,
            log_distances,
            reference_distances - reference_distances.min(axis=0),
            likelihood_gains,
            likelihood_gains - likelihood_gains.max(),
            sqrt_n * (mean_pdf[:_CANDIDATE_COUNT] / mean_pdf[_MIXTURE_ROW] - 1),
        ]
    )

    distinct_fraction = (np.count_nonzero(z[1:] > z[:-1]) + 1) / len(z)
    lsde_distance, lsde_gain = reference_distances[_LSDE_ROW, 0], likelihood_gains[_LSDE_ROW]
    sample_features = np.concatenate(
        [
            compute_descriptors(sample),
            [sample.bounded, distinct_fraction, lsde_distance, lsde_gain],
            _summarise_mixture(mixture),
            _compute_quantile_gaps(z, w, sample.mean),
        ]
    )
    return SelectorFeatures(_round_features(sample_features), _round_features(candidate_features))


def _select_points(sample: Sample) -> tuple[Floats, Floats]:
    """Return the points at which the fits are compared, and their weights."""
    if len(sample.z) <= _MAX_POINT_COUNT:
        return sample.z, sample.w
    probabilities = (np.arange(_MAX_POINT_COUNT) + 0.5) / _MAX_POINT_COUNT
    points = compute_quantiles(sample.z, sample.w, probabilities)
    return points, np.full(_MAX_POINT_COUNT, 1 / _MAX_POINT_COUNT)


def _summarise_mixture(mixture: Floats) -> list[float]:
    """Compute five features of the components of `mixture`.

    They are the minimum standard deviation, its ratio to the maximum, the minimum weight, and the
    minimum and maximum separation of adjacent components.
    """
    weights, means, sds = mixture.tolist()
    separations = [
        (means[k] - means[k - 1]) / (sds[k] + sds[k - 1]) for k in range(1, len(means))
    ] or [0.0]
    return [min(sds), min(sds) / max(sds), min(weights), min(separations), max(separations)]


def _compute_quantile_gaps(z: Floats, w: Floats, mean: float) -> Floats:
    """Compute the gaps between successive quantiles, starting on the side of the shorter tail."""
    quantiles = compute_quantiles(z, w, _GAP_PROBABILITIES)
    gaps, deviations = quantiles[1:] - quantiles[:-1], z - mean
    return gaps if w @ (deviations * deviations * deviations) > -1e-6 else gaps[::-1]


def _round_features(values: Floats) -> Float32s:
    """Round `values` to four decimals, in single precision.

    A tree may split at a value that many samples share up to floating-point error, and that error
    must not decide the branch.
    """
    return values.clip(-1e30, 1e30).round(4).astype(np.float32)


@jit_compile
def _compare_densities(pdf_values: Floats, w: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Compute the MAE and MAPE between the rows of `pdf_values`, and each row's mean log and mean.

    The errors at [i, j] are those of candidate i if row j were the true density. All the means are
    weighted by `w`.
    """
    row_count = len(pdf_values)
    mae, mape = np.empty((_CANDIDATE_COUNT, row_count)), np.empty((_CANDIDATE_COUNT, row_count))
    mean_log_pdf, mean_pdf, reciprocals = np.empty(row_count), np.empty(row_count), np.empty(len(w))
    for j in range(row_count):
        reference, log_pdf_sum, pdf_sum = pdf_values[j], 0.0, 0.0
        for k in range(len(w)):
            reciprocals[k] = 1.0 / reference[k]
            log_pdf_sum += w[k] * log(reference[k])
            pdf_sum += w[k] * reference[k]
        mean_log_pdf[j], mean_pdf[j] = log_pdf_sum, pdf_sum
        for i in range(_CANDIDATE_COUNT):
            estimate, absolute_error, relative_error = pdf_values[i], 0.0, 0.0
            for k in range(len(w)):
                error = w[k] * abs(estimate[k] - reference[k])
                absolute_error += error
                relative_error += error * reciprocals[k]
            mae[i, j], mape[i, j] = absolute_error, relative_error
    return mae, mape, mean_log_pdf, mean_pdf
