"""Piecewise constant densities."""

from functools import cached_property
from typing import override

import numpy as np

from densitylab.core.density import Density
from densitylab.numerics.compile import jit_compile
from densitylab.numerics.search import find_insertion_index
from densitylab.utils.typing import Floats


class PiecewiseConstant(Density):
    """The density that equals `pdf_values[j]` on the bin from `edges[j]` to `edges[j + 1]`.

    Each bin includes its lower edge, and the last bin also includes its upper edge.
    """

    def __init__(self, edges: Floats, pdf_values: Floats) -> None:
        self.edges, self.pdf_values = edges, pdf_values
        self.support = float(edges[0]), float(edges[-1])

    @override
    def _pdf(self, z: Floats) -> Floats:
        return _look_up_pdf(z, self.edges, self.pdf_values)

    @override
    def _cdf(self, z: Floats) -> Floats:
        return np.interp(z, self.edges, self._cdf_values)

    @override
    def _ppf(self, p: Floats) -> Floats:
        bin_indices = np.searchsorted(self._cdf_values, p) - 1
        offsets = (p - self._cdf_values[bin_indices]) / self.pdf_values[bin_indices]
        return np.minimum(self.edges[bin_indices] + offsets, self.edges[bin_indices + 1])

    @cached_property
    def _cdf_values(self) -> Floats:
        """The cdf at each edge."""
        cdf_values = np.concatenate([[0.0], np.cumsum(self.pdf_values * np.diff(self.edges))])
        return cdf_values / cdf_values[-1]


class RegularHistogram(PiecewiseConstant):
    """A piecewise constant density whose bins have equal widths, except the first and the last.

    The bin of a point is computed arithmetically, which is faster than a binary search.
    """

    @override
    def _pdf(self, z: Floats) -> Floats:
        return _look_up_regular_pdf(z, self.edges, self.pdf_values)


@jit_compile
def _look_up_pdf(z: Floats, edges: Floats, pdf_values: Floats) -> Floats:
    """Look up the pdf at each point of `z`, trying the bin of the previous point first."""
    values, insertion_index = np.zeros(len(z)), 0
    for i in range(len(z)):
        if edges[0] <= z[i] <= edges[-1]:
            insertion_index = find_insertion_index(edges, z[i], insertion_index)
            values[i] = pdf_values[min(insertion_index, len(pdf_values)) - 1]
    return values


@jit_compile
def _look_up_regular_pdf(z: Floats, edges: Floats, pdf_values: Floats) -> Floats:
    """Look up the pdf at each point of `z`, trying first the bin that equal widths imply."""
    values, last_bin = np.zeros(len(z)), len(pdf_values) - 1
    inverse_width = (last_bin - 1) / (edges[last_bin] - edges[1]) if last_bin > 1 else 0.0
    for i in range(len(z)):
        if edges[0] <= z[i] <= edges[-1]:
            guess = int(min(max((z[i] - edges[1]) * inverse_width + 2, 1.0), last_bin + 1.0))
            values[i] = pdf_values[min(find_insertion_index(edges, z[i], guess) - 1, last_bin)]
    return values
