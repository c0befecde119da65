"""Stacking of the network's estimate with other fits, for samples larger than any in training.

The network's error stops decreasing at that size, but the errors of the other fits do not. They are
the experts, and two frequency polygons that can approximate any shape. The mixing weights minimise
Akaike's information criterion (AIC) on a grid 16 times as fine as the network's.
"""

from collections.abc import Mapping

import numpy as np

from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.network.boundary import merge_boundary_bins
from densitylab.network.estimate import NetworkDensity
from densitylab.network.experts import count_parameters
from densitylab.network.features import detect_boundaries
from densitylab.network.grid import BIN_COUNT, OUTER_BIN_COUNT
from densitylab.shapes.log_linear import LogLinear, interpolate_bin_centers
from densitylab.utils.typing import Floats

_REFINEMENT_FACTOR = 16
# The number of fine bins in one bin of each frequency polygon.
_POLYGON_STRIDES = {"coarse_polygon": 16, "fine_polygon": 4}
# This is roughly the effective number of parameters of the network's most detailed estimates.
_NETWORK_PARAMETER_COUNT = 50
_LINE_SEARCH_STEPS = np.array([0, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.99])


def stack_estimates(
    sample: Sample, network_density: NetworkDensity, expert_fits: Mapping[str, Density]
) -> LogLinear:
    """Mix `network_density`, `expert_fits` and two frequency polygons, with weights chosen by AIC.

    `info["shares"]` holds the mixing weights.
    """
    boundaries = detect_boundaries(network_density.edges, sample)
    fractional_indices = np.arange(BIN_COUNT * _REFINEMENT_FACTOR + 1) / _REFINEMENT_FACTOR
    edges = np.interp(fractional_indices, np.arange(BIN_COUNT + 1), network_density.edges)
    row_indices = np.searchsorted(sample.z, edges)
    row_indices[(BIN_COUNT - OUTER_BIN_COUNT) * _REFINEMENT_FACTOR :] = len(sample.z)
    observed_masses = np.diff(np.concatenate([[0.0], np.cumsum(sample.w)])[row_indices])

    fits = {"network": network_density, **expert_fits}
    parameter_counts = [
        _NETWORK_PARAMETER_COUNT,
        *(count_parameters(fit.info) for fit in expert_fits.values()),
    ]
    for name, stride in _POLYGON_STRIDES.items():
        masses = observed_masses.reshape(-1, stride).sum(axis=1)
        fits[name] = LogLinear(*interpolate_bin_centers(edges[::stride], masses, *boundaries))
        parameter_counts.append(int(np.count_nonzero(masses)))
    fitted_masses = np.array(
        [np.maximum(np.diff(fit.evaluate_cdf(edges)), 0.0) for fit in fits.values()]
    )
    fitted_masses /= fitted_masses.sum(axis=1, keepdims=True)

    bin_counts = sample.n * observed_masses
    weights = _optimise_weights(bin_counts, fitted_masses, np.array(parameter_counts))
    merged_bins = merge_boundary_bins(edges, weights @ fitted_masses, sample.n, *boundaries)
    density = LogLinear(*interpolate_bin_centers(*merged_bins, *boundaries))
    density.info = {"shares": dict(zip(fits, weights.round(3).tolist(), strict=True))}
    return density


def _optimise_weights(
    bin_counts: Floats, fitted_masses: Floats, parameter_counts: Floats
) -> Floats:
    """Find the mixing weights of the rows of `fitted_masses` that minimise the AIC.

    Start with all the weight on the first row, and run a line search towards each vertex of the
    simplex in turn.
    """
    bin_counts, fitted_masses = bin_counts[bin_counts > 0], fitted_masses[:, bin_counts > 0]
    vertices = np.eye(len(fitted_masses))
    weights = vertices[0]
    for vertex in [*vertices[1:], *vertices]:
        candidates = weights + _LINE_SEARCH_STEPS[:, None] * (vertex - weights)
        log_likelihoods = np.log(candidates @ fitted_masses + 1e-300) @ bin_counts
        weights = candidates[np.argmax(log_likelihoods - candidates @ parameter_counts)]
    return weights
