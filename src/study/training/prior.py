"""The prior over densities: random mixtures of tabulated shapes, each with its exact cdf.

Components have independent locations and scales. The prior contains no regular pattern, such as
evenly spaced components or scales in geometric progression.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import Generator

from densitylab.core.sample import Sample
from densitylab.network.features import MAX_TRAINING_SIZE
from densitylab.utils.typing import Floats
from study.training.shapes import (
    Shape,
    draw_log_uniform,
    draw_nonparametric_shape,
    draw_parametric_shape,
    make_normal_shape,
)

# The number of precomputed shapes of each kind. Shifting, scaling, mixing and truncating them makes
# every density distinct.
_POOL_SIZE = 3000
# The cumulative probabilities of the kinds of density: one parametric shape, one nonparametric
# shape, a normal mixture, and a mixture of copies of one parametric shape. The remaining densities
# are mixtures of different shapes.
(
    _PARAMETRIC_THRESHOLD,
    _NONPARAMETRIC_THRESHOLD,
    _NORMAL_MIXTURE_THRESHOLD,
    _HOMOGENEOUS_MIXTURE_THRESHOLD,
) = np.cumsum([0.19, 0.15, 0.43, 0.09])
_CONTAMINATION_PROBABILITY = 0.02
_TRUNCATION_PROBABILITY = 0.06
_BOUNDS_PROBABILITY = 0.14


@dataclass
class TabulatedMixture:
    """A mixture of tabulated shapes, truncated to `truncation_interval`."""

    components: list[Shape]
    weights: Floats
    truncation_interval: tuple[float, float] = (-math.inf, math.inf)

    def cdf(self, x: Floats) -> Floats:
        """Evaluate the cumulative distribution function at `x`."""
        x = np.clip(np.append(x, self.truncation_interval), *self.truncation_interval)
        cdf_values = self.weights @ np.array([np.interp(x, *shape) for shape in self.components])
        lower_cdf, upper_cdf = cdf_values[-2:]
        return (cdf_values[:-2] - lower_cdf) / (upper_cdf - lower_cdf)

    def draw_values(self, n: int, rng: Generator) -> Floats:
        """Draw `n` values by inverse transform sampling, grouped by component."""
        interval = self.truncation_interval
        cdf_ranges = np.array([np.interp(interval, *shape) for shape in self.components])
        masses = self.weights * (cdf_ranges[:, 1] - cdf_ranges[:, 0])
        counts = rng.multinomial(n, masses / masses.sum())
        component_values = [
            np.interp(np.sort(rng.uniform(lower_cdf, upper_cdf, count)), cdf_values, points)
            for (points, cdf_values), (lower_cdf, upper_cdf), count in zip(
                self.components, cdf_ranges, counts, strict=True
            )
        ]
        return np.clip(np.concatenate(component_values), *interval)


def draw_sample_and_density(rng: Generator) -> tuple[Sample, TabulatedMixture]:
    """Draw a density from the prior, and a sample from it that may have bounds."""
    density = _draw_mixture(rng)
    if rng.random() < _TRUNCATION_PROBABILITY:
        lower, upper = np.quantile(density.draw_values(50, rng), rng.uniform([0, 0.6], [0.4, 1]))
        intervals = [(lower, math.inf), (-math.inf, upper), (lower, upper)]
        density.truncation_interval = intervals[rng.integers(3)]
    x = density.draw_values(_draw_sample_size(rng), rng)
    has_bounds = rng.random() < _BOUNDS_PROBABILITY
    bounds = _draw_bounds(density, x, rng) if has_bounds else (-math.inf, math.inf)
    return Sample.from_values(x, bounds=bounds), density


def _draw_sample_size(rng: Generator) -> int:
    """Draw a sample size, log-uniformly within one of three ranges."""
    u = rng.random()
    lower, upper = (4, 30) if u < 0.07 else (30, 6000) if u < 0.95 else (6000, MAX_TRAINING_SIZE)
    return round(draw_log_uniform(rng, lower, upper))


def _draw_bounds(density: TabulatedMixture, x: Floats, rng: Generator) -> tuple[float, float]:
    """Draw bounds for `x`. Each is at the end of the support, beyond it, or infinite."""
    lower = max(min(points[0] for points, _ in density.components), density.truncation_interval[0])
    upper = min(max(points[-1] for points, _ in density.components), density.truncation_interval[1])
    margins = [0.0, 0.0, 0.0, draw_log_uniform(rng, 0.01, 3) * x.std(), math.inf]
    return min(lower, x.min()) - rng.choice(margins), max(upper, x.max()) + rng.choice(margins)


def _draw_mixture(rng: Generator) -> TabulatedMixture:
    """Draw the components' shapes, scales, weights and locations, and possibly a contamination."""
    shapes = _draw_component_shapes(rng)
    k = len(shapes)
    log_scales = rng.normal(0, max(rng.uniform(-0.3, 1.4), 0), k)
    weights = rng.gamma(draw_log_uniform(rng, 0.8, 20), size=k)
    # Wide components tend to have large weights, to a random degree.
    weights = weights * np.exp(rng.uniform(-0.3, 1.1) * log_scales)
    weights, scales = weights / weights.sum(), np.exp(log_scales)
    location_sd = draw_log_uniform(rng, 0.2, 5) * math.sqrt(k) * float(weights @ scales)
    location_sd *= draw_log_uniform(rng, 1, 100) if rng.random() < 0.05 else 1.0
    z = rng.standard_normal(k) if rng.random() < 0.5 else rng.uniform(-1.7, 1.7, k)
    components = [
        (location + scale * points, cdf_values)
        for (points, cdf_values), location, scale in zip(
            shapes, location_sd * z, scales, strict=True
        )
    ]
    if rng.random() < _CONTAMINATION_PROBABILITY:
        outlier_scale = location_sd * draw_log_uniform(rng, 5, 1e6)
        outlier_weight = draw_log_uniform(rng, 1e-4, 0.05)
        points, cdf_values = make_normal_shape()
        components.append((outlier_scale * (points + rng.normal(0, 2)), cdf_values))
        weights = np.append((1 - outlier_weight) * weights, outlier_weight)
    return TabulatedMixture(components, weights)


