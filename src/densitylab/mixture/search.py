"""Selects the number of components by BIC, adding one component at a time."""

import math

import numpy as np

from densitylab.mixture.em import MEAN, SD, WEIGHT, Nodes, run_e_step, run_em
from densitylab.mixture.initialisation import (
    initialise_by_gaps,
    initialise_by_insertion,
    initialise_by_merging,
    initialise_by_quantiles,
    initialise_by_splitting,
)
from densitylab.numerics.compile import jit_compile
from densitylab.utils.typing import Floats

_SCREENING_CYCLES = 2
_MAX_CYCLES = 100
# Addition stops once BIC is below its maximum by this fraction of one component's penalty.
_BIC_STOP_MARGIN = 0.75


@jit_compile
def select_mixture(
    nodes: Nodes,
    n: float,
    min_components: int,
    max_components: int,
    start_count: int,
    tolerance: float,
    spike_weight: float,
) -> Floats:
    """Return the mixture with the best BIC among those that a greedy search visits.

    `n` is the effective sample size, `start_count` is the number of initialisations for each added
    component, and `spike_weight` is passed to `has_spike`.
    """
    penalty = 1.5 * math.log(n) / n  # Per component, in mean log-likelihood.
    current, loglik, _ = run_em(nodes, initialise_by_quantiles(nodes, 1), tolerance, 0)
    best, best_score = current, loglik - penalty
    for k in range(2, max_components + 1):
        current, loglik, is_spike_free = _add_component(
            nodes, current, start_count, tolerance, spike_weight
        )
        score = loglik - k * penalty
        if k <= min_components or (is_spike_free and score > best_score):
            best, best_score = current, score
        elif score < best_score - _BIC_STOP_MARGIN * penalty or not is_spike_free:
            break
    # Greedy addition can cover several distant groups with one wide component, and never undo it.
    k = best.shape[1]
    if start_count > 2 and 1 < k <= len(nodes.z):
        separated, loglik, _ = run_em(nodes, initialise_by_gaps(nodes, k), tolerance, 1)
        if loglik - k * penalty > best_score and not has_spike(separated, spike_weight):
            best, best_score = separated, loglik - k * penalty
    # A component that was added early may have been made redundant by later ones.
    while best.shape[1] > max(min_components, 2):
        reduced, loglik, _ = run_em(nodes, initialise_by_merging(best), tolerance, _MAX_CYCLES)
        score = loglik - reduced.shape[1] * penalty
        if score <= best_score or has_spike(reduced, spike_weight):
            break
        best, best_score = reduced, score
    return best


@jit_compile
def _add_component(
    nodes: Nodes, mixture: Floats, start_count: int, tolerance: float, spike_weight: float
) -> tuple[Floats, float, bool]:
    """Fit one more component; return the mixture, its log-likelihood and whether it has no spike.

    Each initialisation runs for `_SCREENING_CYCLES`. The best one then runs to convergence. If that
    ends in a spike, the next best is tried.
    """
    k = mixture.shape[1]
    terms = np.empty((k + 1, len(nodes.z)))
    run_e_step(nodes.z, nodes.w, mixture, terms)
    candidates, logliks = [initialise_by_splitting(nodes, mixture, terms)], np.empty(start_count)
    if start_count > 1:
        candidates.append(initialise_by_insertion(nodes, mixture, terms, spike_weight))
    if start_count > 2:
        candidates.append(initialise_by_quantiles(nodes, k + 1))
    for i in range(start_count):
        candidates[i], logliks[i], _ = run_em(nodes, candidates[i], tolerance, _SCREENING_CYCLES)
    fitted, loglik = candidates[0], -math.inf
    for _ in range(start_count):
        best_index = 0
        for i in range(start_count):
            best_index = i if logliks[i] > logliks[best_index] else best_index
        fitted, loglik, _ = run_em(nodes, candidates[best_index], tolerance, _MAX_CYCLES)
        if not has_spike(fitted, spike_weight):
            return fitted, loglik, True
        logliks[best_index] = -math.inf
    return fitted, loglik, False


@jit_compile
def has_spike(mixture: Floats, spike_weight: float) -> bool:
    """Return whether a component with weight below `spike_weight` is near a much wider one.

    Such a component, a spike, fits a few values that are close together by chance, where the
    likelihood is unbounded. The wider component has more than 3 times its sd. The two are near if
    their means differ by less than 3 sds of the wider one; this radius grows as the weight falls,
    to 12 sds at a tenth of `spike_weight`.
    """
    for spike in range(mixture.shape[1]):
        weight_ratio = spike_weight / mixture[WEIGHT, spike]
        if weight_ratio > 1:
            radius = min(max(1.2 * weight_ratio, 3.0), 12.0)
            for j in range(mixture.shape[1]):
                is_near = abs(mixture[MEAN, spike] - mixture[MEAN, j]) < radius * mixture[SD, j]
                if is_near and mixture[SD, j] > 3 * mixture[SD, spike]:
                    return True
    return False
