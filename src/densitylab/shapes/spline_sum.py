"""A mixture of quadratic B-splines with a common knot spacing."""

from typing import override

import numpy as np

from densitylab.core.density import Density
from densitylab.numerics.bspline import SUPPORT_RADIUS, evaluate_bspline, integrate_bspline
from densitylab.numerics.compile import jit_compile
from densitylab.numerics.search import find_insertion_index
from densitylab.utils.typing import Floats


class SplineSum(Density):
    """The mixture of B-splines at ascending `centers`, with `masses` and knot spacing `width`."""

    def __init__(self, centers: Floats, masses: Floats, width: float) -> None:
        self.centers, self.masses, self.width = centers, masses, width
        # Spline j is positive between starts[j] and ends[j].
        self.starts = centers - SUPPORT_RADIUS * width
        self.ends = centers + SUPPORT_RADIUS * width
        self.support = float(self.starts[0]), float(self.ends[-1])
        self.cumulative_masses = np.concatenate([[0.0], np.cumsum(masses)])

    @override
    def _pdf(self, z: Floats) -> Floats:
        return _compute_pdf(z, self.centers, self.starts, self.masses, self.width)

    @override
    def _cdf(self, z: Floats) -> Floats:
        return _compute_cdf(
            z, self.centers, self.ends, self.masses, self.cumulative_masses, self.width
        )

    @override
    def _draw(self, size: int, rng: np.random.Generator) -> Floats:
        draws = rng.choice(self.centers, size, p=self.masses)
        for _ in range(3):  # The quadratic B-spline is the density of a sum of 3 uniform variables.
            draws += self.width * rng.uniform(-0.5, 0.5, size)
        return draws


@jit_compile
def _compute_pdf(
    z: Floats, centers: Floats, starts: Floats, masses: Floats, width: float
) -> Floats:
    """Compute the pdf at each point of `z` from the splines whose support contains it."""
    values, mode_index = np.zeros(len(z)), np.argmax(masses)
    for i in range(len(z)):
        # The guess is exact if no bin between the mode and z[i] is empty.
        guess = mode_index + 1 + (z[i] - starts[mode_index]) / width
        j = find_insertion_index(starts, z[i], int(min(max(guess, 0.0), len(starts)))) - 1
        while j >= 0 and z[i] - centers[j] < SUPPORT_RADIUS * width:
            values[i] += masses[j] * evaluate_bspline((z[i] - centers[j]) / width) / width
            j -= 1
    return values


@jit_compile
def _compute_cdf(
    z: Floats,
    centers: Floats,
    ends: Floats,
    masses: Floats,
    cumulative_masses: Floats,
    width: float,
) -> Floats:
    """Compute the cdf at each point of `z`, integrating only the splines that overlap it."""
    values, insertion_index = np.empty(len(z)), 0
    for i in range(len(z)):
        j = insertion_index = find_insertion_index(ends, z[i], insertion_index)
        values[i] = cumulative_masses[j]
        while j < len(centers) and centers[j] - z[i] < SUPPORT_RADIUS * width:
            values[i] += masses[j] * integrate_bspline((z[i] - centers[j]) / width)
            j += 1
    return values
