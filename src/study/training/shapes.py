"""The shapes of the prior's components: members of parametric families, and nonparametric ones.

A shape is a pair of arrays: ascending points and the cdf at those points. A standardised shape has
median 0 and approximately unit scale. Its density is constant between adjacent points, so its draws
and its bin probabilities agree exactly.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import ndimage, special, stats

from densitylab.utils.typing import Floats

type Shape = tuple[Floats, Floats]

_POINT_COUNT = 1025
_SYMMETRIC_GRID = np.linspace(-1, 1, _POINT_COUNT)
# These are evenly spaced near the median, and geometrically spaced down to 1e-7 in both tails.
_PROBABILITIES = special.expit(4 * _SYMMETRIC_GRID + 12 * _SYMMETRIC_GRID**5)
_BIN_EDGES = np.linspace(0, 1, _POINT_COUNT)
_BIN_CENTERS = 0.5 * (_BIN_EDGES[1:] + _BIN_EDGES[:-1])


def draw_log_uniform(rng: Generator, lower: float, upper: float) -> float:
    """Draw a number between `lower` and `upper` whose logarithm is uniformly distributed."""
    return float(lower * (upper / lower) ** rng.random())


def _draw_beta_distribution(rng: Generator) -> Any:
    """Draw a beta distribution with log-uniform shape parameters."""
    return stats.beta(draw_log_uniform(rng, 0.35, 10), draw_log_uniform(rng, 0.35, 10))


# Each family's relative frequency, and a function that draws one of its SciPy distributions.
_FAMILIES: dict[str, tuple[float, Callable[[Generator], Any]]] = {
    "normal": (2, lambda rng: stats.norm()),
    "t": (2, lambda rng: stats.t(draw_log_uniform(rng, 1, 20))),
    "gamma": (3.5, lambda rng: stats.gamma(draw_log_uniform(rng, 0.4, 20))),
    "beta": (3, _draw_beta_distribution),
    "lognormal": (2, lambda rng: stats.lognorm(draw_log_uniform(rng, 0.15, 3.5))),
    "uniform": (1, lambda rng: stats.uniform()),
    "laplace": (1, lambda rng: stats.laplace_asymmetric(1 + rng.integers(2) * rng.random())),
    "logistic": (0.7, lambda rng: stats.logistic()),
    "triangular": (0.7, lambda rng: stats.triang(np.clip(rng.uniform(-0.2, 1.2), 0, 1))),
}


@cache
def make_normal_shape() -> Shape:
    """Tabulate the normal distribution as a standardised shape."""
    return _standardise_shape(special.ndtri(_PROBABILITIES), _PROBABILITIES)


def draw_parametric_shape(rng: Generator) -> Shape:
    """Draw a standardised shape from one of the parametric families."""
    frequencies, samplers = zip(*_FAMILIES.values(), strict=True)
    family_index = rng.choice(len(samplers), p=np.divide(frequencies, sum(frequencies)))
    distribution = samplers[family_index](rng)
    return _standardise_shape(distribution.ppf(_PROBABILITIES), _PROBABILITIES)


def draw_nonparametric_shape(rng: Generator) -> Shape:
    """Draw a standardised shape that belongs to no parametric family."""
    samplers = [
        _draw_transformed_normal_shape,
        _draw_modulated_shape,
        _draw_modulated_shape,  # This kind is twice as frequent as each of the others.
        _draw_gaussian_process_shape,
        _draw_piecewise_linear_shape,
        _draw_convolved_shape,
    ]
    return _standardise_shape(*samplers[rng.integers(len(samplers))](rng))


def _draw_gaussian_process(rng: Generator, size: int) -> Floats:
    """Draw `size` values of a path with unit variance, and a random length scale and smoothness."""
    frequency = np.arange(size + 1) * draw_log_uniform(rng, 0.03, 0.6) * 1.5
    spectrum = (1 + frequency**2) ** -draw_log_uniform(rng, 0.7, 6)
    noise = rng.standard_normal(size + 1) + 1j * rng.standard_normal(size + 1)
    path = np.fft.irfft(spectrum * noise)[:size]
    return (path - path.mean()) / path.std()


def _draw_transformed_normal_shape(rng: Generator) -> Shape:
    """Draw a smooth increasing transform of a normal variable, with random skewness and tails."""
    z = special.ndtri(_PROBABILITIES)
    coefficients = rng.normal(0, [0.3, 0.15, 0.2, 0.1])
    sinusoids = np.sin(z * rng.uniform(0.3, 2, (2, 1)) + rng.uniform(0, 7, (2, 1)))
    tail_term = (coefficients[1] + 0.1) * (np.hypot(z, 1) - 1) * 2
    slope = np.exp(coefficients[0] * z + tail_term + coefficients[2:] @ sinusoids)
    return np.cumsum(slope * np.gradient(z)), _PROBABILITIES


def _draw_modulated_shape(rng: Generator) -> Shape:
    """Draw a parametric density multiplied by the exponential of a Gaussian process."""
    points, cdf_values = draw_parametric_shape(rng)
    coordinates = np.arcsinh(points / 2)
    path = np.interp(coordinates, np.linspace(-2, 2, 512), _draw_gaussian_process(rng, 512))
    log_factors = draw_log_uniform(rng, 0.1, 1.2) * 0.5 * (path[1:] + path[:-1])
    masses = np.diff(cdf_values) * np.exp(log_factors)
    return points, np.cumsum(np.append(0, masses))


def _draw_gaussian_process_shape(rng: Generator) -> Shape:
    """Draw the exponential of a Gaussian process on [0, 1], possibly tapered at either end."""
    lower_exponent, upper_exponent = rng.integers(2, size=2) * rng.uniform(0, 4, 2)
    amplitude = draw_log_uniform(rng, 0.15, 1.5)
    pdf_values = np.exp(amplitude * _draw_gaussian_process(rng, len(_BIN_CENTERS)))
    return _integrate_pdf(
        pdf_values * _BIN_CENTERS**lower_exponent * (1 - _BIN_CENTERS) ** upper_exponent
    )


def _draw_piecewise_linear_shape(rng: Generator) -> Shape:
    """Draw a density whose linear segments are continuous, constant, or mutually independent."""
    segment_count = int(draw_log_uniform(rng, 2, 10))
    lengths = rng.dirichlet(np.full(segment_count, draw_log_uniform(rng, 1, 6)))
    breakpoints = np.cumsum(np.append(0, lengths))
    values = rng.gamma(draw_log_uniform(rng, 0.7, 5), size=(2, segment_count + 1))
    start_values = values[0, :-1]
    end_values = [values[0, 1:], start_values, values[1, 1:]][rng.integers(3)]
    nodes = np.column_stack([breakpoints[:-1], breakpoints[1:] - 1e-12]).ravel()
    node_values = np.column_stack([start_values, end_values]).ravel()
    return _integrate_pdf(np.interp(_BIN_CENTERS, nodes, node_values))


def _draw_convolved_shape(rng: Generator) -> Shape:
    """Draw a density with discontinuities, convolved with a Gaussian kernel."""
    samplers = (_draw_piecewise_linear_shape, _draw_gaussian_process_shape)
    _, cdf_values = samplers[rng.integers(2)](rng)
    masses = np.pad(np.diff(cdf_values[::2]), _POINT_COUNT // 4)
    kernel_sd = draw_log_uniform(rng, 4, 60)
    return _integrate_pdf(ndimage.gaussian_filter1d(masses, kernel_sd, truncate=6))


def _integrate_pdf(pdf_values: Floats) -> Shape:
    """Convert `pdf_values` at `_BIN_CENTERS` to a shape with an unnormalised, increasing cdf."""
    return _BIN_EDGES, np.cumsum(np.append(0, pdf_values + 1e-7 * pdf_values.max()))


def _standardise_shape(points: Floats, cdf_values: Floats) -> Shape:
    """Normalise `cdf_values`, and give `points` median 0 and a central 68% interval of width 2."""
    cdf_values = (cdf_values - cdf_values[0]) / (cdf_values[-1] - cdf_values[0])
    lower, median, upper = np.interp([0.16, 0.5, 0.84], cdf_values, points)
    return (points - median) * 2 / (upper - lower), cdf_values
