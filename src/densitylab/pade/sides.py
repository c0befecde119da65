"""Padé fits to a sample: directly from an origin below it, or mirrored from an origin above it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.numerics.binning import compute_gauss_nodes, partition_by_rank
from densitylab.numerics.order_statistics import compute_quantiles
from densitylab.pade.moments import MAX_ORDER, compute_sample_moments
from densitylab.pade.orders import Order, reduce_order, select_order
from densitylab.shapes.location_scale import LocationScale
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats
from densitylab.utils.validation import check_integer, check_number

type OrderOption = int | Sequence[int] | str | None

DEFAULT_SHIFT = 0.1
DEFAULT_PENALTY = 1.5
_DEFAULT_MIRRORED_ORDER = (8, 11)
_MAX_SHIFT = 10.0
# A bound is used as the origin if it is within this many standard deviations of the data. From a
# more distant origin, all the coefficients would be needed to fit the empty interval.
_MAX_BOUND_DISTANCE = 3.0
# The resolution of the summary of the sample on which the orders' likelihoods are compared.
_LIKELIHOOD_CELL_COUNT = 24
_QUARTILES = np.array([0.25, 0.75])


class SideFit(NamedTuple):
    """A direct or a mirrored fit."""

    table: Floats  # The inverse transform, as a function of the distance from `origin`.
    origin: float
    info: dict[str, Any]


def fit_side(
    sample: Sample, order: OrderOption, shift: float, penalty: float, mirrored: bool = False
) -> SideFit:
    """Fit an approximant to the distances from an origin below `sample`, or above if `mirrored`.

    The origin is the bound on that side if it is near the data. Otherwise it lies `shift` standard
    deviations beyond the extreme value. `order` and `penalty` are as for the method `pade1`.
    """
    prefix, sign = ("mirrored_", -1.0) if mirrored else ("", 1.0)
    shift = check_number(f"{prefix}shift", shift, 0, _MAX_SHIFT)
    penalty = check_number("penalty", penalty, 0, 1e6)
    extreme, bound = (sample.z[-1], sample.upper) if mirrored else (sample.z[0], sample.lower)
    is_bound_near = abs(extreme - bound) <= _MAX_BOUND_DISTANCE
    origin = float(bound if is_bound_near else extreme - sign * shift)
    if order is None:
        # The fixed order's inverse is zero at the origin, but a density need not be at its bound.
        order = _DEFAULT_MIRRORED_ORDER if mirrored and not is_bound_near else "likeliest"
    fixed_order = _parse_order(f"{prefix}order", order)
    y = origin - sample.z if mirrored else sample.z - origin
    moments = compute_sample_moments(y, sample.w)
    if fixed_order:
        approximant = reduce_order(moments, fixed_order)
    else:
        cell_starts = partition_by_rank(sample.z, sample.w, _LIKELIHOOD_CELL_COUNT)
        nodes, weights, _ = compute_gauss_nodes(sample.z, sample.w, cell_starts)
        approximant = select_order(moments, sign * (nodes - origin), weights, sample.n, penalty)
    info = {"origin": sample.to_data_location(origin), **approximant.make_info(sample.scale)}
    return SideFit(approximant.table, origin, {prefix + key: value for key, value in info.items()})


def fit_within_fences(
    sample: Sample, fence: float | None, estimator: Callable[[Sample], Density]
) -> Density:
    """Apply `estimator` to the values within `fence` interquartile ranges of the quartiles.

    These limits are Tukey's fences. If `fence` is None, all the values are used.
    """
    if fence is None:
        return estimator(sample)
    lower_quartile, upper_quartile = compute_quantiles(sample.z, sample.w, _QUARTILES)
    margin = check_number("fence", fence, 0, 1e6) * (upper_quartile - lower_quartile)
    is_inlier = (sample.z >= lower_quartile - margin) & (sample.z <= upper_quartile + margin)
    try:
        inliers, center, scale = sample.select_rows(is_inlier)
    except InputError:
        # All the values within the fences are tied, so no value is treated as an outlier.
        inliers, center, scale = sample, 0.0, 1.0
    estimate = estimator(inliers)
    density = LocationScale(estimate, center, scale)
    density.info = {**estimate.info, "trimmed": len(sample.z) - len(inliers.z)}
    return density


def _parse_order(name: str, order: Any) -> Order | None:
    """Validate `order`, the value of the option `name`. Return (L, D), or None for "likeliest"."""
    if isinstance(order, str) and order == "likeliest":
        return None
    if not isinstance(order, list | tuple | str):
        degree = check_integer(name, order, 1, MAX_ORDER)
        return degree - 1, degree
    if isinstance(order, str) or len(order) != 2:
        raise InputError(
            f"{name} must be 'likeliest', an integer D or a pair (L, D); got {order!r}"
        )
    degree = check_integer(f"{name}'s denominator degree D", order[1], 1, MAX_ORDER)
    return check_integer(f"{name}'s numerator degree L", order[0], 0, degree - 1), degree
