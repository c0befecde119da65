"""The distributions that the separation study samples from.

Most scenarios are the base mixture, three equally weighted normal components on the vertices of an
equilateral triangle, with one factor set to some level. Distances are in standard deviations of a
component.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from densitylab.utils.typing import Floats, Ints

BASE_DISTANCE = 5
BASE_SAMPLE_SIZE = 900
OUTLIER_HALF_WIDTH = 100  # Outliers are uniform on a square that is centered on the origin.
OUTLIER_LABEL = -1
CURVED_SHAPES = ("moons", "rings")
CLOUD_SHAPES = ("normal", "uniform", "cauchy", "line")

# The level of these factors is the number of components. The next two constants apply to them.
_COMPONENT_COUNT_FACTORS = ("components", "settings")
_WELL_SEPARATED_DISTANCE = 6
_POINTS_PER_COMPONENT = 1000
_CURVE_NOISE_SD = 0.06  # This is relative to the radius of a moon or of the outer ring.
_MEANS_PER_CURVE = 200


@dataclass(frozen=True)
class BivariateMixture:
    """A linear map of a mixture of isotropic, unit-variance normal components and outliers.

    Attributes
    ----------
    means
        The means before the linear map, with shape (components, means per component, 2). A
        component has one mean, or several equally probable means that trace a curve.
    weights
        The mixing weight of each component.
    sample_size
        The default number of points in a sample.
    linear_map
        The 2 by 2 matrix that is applied to every point.
    outlier_proportion
        The proportion of a sample's points that are replaced by outliers.
    """

    means: Floats
    weights: Floats
    sample_size: int
    linear_map: Floats
    outlier_proportion: float = 0.0

    def draw_sample(self, rng: np.random.Generator, size: int | None = None) -> tuple[Floats, Ints]:
        """Draw `size` points, by default `sample_size`; return them and their component labels.

        An outlier has the label `OUTLIER_LABEL`.
        """
        size = size or self.sample_size
        labels = rng.choice(len(self.weights), size, p=self.weights)
        points = self.means[labels, rng.integers(self.means.shape[1], size=size)]
        points = points + rng.standard_normal((size, 2))
        outlier_count = round(self.outlier_proportion * size)
        outliers = rng.uniform(-OUTLIER_HALF_WIDTH, OUTLIER_HALF_WIDTH, (outlier_count, 2))
        points[:outlier_count], labels[:outlier_count] = outliers, OUTLIER_LABEL
        return points @ self.linear_map.T, labels

    def compute_bayes_labels(self, points: Floats) -> Ints:
        """Label each of `points` with its component of highest posterior probability."""
        whitened_points = np.linalg.solve(self.linear_map, points.T).T
        means = self.means.reshape(-1, 2)
        # For each point, these are proportional to the normal density around each mean.
        kernel_values = softmax(whitened_points @ means.T - (means**2).sum(axis=1) / 2, axis=1)
        likelihoods = kernel_values.reshape(len(points), len(self.weights), -1).sum(axis=2)
        return np.argmax(likelihoods * self.weights, axis=1)


def make_mixture(factor: str, level: int, rng: np.random.Generator) -> BivariateMixture:
    """Make the mixture in which `factor` has `level`, in the units that config.yaml states.

    `rng` determines the rotation or the arrangement of the means. The curved shapes are fixed.
    """
    sample_size = get_sample_size(factor, level)
    if factor in CURVED_SHAPES:
        curves = _make_curves(factor) / _CURVE_NOISE_SD
        return BivariateMixture(curves, np.full(2, 0.5), sample_size, _CURVE_NOISE_SD * np.eye(2))
    if factor in _COMPONENT_COUNT_FACTORS:
        means = _WELL_SEPARATED_DISTANCE * _draw_packed_points(level, rng)
    else:
        distance = level / 10 if factor == "distance" else BASE_DISTANCE
        means = distance * _draw_unit_triangle(rng)
    component_count = len(means)
    equal_weights = np.full(component_count, 1 / component_count)
    mixture = BivariateMixture(means[:, None], equal_weights, sample_size, np.eye(2))
    match factor:
        case "weight":
            largest_weight = level / 100
            other_weights = [(1 - largest_weight) / (component_count - 1)] * (component_count - 1)
            return replace(mixture, weights=np.array([largest_weight, *other_weights]))
        case "correlation":
            correlation = level / 100
            residual_sd = math.sqrt(1 - correlation * correlation)
            return replace(mixture, linear_map=np.array([[1, 0], [correlation, residual_sd]]))
        case "scale":
            return replace(mixture, linear_map=np.diag([1.0, level]))
        case "outliers":
            return replace(mixture, outlier_proportion=level / 100)
    return mixture


def get_sample_size(factor: str, level: int) -> int:
    """Return the number of points in a sample at `level` of `factor`, or of a cloud shape."""
    if factor in _COMPONENT_COUNT_FACTORS:
        return _POINTS_PER_COMPONENT * level
    return level if factor in ("size", *CURVED_SHAPES, *CLOUD_SHAPES) else BASE_SAMPLE_SIZE


def draw_cloud(shape: str, size: int, rng: np.random.Generator) -> Floats:
    """Draw `size` points from the single component `shape`, and apply a random linear map."""
    samplers: dict[str, Callable[[tuple[int, int]], Floats]] = {
        "normal": rng.standard_normal,
        "uniform": rng.random,
        "cauchy": rng.standard_cauchy,
        "line": lambda array_shape: rng.random(array_shape) * [1, 0],
    }
    return samplers[shape]((size, 2)) @ rng.standard_normal((2, 2))


def _to_unit_vectors(angles: Floats) -> Floats:
    """Convert `angles`, in radians, to points on the unit circle."""
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def _draw_unit_triangle(rng: np.random.Generator) -> Floats:
    """Draw the vertices of a randomly rotated equilateral triangle with sides of length 1."""
    return _to_unit_vectors(2 * math.pi * (rng.random() + np.arange(3) / 3)) / math.sqrt(3)


def _draw_packed_points(point_count: int, rng: np.random.Generator) -> Floats:
    """Draw points that are each at distance 1 from an earlier one, and no nearer to any other."""
    points = np.zeros((1, 2))
    while len(points) < point_count:
        candidate = rng.choice(points) + _to_unit_vectors(rng.uniform(0, 2 * math.pi, 1))
        if np.linalg.norm(points - candidate, axis=1).min() > 1 - 1e-9:
            points = np.vstack([points, candidate])
    return points


def _make_curves(shape: str) -> Floats:
    """Make two interlocking semicircles if `shape` is "moons", or else two concentric circles."""
    arc_fractions = (np.arange(_MEANS_PER_CURVE) + 0.5) / _MEANS_PER_CURVE
    if shape == "moons":
        upper_arc = _to_unit_vectors(math.pi * arc_fractions)
        return np.array([upper_arc, [1, 0.5] - upper_arc])
    circle = _to_unit_vectors(2 * math.pi * arc_fractions)
    return np.array([circle, 0.45 * circle])
