"""The choice of an approximant's order: by reducing a given order, or by penalised likelihood.

An order is rejected if its equations are singular, if a pole decays too slowly, or if the poles'
time scales differ too much to tabulate the inverse. Otherwise it is valid.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from densitylab.numerics.compile import jit_compile
from densitylab.pade.approximant import compute_approximant, is_stable
from densitylab.pade.density import PadeDensity, make_one_sided_density
from densitylab.pade.inverse import evaluate_inverse, tabulate_inverse
from densitylab.pade.moments import MAX_ORDER, LaguerreMoments, convert_raw_moments
from densitylab.utils.typing import Floats, Ints

type Order = tuple[int, int]  # The degrees L and D of the numerator and the denominator.

# The inverse of [D-1/D] can jump at the origin, and that of [D-2/D] is zero there.
_CANDIDATE_ORDER_LIST = [
    (degree - gap, degree) for degree in range(1, MAX_ORDER + 1) for gap in (2, 1) if degree >= gap
]
CANDIDATE_ORDERS = np.array(_CANDIDATE_ORDER_LIST)
_COEFFICIENT_COUNTS = CANDIDATE_ORDERS.sum(axis=1)
# The tolerances of the table for the final fit, and for comparing candidate orders.
_FIT_TOLERANCE, _SEARCH_TOLERANCE = 1e-13, 1e-7
# This limit allows the poles' time scales to differ by a factor of about 1000.
_MAX_FIT_STEPS = 4096
# This one allows a factor of about 100. An order with a spurious pole is slow to tabulate, and is
# rarely the best.
_MAX_SEARCH_STEPS = 256
# Exact moments cause no spurious poles, so their limit is much higher.
_MAX_EXACT_STEPS = 2**19
_UNBOUNDED = (-math.inf, math.inf)


class Approximant(NamedTuple):
    """A valid Padé approximant, with the table of its inverse Laplace transform."""

    numerator: Floats
    denominator: Floats
    rate: float
    table: Floats
    rejected_count: int = 0  # The number of orders that were tried and rejected.

    def make_info(self, scale: float) -> dict[str, Any]:
        """Make the `info` of the density of `scale` Y, which is Σ residue exp(pole x) unclipped."""
        degree = len(self.denominator) - 1
        companion = np.eye(degree, k=-1)
        companion[0] = self.denominator[-2::-1] / -self.denominator[-1]
        poles = np.linalg.eigvals(companion).astype(np.complex128)
        residues = _compute_residues(self.numerator, self.denominator[-1], poles)
        factor = self.rate / scale
        return {
            "order": [len(self.numerator) - 1, degree],
            "poles": _to_real_pairs(poles * factor),
            "residues": _to_real_pairs(residues * factor),
            "refused": self.rejected_count,
        }


def from_moments(powers: ArrayLike) -> PadeDensity:
    r"""Reconstruct a density on [0, ∞) from its raw moments.

    Parameters
    ----------
    powers : array_like
        The raw moments :math:`E[Y^k]` of a variable :math:`Y \ge 0`, for :math:`k = 0, \dots,
        2D - 1`. There must be 2 to 24 of them. They are divided by the first, so they need not be
        normalised.

    Returns
    -------
    Density
        The density of :math:`Y`, with the methods `pdf`, `logpdf`, `cdf`, `ppf` and `sample`. Its
        `info` has these keys:

        ``order``
            The order ``[L, D]`` that was used.
        ``poles``, ``residues``
            The :math:`p_j` and :math:`r_j` below, as ``[real, imaginary]`` pairs. The residues
            are meaningless for a repeated pole, although the density is correct.
        ``refused``
            The number of higher orders that were rejected.

    Raises
    ------
    InputError
        If `powers` has fewer than 2 or more than 24 values, or if one is not positive and finite.

    Notes
    -----
    The moments are the Taylor coefficients of the Laplace transform,

    .. math:: E[e^{-uY}] = \sum_k \frac{E[Y^k]}{k!} (-u)^k.

    The Padé approximant of order :math:`[D-1/D]` is the rational function that matches the first
    :math:`2D` terms [1]_. If its poles are simple, its inverse transform is

    .. math:: g(y) = \sum_{j=1}^D r_j e^{p_j y}, \qquad y \ge 0.

    The result is the positive part of :math:`g`, normalised. Both degrees are reduced by one until
    the equations are non-singular and every pole decays.

    A density whose Laplace transform is rational is recovered to about 1e-8, given at least twice
    as many moments as it has poles. A pole of multiplicity above eight is lost in the moments'
    rounding error, and a lower order is used.

    References
    ----------
    .. [1] H. R. Aghamiri, S. A. Hosseini, J. R. Green and B. J. Oommen, "Nonparametric
       Probability Density Function Estimation Using the Padé Approximation", Algorithms 18(2),
       88, 2025. :doi:`10.3390/a18020088`

    Examples
    --------
    The density :math:`y e^{-y}` has the moments :math:`(k + 1)!`, and is 1 / e at 1.

    >>> from densitylab.pade.orders import from_moments
    >>> erlang = from_moments([1, 2, 6, 24])
    >>> print(f"{erlang.pdf(1.0):.6f}")
    0.367879

    The exponential density has one pole, so the two higher orders are rejected.

    >>> exponential = from_moments([1, 1, 2, 6, 24, 120])
    >>> exponential.info["order"], exponential.info["refused"]
    ([0, 1], 2)
    """
    moments = convert_raw_moments(powers)
    degree = len(moments.values) // 2
    approximant = reduce_order(moments, (degree - 1, degree), _MAX_EXACT_STEPS)
    density = make_one_sided_density(approximant.table, 0.0, _UNBOUNDED)
    density.info = approximant.make_info(1.0)
    return density


def reduce_order(
    moments: LaguerreMoments, order: Order, max_steps: int = _MAX_FIT_STEPS
) -> Approximant:
    """Reduce both degrees of `order` by one until it is valid, as [0/1] always is."""
    numerator_degree, denominator_degree = order
    for reduction in range(denominator_degree):
        reduced_order = max(numerator_degree - reduction, 0), denominator_degree - reduction
        if approximant := _fit_approximant(moments, reduced_order, max_steps, _FIT_TOLERANCE):
            return approximant._replace(rejected_count=reduction)
    raise AssertionError(f"every order from {order} down to (0, 1), the exponential, was rejected")


def select_order(
    moments: LaguerreMoments, nodes: Floats, weights: Floats, n: float, penalty: float
) -> Approximant:
    """Select the valid order with the highest log-likelihood minus `penalty` per coefficient.

    The likelihood is evaluated at the sorted `nodes`, whose `weights` sum to 1 and summarise `n`
    observations. Clipping adds mass, so the likelihood before normalisation is an upper bound. Only
    the few candidates whose bound exceeds the best score so far need to be normalised.
    """
    # This offset keeps the log-likelihood finite if an observation lies where a fit is clipped.
    pdf_offset = 0.25 / n
    penalties = _COEFFICIENT_COUNTS * (penalty / n)
    clipped_values = _evaluate_orders(*moments, CANDIDATE_ORDERS, nodes, _MAX_SEARCH_STEPS)
    score_bounds = np.log(clipped_values + pdf_offset) @ weights - penalties
    rejected_count, best_score, scores = int(np.isnan(score_bounds).sum()), -math.inf, {}
    for k in np.argsort(-score_bounds).tolist():
        if not score_bounds[k] > best_score:
            break
        order = _CANDIDATE_ORDER_LIST[k]
        if approximant := _fit_approximant(moments, order, _MAX_SEARCH_STEPS, _SEARCH_TOLERANCE):
            mass = make_one_sided_density(approximant.table, 0.0, _UNBOUNDED).mass
            scores[order] = np.log(clipped_values[k] / mass + pdf_offset) @ weights - penalties[k]
            best_score = max(best_score, scores[order])
        else:
            rejected_count += 1
    best_order = max(scores, key=scores.__getitem__)
    return reduce_order(moments, best_order)._replace(rejected_count=rejected_count)


def _fit_approximant(
    moments: LaguerreMoments, order: Order, max_steps: int, tolerance: float
) -> Approximant | None:
    """Compute and invert the approximant of `order`, or return None if that order is rejected."""
    numerator, denominator = compute_approximant(moments.values, moments.error_bounds, *order)
    if not is_stable(denominator, moments.min_decay_rate * (order[1] > 1)):
        return None
    table = tabulate_inverse(numerator, denominator, moments.rate, math.inf, max_steps, tolerance)
    return Approximant(numerator, denominator, moments.rate, table) if len(table) else None


@jit_compile
def _evaluate_orders(
    moments: Floats,
    error_bounds: Floats,
    rate: float,
    min_decay_rate: float,
    orders: Ints,
    nodes: Floats,
    max_steps: int,
) -> Floats:
    """Evaluate each order's clipped inverse at the sorted `nodes`, or give NaN if it is invalid."""
    clipped_values = np.full((len(orders), len(nodes)), np.nan)
    for k in range(len(orders)):
        numerator, denominator = compute_approximant(
            moments, error_bounds, orders[k, 0], orders[k, 1]
        )
        if is_stable(denominator, min_decay_rate * (orders[k, 1] > 1)):
            max_y = max(nodes[0], nodes[-1])
            table = tabulate_inverse(
                numerator, denominator, rate, max_y, max_steps, _SEARCH_TOLERANCE
            )
            if len(table):
                values = evaluate_inverse(table, nodes)
                for i in range(len(nodes)):
                    clipped_values[k, i] = max(values[i], 0.0)
    return clipped_values


@jit_compile
def _compute_residues(
    numerator: Floats, leading_coefficient: float, poles: np.ndarray
) -> np.ndarray:
    """Compute P / Q' at each of the `poles`, where Q has `leading_coefficient`.

    The result is NaN for an exactly repeated pole, which has no residue of this form.
    """
    residues = poles.copy()
    for j in range(len(poles)):
        value, derivative = 0j, complex(leading_coefficient)
        for k in range(len(numerator) - 1, -1, -1):
            value = value * poles[j] + numerator[k]
        for k in range(len(poles)):
            derivative *= poles[j] - poles[k] if k != j else 1.0
        residues[j] = value / derivative if derivative else np.nan
    return residues


def _to_real_pairs(values: np.ndarray) -> list[list[float]]:
    """Convert complex `values` to [real, imaginary] pairs, because JSON has no complex numbers."""
    pairs: list[list[float]] = values.view(np.float64).reshape(-1, 2).tolist()
    return pairs
