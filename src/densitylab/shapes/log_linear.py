"""Densities with a piecewise linear logarithm and power-law tails."""

import math
from typing import override

import numpy as np

from densitylab.core.density import Density
from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.numerics.search import find_insertion_indices
from densitylab.numerics.special import exponentiate_in_place
from densitylab.utils.typing import Floats


class LogLinear(Density):
    """The density whose logarithm interpolates `log_pdf_values` at ascending `nodes` linearly.

    The values need not be normalised. At a distance t beyond an end node, the pdf is its value at
    that node times (1 + t / s)^-3, where s is that side's entry of `tail_scales`. If s is 0, the
    support ends at the node.
    """

    def __init__(
        self, nodes: Floats, log_pdf_values: Floats, tail_scales: tuple[float, float]
    ) -> None:
        self.nodes, self.tail_scales = nodes, tail_scales
        self.log_pdf_values, self.slopes, self.cdf_values = _normalise_log_pdf(
            nodes, log_pdf_values, *tail_scales
        )
        self.support = (
            -math.inf if tail_scales[0] else float(nodes[0]),
            math.inf if tail_scales[1] else float(nodes[-1]),
        )

    @override
    def _logpdf(self, z: Floats) -> Floats:
        return _compute_logpdf(z, self.nodes, self.log_pdf_values, self.slopes, *self.tail_scales)

    @override
    def _pdf(self, z: Floats) -> Floats:
        return exponentiate_in_place(self._logpdf(z))

    @override
    def _cdf(self, z: Floats) -> Floats:
        return _compute_cdf(
            z, self.nodes, self.log_pdf_values, self.slopes, self.cdf_values, *self.tail_scales
        )

    @override
    def _ppf(self, p: Floats) -> Floats:
        return _compute_ppf(
            p, self.nodes, self.log_pdf_values, self.slopes, self.cdf_values, *self.tail_scales
        )


@jit_compile
def interpolate_bin_centers(
    edges: Floats, masses: Floats, has_lower_boundary: bool, has_upper_boundary: bool
) -> tuple[Floats, Floats, tuple[float, float]]:
    """Return the arguments of the `LogLinear` that interpolates a histogram at its bin centers.

    On a side with a boundary, the pdf is constant from the outermost center to the edge. On a side
    without one, it has a tail whose scale is the width of the outermost bin.
    """
    nodes, log_pdf, count = np.empty(len(edges) + 1), np.empty(len(edges) + 1), 1
    first_width = last_width = 0.0
    for j in range(len(masses)):
        width, center = edges[j + 1] - edges[j], 0.5 * (edges[j] + edges[j + 1])
        if edges[j] < center < edges[j + 1]:
            nodes[count], log_pdf[count] = center, math.log(max(masses[j], 1e-30) / width)
            first_width = width if count == 1 else first_width
            last_width = width
            count += 1
    nodes[0], log_pdf[0] = edges[0], log_pdf[1]
    nodes[count], log_pdf[count] = edges[-1], log_pdf[count - 1]
    start, stop = 0 if has_lower_boundary else 1, count + has_upper_boundary
    lower_scale = 0.0 if has_lower_boundary else first_width
    upper_scale = 0.0 if has_upper_boundary else last_width
    return nodes[start:stop], log_pdf[start:stop], (lower_scale, upper_scale)


@jit_inline
def _integrate_segment(log_pdf: float, slope: float, width: float) -> float:
    """Integrate exp(`log_pdf` + `slope` * t) over t from 0 to `width`."""
    change = slope * width
    magnitude = max(abs(change), 1e-100)
    return -math.exp(log_pdf + max(change, 0.0)) * math.expm1(-magnitude) / magnitude * width


