"""Initial mixtures for EM: from the data alone, or by adding or removing one component of a fit.

A parameter `terms` is the output of `em.run_e_step` for the given mixture.
"""

import math

import numpy as np

from densitylab.mixture.em import MEAN, SD, WEIGHT, Nodes
from densitylab.numerics.compile import jit_compile
from densitylab.numerics.search import find_insertion_index
from densitylab.utils.typing import Floats


@jit_compile
def initialise_by_quantiles(nodes: Nodes, k: int) -> Floats:
    """Make one component for each of `k` consecutive intervals of equal weight."""
    z, w, min_sds = nodes
    mixture, i, available_weight = np.empty((3, k)), 0, w[0]
    for j in range(k):
        origin, required_weight, first_moment, second_moment = z[i], 1.0 / k, 0.0, 0.0
        while required_weight > 1e-12:
            if available_weight <= 0.0 and i + 1 < len(z):
                i += 1
                available_weight = w[i]
            weight = min(available_weight, required_weight) if i + 1 < len(z) else required_weight
            first_moment += k * weight * (z[i] - origin)
            second_moment += k * weight * (z[i] - origin) ** 2
            required_weight, available_weight = required_weight - weight, available_weight - weight
        mixture[WEIGHT, j], mixture[MEAN, j] = 1.0 / k, origin + first_moment
        variance = second_moment - first_moment * first_moment
        mixture[SD, j] = math.sqrt(max(variance, min_sds[i] ** 2))
    return mixture


@jit_compile
def initialise_by_gaps(nodes: Nodes, k: int) -> Floats:
    """Make one component for each of the `k` intervals that the widest gaps separate."""
    z, w, min_sds = nodes
    mixture, ends_interval = np.empty((3, k)), np.zeros(len(z), np.bool_)
    for _ in range(k - 1):
        gap_index, max_gap = 0, -1.0
        for i in range(len(z) - 1):
            if not ends_interval[i] and z[i + 1] - z[i] > max_gap:
                gap_index, max_gap = i, z[i + 1] - z[i]
        ends_interval[gap_index] = True
    j, start, mass, first_moment, second_moment = 0, 0, 0.0, 0.0, 0.0
    for i in range(len(z)):
        offset = z[i] - z[start]
        mass += w[i]
        first_moment += w[i] * offset
        second_moment += w[i] * offset * offset
        if ends_interval[i] or i == len(z) - 1:
            mixture[WEIGHT, j], mixture[MEAN, j] = mass, z[start] + first_moment / mass
            variance = second_moment / mass - (first_moment / mass) ** 2
            mixture[SD, j] = math.sqrt(max(variance, min_sds[i] ** 2))
            j, start, mass, first_moment, second_moment = j + 1, i + 1, 0.0, 0.0, 0.0
    return mixture


@jit_compile
def initialise_by_splitting(nodes: Nodes, mixture: Floats, terms: Floats) -> Floats:
    """Split the component whose points are least normal, by their skewness and excess kurtosis."""
    z, w, min_sds = nodes
    k = mixture.shape[1]
    split_index, max_non_normality, skewness, kurtosis = 0, -1.0, 0.0, 0.0
    for j in range(k):
        hermite3 = hermite4 = 0.0  # The means of the Hermite polynomials of degrees 3 and 4.
        mean, inverse_sd = mixture[MEAN, j], 1.0 / mixture[SD, j]
        component_terms, pdf_values = terms[j], terms[k]
        for i in range(len(z)):
            u = (z[i] - mean) * inverse_sd
            responsibility = w[i] * (component_terms[i] / pdf_values[i])
            hermite3 += responsibility * u * (u * u - 3)
            hermite4 += responsibility * (u * u * (u * u - 6) + 3)
        hermite3, hermite4 = hermite3 / mixture[WEIGHT, j], hermite4 / mixture[WEIGHT, j]
        non_normality = mixture[WEIGHT, j] * (hermite3**2 / 6 + hermite4**2 / 24)
        if min_sds[min(find_insertion_index(z, mean, 0), len(z) - 1)] * inverse_sd > 0.99:
            non_normality = 0.0  # The component already has the minimum sd.
        if non_normality > max_non_normality:
            split_index, max_non_normality = j, non_normality
            skewness, kurtosis = hermite3, hermite4
    weight = mixture[WEIGHT, split_index]
    mean, sd = mixture[MEAN, split_index], mixture[SD, split_index]
    clipped_skewness = min(max(skewness, -0.8), 0.8)
    if kurtosis > 1.5 * skewness**2:  # Heavy tails suggest a narrow component inside a wide one.
        shift, narrow_factor, wide_factor = 0.5 * clipped_skewness, 0.6, 1.25
    else:
        sign = 1.0 if clipped_skewness >= 0 else -1.0
        shift = 0.75 * sign
        narrow_factor = 0.65 - 0.3 * abs(clipped_skewness)
        wide_factor = 0.65 + 0.2 * abs(clipped_skewness)
    extended = _extend_mixture(mixture, 1.0)
    extended[WEIGHT, split_index] = extended[WEIGHT, k] = 0.5 * weight
    extended[MEAN, split_index], extended[MEAN, k] = mean - shift * sd, mean + shift * sd
    extended[SD, split_index], extended[SD, k] = narrow_factor * sd, wide_factor * sd
    return extended