def _draw_component_shapes(rng: Generator) -> list[Shape]:
    """Draw the kind of density, and the standardised shape of each of its components."""
    parametric_pool, nonparametric_pool = _build_shape_pools()

    def choose_shape(pool: list[Shape]) -> Shape:
        points, cdf_values = pool[rng.integers(len(pool))]
        return (points, cdf_values) if rng.random() < 0.5 else (-points[::-1], 1 - cdf_values[::-1])

    u, component_count = rng.random(), int(draw_log_uniform(rng, 1.75, 11))
    if u < _PARAMETRIC_THRESHOLD:
        return [choose_shape(parametric_pool)]
    if u < _NONPARAMETRIC_THRESHOLD:
        return [choose_shape(nonparametric_pool)]
    if u < _NORMAL_MIXTURE_THRESHOLD:
        return [make_normal_shape()] * component_count
    if u < _HOMOGENEOUS_MIXTURE_THRESHOLD:
        return [choose_shape(parametric_pool)] * component_count
    return [
        choose_shape(parametric_pool if rng.random() < 0.8 else nonparametric_pool)
        for _ in range(component_count // 2 + 1)
    ]


@cache
def _build_shape_pools() -> tuple[list[Shape], list[Shape]]:
    """Draw the parametric and the nonparametric shapes once, with a fixed seed."""
    rng = np.random.default_rng(0)
    parametric_pool = [draw_parametric_shape(rng) for _ in range(_POOL_SIZE)]
    return parametric_pool, [draw_nonparametric_shape(rng) for _ in range(_POOL_SIZE)]
