"""The EM algorithm for a Gaussian mixture, accelerated by squared extrapolation (SQUAREM).

A mixture is an array of shape (3, k), whose rows are the weights, the means and the standard
deviations (sds). Log-likelihoods in this module are means per observation.
"""

import math
from typing import NamedTuple

import numpy as np

from densitylab.numerics.compile import jit_compile
from densitylab.numerics.search import find_insertion_index
from densitylab.numerics.special import INV_SQRT_2PI, exp, log
from densitylab.utils.typing import Floats, Ints

WEIGHT, MEAN, SD = range(3)  # The row indices of a mixture.
_UNDERFLOW_THRESHOLD = 1e-280
_MIN_WEIGHT = 1e-200


class Nodes(NamedTuple):
    """Weighted points that summarise a sample."""

    z: Floats  # In ascending order.
    w: Floats  # With sum 1.
    min_sds: Floats  # The minimum sd of a component whose mean is at the node.


@jit_compile
def run_e_step(z: Floats, w: Floats, mixture: Floats, terms: Floats) -> float:
    """Evaluate `mixture` at the points `z` with weights `w`, and return the log-likelihood.

    `terms` is an output of shape (k + 1, len(z)). Row j receives the weighted density of component
    j, and row k receives the sum of those rows, which is the density of the mixture.
    """
    k = mixture.shape[1]
    pdf_values = terms[k]
    for i in range(len(z)):
        pdf_values[i] = 0.0
    for j in range(k):
        mean, inverse_sd, component_terms = mixture[MEAN, j], 1.0 / mixture[SD, j], terms[j]
        peak_density = INV_SQRT_2PI * mixture[WEIGHT, j] * inverse_sd
        for i in range(len(z)):
            u = (z[i] - mean) * inverse_sd
            component_terms[i] = peak_density * exp(-0.5 * u * u)
            pdf_values[i] += component_terms[i]
    loglik, underflow_count = 0.0, 0
    for i in range(len(z)):
        loglik += w[i] * log(max(pdf_values[i], _UNDERFLOW_THRESHOLD))
        underflow_count += pdf_values[i] < _UNDERFLOW_THRESHOLD
    if underflow_count:
        labels, log_terms = assign_components(z, mixture)
        for i in range(len(z)):
            # Where the density underflows, the most probable component gets responsibility 1.
            if pdf_values[i] < _UNDERFLOW_THRESHOLD:
                loglik += w[i] * (log_terms[i] - math.log(_UNDERFLOW_THRESHOLD))
                for j in range(k + 1):
                    terms[j, i] = _UNDERFLOW_THRESHOLD if j == labels[i] or j == k else 0.0
    return loglik


@jit_compile
def assign_components(z: Floats, mixture: Floats) -> tuple[Ints, Floats]:
    """Return the most probable component at each point, and the log of its weighted density."""
    labels, max_log_terms = np.zeros(len(z), np.int64), np.empty(len(z))
    for j in range(mixture.shape[1]):
        mean, inverse_sd = mixture[MEAN, j], 1.0 / mixture[SD, j]
        log_peak_density = math.log(INV_SQRT_2PI * mixture[WEIGHT, j] * inverse_sd)
        for i in range(len(z)):
            log_term = log_peak_density - 0.5 * ((z[i] - mean) * inverse_sd) ** 2
            if j == 0 or log_term > max_log_terms[i]:
                labels[i], max_log_terms[i] = j, log_term
    return labels, max_log_terms