@jit_compile
def initialise_by_insertion(
    nodes: Nodes, mixture: Floats, terms: Floats, min_weight: float
) -> Floats:
    """Add a component on the interval whose observed weight most exceeds its expected weight.

    An interval with less than `min_weight` is a candidate only if its expected weight is
    negligible.
    """
    z, w, min_sds = nodes
    k, node_count = mixture.shape[1], len(z)
    pdf_values = terms[k]
    observed_cdf, expected_cdf = np.zeros(node_count), np.zeros(node_count)
    for i in range(1, node_count):
        observed_cdf[i] = observed_cdf[i - 1] + 0.5 * (w[i - 1] + w[i])
        gap = z[i] - z[i - 1]
        expected_cdf[i] = expected_cdf[i - 1] + 0.5 * gap * (pdf_values[i - 1] + pdf_values[i])
    max_gain, first_index, last_index, excess_weight, span = -math.inf, 0, node_count - 1, 0.5, 1
    while span < node_count:
        for i in range(0, node_count - span, max(span // 6, 1)):
            observed = observed_cdf[i + span] - observed_cdf[i]
            expected = expected_cdf[i + span] - expected_cdf[i]
            if expected < observed < 0.7 and (observed >= min_weight or expected < 1e-3 * observed):
                gain = (math.sqrt(observed) - math.sqrt(expected)) ** 2 / (1.0 - observed)
                if gain > max_gain:
                    max_gain, first_index, last_index = gain, i, i + span
                    excess_weight = (observed - expected) / (1.0 - expected)
        span += max(span // 2, 1)
    extended = _extend_mixture(mixture, 1.0 - excess_weight)
    extended[WEIGHT, k], extended[MEAN, k] = excess_weight, 0.5 * (z[first_index] + z[last_index])
    extended[SD, k] = max(0.33 * (z[last_index] - z[first_index]), min_sds[first_index])
    return extended


@jit_compile
def initialise_by_merging(mixture: Floats) -> Floats:
    """Merge the pair of components that gives the smallest increase in the mean log sd."""
    k = mixture.shape[1]
    min_loss, kept_index, dropped_index, merged = math.inf, 0, 1, (0.0, 0.0, 0.0)
    for a in range(k):
        for b in range(a + 1, k):
            weight = mixture[WEIGHT, a] + mixture[WEIGHT, b]
            p, q = mixture[WEIGHT, a] / weight, mixture[WEIGHT, b] / weight
            mean_difference = mixture[MEAN, b] - mixture[MEAN, a]
            sd_a, sd_b = mixture[SD, a], mixture[SD, b]
            sd = math.sqrt(p * sd_a**2 + q * sd_b**2 + p * q * mean_difference**2)
            loss = weight * (p * math.log(sd / sd_a) + q * math.log(sd / sd_b))
            if loss < min_loss:
                min_loss, kept_index, dropped_index = loss, a, b
                merged = (weight, mixture[MEAN, a] + q * mean_difference, sd)
    reduced = np.empty((3, k - 1))
    for j in range(k - 1):
        for row in range(3):
            reduced[row, j] = (
                merged[row] if j == kept_index else mixture[row, j + (j >= dropped_index)]
            )
    return reduced


@jit_compile
def _extend_mixture(mixture: Floats, weight_factor: float) -> Floats:
    """Copy `mixture`, multiply its weights by `weight_factor`, and add an uninitialised column."""
    k = mixture.shape[1]
    extended = np.empty((3, k + 1))
    for j in range(k):
        extended[WEIGHT, j] = weight_factor * mixture[WEIGHT, j]
        extended[MEAN, j], extended[SD, j] = mixture[MEAN, j], mixture[SD, j]
    return extended
