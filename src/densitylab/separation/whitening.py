"""Robust whitening, which makes the separation independent of the units of the data."""

import math

import numpy as np

from densitylab.numerics.compile import jit_compile
from densitylab.separation.transform import AffineTransform
from densitylab.utils.typing import Floats

# A point is an outlier if it lies this many spans of the central 60% beyond either end of it.
_OUTLIER_FENCE = 3.0
# The minimum ratio of a sample's width to its length. A smaller width may be rounding error.
_MIN_ASPECT_RATIO = 0.015
_MIN_RELATIVE_SCALE = 256 * np.finfo(np.float64).eps


def fit_whitening_transform(points: Floats) -> tuple[AffineTransform, Floats]:
    """Return a transform that whitens the inliers among `points`, and those inliers.

    The transform is rotated so that axis 0 is the direction that best separates the groups.
    """
    center, span = _compute_central_range(points)
    scale = np.maximum(span, np.maximum(_MIN_RELATIVE_SCALE * np.abs(center), 1e-300))
    scaling = whitening = AffineTransform(center, scale, np.eye(2), np.zeros(2))
    inliers, is_collinear = points[:0], False
    # An outlier perpendicular to a narrow sample is detectable only after whitening, so iterate.
    for _ in range(3):
        coordinates = whitening.transform(points)
        midpoint, span = _compute_central_range(coordinates)
        in_range = np.abs(coordinates - midpoint) <= (_OUTLIER_FENCE + 0.5) * np.maximum(span, 0.5)
        new_inliers = points[in_range[:, 0] & in_range[:, 1]]
        if len(new_inliers) == len(inliers):
            break
        inliers = new_inliers
        whitening, is_collinear = _compose_whitening(scaling, inliers)
    if is_collinear:
        return whitening, inliers
    angle = _find_min_entropy_angle(whitening.transform(inliers))
    cos, sin = math.cos(angle), math.sin(angle)
    return whitening.compose(np.array([[cos, sin], [-sin, cos]])), inliers


def _compute_central_range(points: Floats) -> tuple[Floats, Floats]:
    """Return the midpoint and span of each column's central 60%, widened if the span is 0."""
    lower, span = np.empty(2), np.empty(2)
    for axis in range(2):
        values = np.sort(points[:, axis])
        for tail_proportion in (0.2, 0.05, 0.01, 0.0):
            tail_count = int(tail_proportion * len(values))
            lower[axis] = values[tail_count]
            span[axis] = values[-1 - tail_count] - values[tail_count]
            if span[axis] > 0:
                break
    return lower + span / 2, span


def _compose_whitening(scaling: AffineTransform, inliers: Floats) -> tuple[AffineTransform, bool]:
    """Extend `scaling` to give `inliers` unit covariance, and report whether they are collinear."""
    coordinates = scaling.transform(inliers)
    n = len(coordinates)
    mean = np.ones(n) @ coordinates / n
    (variance_x, covariance), (_, variance_y) = (coordinates - mean).T @ (coordinates - mean) / n
    sd_x, sd_y = max(math.sqrt(variance_x), 0.25), max(math.sqrt(variance_y), 0.25)
    correlation = covariance / (sd_x * sd_y)
    residual_variance = 1 - correlation * correlation
    residual_sd = math.sqrt(max(residual_variance, _MIN_ASPECT_RATIO**2))
    matrix = np.array(
        [[1 / sd_x, 0.0], [-correlation / (sd_x * residual_sd), 1 / (sd_y * residual_sd)]]
    )
    if variance_x == 0:
        matrix = matrix[::-1]
    is_collinear = residual_variance < _MIN_ASPECT_RATIO**2 or variance_x * variance_y == 0
    return scaling.compose(matrix, -matrix @ mean), is_collinear


def _find_min_entropy_angle(coordinates: Floats) -> float:
    """Find the direction whose projection has the least entropy, and so is the least normal."""
    bin_width = len(coordinates) ** (-1 / 3)
    angles = np.arange(48) * math.pi / 48
    coarse_angle = angles[np.argmin(_compute_entropies(coordinates, angles, bin_width))]
    # Refine with narrower bins, since only those resolve a long row of groups.
    angles = coarse_angle + np.arange(-10, 11) * math.pi / 384
    return float(angles[np.argmin(_compute_entropies(coordinates, angles, bin_width / 3))])


@jit_compile
def _compute_entropies(coordinates: Floats, angles: Floats, bin_width: float) -> Floats:
    """Compute -sum(count * log(count)) of the linearly binned projection on each of `angles`."""
    center_bin, entropies = int(8 / bin_width), np.zeros(len(angles))
    for k in range(len(angles)):
        cos, sin = math.cos(angles[k]) / bin_width, math.sin(angles[k]) / bin_width
        counts = np.zeros(2 * center_bin + 2)
        for i in range(len(coordinates)):
            projection = cos * coordinates[i, 0] + sin * coordinates[i, 1] + center_bin
            t = min(max(projection, 0.0), 2.0 * center_bin)
            counts[int(t)] += 1 - (t - int(t))
            counts[int(t) + 1] += t - int(t)
        for count in counts:
            if count > 0:
                entropies[k] -= count * math.log(count)
    return entropies