@jit_compile
def _normalise_log_pdf(
    nodes: Floats, log_pdf: Floats, lower_scale: float, upper_scale: float
) -> tuple[Floats, Floats, Floats]:
    """Return `log_pdf` shifted to unit mass, its slope after each node, and the cdf at each."""
    size = len(nodes)
    normalised, slopes, cdf = np.empty(size), np.zeros(size), np.empty(size)
    cdf[0] = 0.5 * lower_scale * math.exp(log_pdf[0])
    for j in range(size - 1):
        width = nodes[j + 1] - nodes[j]
        slopes[j] = (log_pdf[j + 1] - log_pdf[j]) / width
        cdf[j + 1] = cdf[j] + _integrate_segment(log_pdf[j], slopes[j], width)
    total_mass = cdf[-1] + 0.5 * upper_scale * math.exp(log_pdf[-1])
    for j in range(size):
        normalised[j], cdf[j] = log_pdf[j] - math.log(total_mass), min(cdf[j] / total_mass, 1.0)
    return normalised, slopes, cdf


@jit_compile
def _compute_logpdf(
    z: Floats,
    nodes: Floats,
    log_pdf: Floats,
    slopes: Floats,
    lower_scale: float,
    upper_scale: float,
) -> Floats:
    """Compute the log density at `z` from its values `log_pdf` and its `slopes` at `nodes`."""
    values, insertion_indices = np.empty(len(z)), find_insertion_indices(nodes, z)
    for i in range(len(z)):
        if z[i] < nodes[0]:
            values[i] = log_pdf[0] - 3 * math.log1p((nodes[0] - z[i]) / lower_scale)
        elif z[i] > nodes[-1]:
            values[i] = log_pdf[-1] - 3 * math.log1p((z[i] - nodes[-1]) / upper_scale)
        else:
            j = insertion_indices[i] - 1
            values[i] = log_pdf[j] + slopes[j] * (z[i] - nodes[j])
    return values


@jit_compile
def _compute_cdf(
    z: Floats,
    nodes: Floats,
    log_pdf: Floats,
    slopes: Floats,
    cdf: Floats,
    lower_scale: float,
    upper_scale: float,
) -> Floats:
    """Compute the cdf at `z` from `log_pdf`, `slopes` and `cdf`, which are given at `nodes`."""
    values, insertion_indices = np.empty(len(z)), find_insertion_indices(nodes, z)
    for i in range(len(z)):
        if z[i] < nodes[0]:
            values[i] = cdf[0] / (1 + (nodes[0] - z[i]) / lower_scale) ** 2
        elif z[i] > nodes[-1]:
            values[i] = 1 - (1 - cdf[-1]) / (1 + (z[i] - nodes[-1]) / upper_scale) ** 2
        else:
            j = insertion_indices[i] - 1
            values[i] = cdf[j] + _integrate_segment(log_pdf[j], slopes[j], z[i] - nodes[j])
    return values


@jit_compile
def _compute_ppf(
    p: Floats,
    nodes: Floats,
    log_pdf: Floats,
    slopes: Floats,
    cdf: Floats,
    lower_scale: float,
    upper_scale: float,
) -> Floats:
    """Invert `_compute_cdf` at the probabilities `p`, in closed form."""
    values, insertion_indices = np.empty(len(p)), find_insertion_indices(cdf, p)
    for i in range(len(p)):
        if p[i] < cdf[0]:
            values[i] = nodes[0] - lower_scale * (math.sqrt(cdf[0] / p[i]) - 1)
        elif p[i] >= cdf[-1]:
            tail_ratio = (1 - cdf[-1]) / max(1 - p[i], 1e-17)
            values[i] = nodes[-1] + upper_scale * (math.sqrt(tail_ratio) - 1)
        else:
            j = insertion_indices[i] - 1
            zero_slope_offset = (p[i] - cdf[j]) / math.exp(log_pdf[j])
            growth = max(slopes[j] * zero_slope_offset, -1.0)
            offset = math.log1p(growth) / slopes[j] if abs(growth) > 1e-14 else zero_slope_offset
            values[i] = min(nodes[j] + offset, nodes[j + 1])
    return values