@jit_compile
def run_em(
    nodes: Nodes, initial_mixture: Floats, tolerance: float, max_cycles: int
) -> tuple[Floats, float, bool]:
    """Run EM until a cycle gains less log-likelihood than `tolerance`, or for `max_cycles`.

    A cycle takes two EM steps, extrapolates along them, and takes one more step. It falls back on
    the plain steps if extrapolation would lower the likelihood (Varadhan and Roland, 2008).
    Returns the final mixture, its log-likelihood, and whether EM converged.
    """
    k = initial_mixture.shape[1]
    terms = np.empty((k + 1, len(nodes.z)))
    current, first_update = initial_mixture.copy(), np.empty((3, k))
    second_update, extrapolated = np.empty((3, k)), np.empty((3, k))
    loglik, max_step_length = _run_em_step(nodes, current, first_update, terms), 4.0
    for _ in range(max_cycles):
        plain_loglik = _run_em_step(nodes, first_update, second_update, terms)
        step_length = _extrapolate_steps(
            current, first_update, second_update, max_step_length, extrapolated
        )
        if _run_em_step(nodes, extrapolated, current, terms) >= plain_loglik:
            max_step_length *= 4.0 if step_length == max_step_length else 1.0
        else:
            current, second_update = second_update, current
            max_step_length = max(0.25 * step_length, 2.0)
        previous_loglik, loglik = loglik, _run_em_step(nodes, current, first_update, terms)
        if loglik - previous_loglik < tolerance:
            return current, loglik, True
    return current, loglik, False


@jit_compile
def _run_em_step(nodes: Nodes, mixture: Floats, updated: Floats, terms: Floats) -> float:
    """Write the EM update of `mixture` into `updated`; return the log-likelihood of `mixture`."""
    z, w, min_sds = nodes
    k = mixture.shape[1]
    loglik = run_e_step(z, w, mixture, terms)
    weight_ratios = terms[k]
    for i in range(len(z)):
        weight_ratios[i] = w[i] / weight_ratios[i]
    for j in range(k):
        mean, component_terms = mixture[MEAN, j], terms[j]
        mass = first_moment = second_moment = 0.0
        for i in range(len(z)):
            responsibility, deviation = component_terms[i] * weight_ratios[i], z[i] - mean
            mass += responsibility
            first_moment += responsibility * deviation
            second_moment += responsibility * deviation * deviation
        mass = max(mass, _MIN_WEIGHT)
        shift = first_moment / mass
        next_index = min(find_insertion_index(z, mean + shift, 0), len(z) - 1)
        min_sd = min(min_sds[max(next_index - 1, 0)], min_sds[next_index])
        updated[WEIGHT, j], updated[MEAN, j] = mass, mean + shift
        updated[SD, j] = math.sqrt(max(second_moment / mass - shift * shift, min_sd * min_sd))
    return loglik


@jit_compile
def _extrapolate_steps(
    start: Floats,
    first_update: Floats,
    second_update: Floats,
    max_step_length: float,
    extrapolated: Floats,
) -> float:
    """Write the SQUAREM extrapolation of two EM steps into `extrapolated`; return the step length.

    The step length is |r| / |v|, where r and v are the first and second differences of the steps.
    """
    r_squared = v_squared = 0.0
    for j in range(start.shape[1]):
        for row in range(3):
            # The norms use Fisher's metric, which accounts for each component's sd and weight.
            weight = first_update[WEIGHT, j]
            metric = 1.0 / weight if row == WEIGHT else row * weight / first_update[SD, j] ** 2
            r_squared += metric * (first_update[row, j] - start[row, j]) ** 2
            v_squared += (
                metric * (second_update[row, j] - 2 * first_update[row, j] + start[row, j]) ** 2
            )
    step_length = min(max(math.sqrt(r_squared / (v_squared + 1e-300)), 1.0), max_step_length)
    total_weight = 0.0
    for j in range(start.shape[1]):
        for row in range(3):
            r = first_update[row, j] - start[row, j]
            value = start[row, j] + step_length * (
                2 * r + step_length * (second_update[row, j] - first_update[row, j] - r)
            )
            extrapolated[row, j] = (
                value if row == MEAN else max(value, 0.25 * second_update[row, j])
            )
        total_weight += extrapolated[WEIGHT, j]
    for j in range(start.shape[1]):
        extrapolated[WEIGHT, j] /= total_weight
    return step_length
