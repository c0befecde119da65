"""Selects the knots: stepwise addition by Rao's statistic, then deletion by Wald's.

Of all the models visited, the one with the largest penalised likelihood is selected (Stone, Hansen,
Kooperberg and Truong, 1997).
"""

import math
from typing import NamedTuple

import numpy as np

from densitylab.logspline.basis import PADDING, change_basis, make_polynomials
from densitylab.logspline.likelihood import LogSplineFit, WeightedNodes, maximise_likelihood
from densitylab.logspline.statistics import compute_score_statistic, find_min_wald_knot
from densitylab.numerics.compile import jit_compile
from densitylab.numerics.search import find_insertion_index
from densitylab.utils.typing import Floats, Ints

MIN_KNOT_COUNT = 3
_MIN_RANK_SPACING = 2.999  # Knots are at least three distinct observations apart.
_SEARCH_TOLERANCE = 0.02  # In total log-likelihood, as is the final tolerance.
_FINAL_TOLERANCE = 1e-7


class KnotCandidates(NamedTuple):
    """The order statistics at which a knot may lie."""

    z: Floats
    cumulative_weights: Floats  # The weight below each candidate.
    ranks: Floats  # The effective number of distinct values below each candidate.


@jit_compile
def make_knot_candidates(z: Floats, w: Floats, n: float, cell_starts: Ints) -> KnotCandidates:
    """Make a candidate of the first value of every cell, and of the maximum value."""
    cell_count = len(cell_starts) - 1
    positions = np.empty(cell_count + 1)
    cumulative_weights, ranks = np.zeros(cell_count + 1), np.zeros(cell_count + 1)
    for cell in range(cell_count):
        mass, distinct_count = w[cell_starts[cell]], 1
        for i in range(cell_starts[cell] + 1, cell_starts[cell + 1]):
            mass += w[i]
            distinct_count += z[i] > z[i - 1]
        positions[cell] = z[cell_starts[cell]]
        cumulative_weights[cell + 1] = cumulative_weights[cell] + mass
        ranks[cell + 1] = ranks[cell] + min(distinct_count, n * mass)
    positions[cell_count], ranks[cell_count] = z[-1], ranks[cell_count] - 1
    count = cell_count + (z[-1] > positions[cell_count - 1])
    cumulative_weights[count - 1] = 1.0
    return KnotCandidates(positions[:count], cumulative_weights[:count], ranks[:count])


@jit_compile
def select_knots(
    nodes: WeightedNodes,
    candidates: KnotCandidates,
    n: float,
    initial_knot_count: int,
    max_knots: int,
    penalty: float,
) -> tuple[Floats, Floats]:
    """Return the selected knots, and the cubic of the log-density on each piece.

    The criterion is twice the total log-likelihood minus `penalty` times the knot count.
    """
    tolerance = _SEARCH_TOLERANCE / n
    knots = _make_initial_knots(candidates, initial_knot_count)
    fit = best_fit = maximise_likelihood(
        nodes, knots, _make_initial_coefficients(candidates, knots), tolerance
    )
    best_score, is_adding = 2 * n * fit.loglik - penalty * len(knots), True
    while True:
        can_add = is_adding and len(fit.knots) < max_knots
        knot_position = _find_new_knot(nodes, candidates, fit) if can_add else math.nan
        is_adding = not math.isnan(knot_position)
        if is_adding:
            knots, coefficients = _insert_knot(fit.knots, knot_position), fit.coefficients
        elif len(fit.knots) > MIN_KNOT_COUNT:
            knot_index, coefficients = find_min_wald_knot(fit)
            knots = _delete_knot(fit.knots, knot_index)
        else:
            break
        warm_start = change_basis(fit.knots, make_polynomials(fit.basis, coefficients), knots)
        fit = maximise_likelihood(nodes, knots, warm_start, tolerance)
        if not fit.converged:
            restarted_fit = maximise_likelihood(
                nodes, knots, _make_initial_coefficients(candidates, knots), tolerance
            )
            fit = fit if fit.loglik > restarted_fit.loglik else restarted_fit
        score = 2 * n * fit.loglik - penalty * len(knots)
        if score > best_score:
            best_fit, best_score = fit, score
        elif not is_adding and 2 * n * fit.loglik - penalty * MIN_KNOT_COUNT < best_score:
            break  # Further deletions only lower the likelihood, so none can reach the best score.
    best_fit = maximise_likelihood(
        nodes, best_fit.knots, best_fit.coefficients, _FINAL_TOLERANCE / n
    )
    return best_fit.knots, make_polynomials(best_fit.basis, best_fit.coefficients)


@jit_compile
def _make_initial_knots(candidates: KnotCandidates, target_count: int) -> Floats:
    """Put knots at both extremes, and at quantiles that are denser towards the extremes."""
    last_index, ranks = len(candidates.z) - 1, candidates.ranks
    knots, knot_count, previous_index = np.empty(target_count), 1, 0
    knots[0] = candidates.z[0]
    for j in range(1, target_count - 1):
        probability = math.sin(0.5 * math.pi * j / (target_count - 1)) ** 2
        next_index = find_insertion_index(candidates.cumulative_weights, probability + 1e-9, 0)
        index = min(next_index - 1, last_index)
        rank_spacing = min(ranks[index] - ranks[previous_index], ranks[last_index] - ranks[index])
        if rank_spacing > _MIN_RANK_SPACING:
            knots[knot_count] = candidates.z[index]
            knot_count, previous_index = knot_count + 1, index
    if knot_count == 1:
        knots[1], knot_count = 0.5 * (candidates.z[0] + candidates.z[last_index]), 2
    knots[knot_count] = candidates.z[last_index]
    return knots[: knot_count + 1]


@jit_compile
def _make_initial_coefficients(candidates: KnotCandidates, knots: Floats) -> Floats:
    """Make coefficients from the log of a histogram on `knots`, with decreasing tails."""
    knot_count = len(knots)
    coefficients = np.zeros(knot_count + 2 * PADDING)
    for i in range(knot_count):
        low, high = knots[max(i - 1, 0)], knots[min(i + 1, knot_count - 1)]
        mass = (
            candidates.cumulative_weights[find_insertion_index(candidates.z, high, 0) - 1]
            - candidates.cumulative_weights[find_insertion_index(candidates.z, low, 0) - 1]
        )
        coefficients[PADDING + i] = math.log(max(mass, 1e-9) / (high - low))
    coefficients[PADDING] = min(coefficients[PADDING], coefficients[PADDING + 1] - 1.0)
    coefficients[-PADDING - 1] = min(coefficients[-PADDING - 1], coefficients[-PADDING - 2] - 1.0)
    return coefficients


@jit_compile
def _find_new_knot(nodes: WeightedNodes, candidates: KnotCandidates, fit: LogSplineFit) -> float:
    """Return the position of the next knot to add, or NaN if no candidate is admissible.

    The middle candidate of every piece is tested. The search then bisects the best piece for as
    long as the score statistic increases.
    """
    z, ranks = candidates.z, candidates.ranks
    max_statistic, best_piece, best_index, low, high = -1.0, 0, 0, 0, 0
    for piece in range(1, len(fit.knots)):
        left_index = find_insertion_index(z, fit.knots[piece - 1], 0) - 1
        right_index = find_insertion_index(z, fit.knots[piece], 0) - 1
        first_index = find_insertion_index(ranks, ranks[left_index] + _MIN_RANK_SPACING, 0)
        last_index = find_insertion_index(ranks, ranks[right_index] - _MIN_RANK_SPACING, 0) - 1
        if first_index <= last_index:
            index = (first_index + last_index) // 2
            statistic = compute_score_statistic(nodes, fit, piece, z[index])
            if statistic > max_statistic:
                max_statistic, best_piece, best_index = statistic, piece, index
                low, high = first_index, last_index
    if max_statistic < 0:
        return math.nan
    while low < high:
        middle = best_index
        for index in ((low + middle) // 2, (middle + high + 1) // 2):
            statistic = -1.0
            if index != middle:
                statistic = compute_score_statistic(nodes, fit, best_piece, z[index])
            if statistic > max_statistic:
                max_statistic, best_index = statistic, index
        if best_index == middle:
            break
        low, high = (low, middle - 1) if best_index < middle else (middle + 1, high)
    return z[best_index]


@jit_compile
def _insert_knot(knots: Floats, knot_position: float) -> Floats:
    """Return a copy of `knots` with `knot_position` inserted in order."""
    new_knots, index = np.empty(len(knots) + 1), find_insertion_index(knots, knot_position, 0)
    for i in range(len(new_knots)):
        new_knots[i] = knot_position if i == index else knots[i - (i > index)]
    return new_knots


@jit_compile
def _delete_knot(knots: Floats, index: int) -> Floats:
    """Return a copy of `knots` without the one at `index`."""
    new_knots = np.empty(len(knots) - 1)
    for i in range(len(new_knots)):
        new_knots[i] = knots[i + (i >= index)]
    return new_knots
