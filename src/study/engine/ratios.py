"""The ratio of two means on the same samples, with its standard error."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class MeanRatio(NamedTuple):
    """A ratio of paired means, its standard error, and the number of pairs."""

    ratio: float
    se: float
    pair_count: int


def compute_mean_ratio(numerator: ArrayLike, denominator: ArrayLike) -> MeanRatio:
    r"""Compute the ratio of the means of paired scores, and its delta-method standard error.

    Parameters
    ----------
    numerator, denominator : array_like of shape (n,)
        The scores of two methods on the same samples. A pair with a NaN, which marks a failed fit,
        is dropped.

    Returns
    -------
    MeanRatio
        The ratio is NaN if no pair is left, and the standard error if fewer than two are.

    Notes
    -----
    For :math:`n` pairs :math:`(a_i, b_i)`, the ratio and its standard error are

    .. math:: r = \bar a / \bar b, \qquad \operatorname{sd}(a_i - r b_i) / (\sqrt n \, \bar b).

    Examples
    --------
    >>> from study.engine.ratios import compute_mean_ratio
    >>> compute_mean_ratio([3.0, 9.0, float("nan")], [2.0, 4.0, 5.0]).ratio
    2.0
    """
    a, b = np.asarray(numerator, float), np.asarray(denominator, float)
    is_complete = ~(np.isnan(a) | np.isnan(b))
    a, b, n = a[is_complete], b[is_complete], int(is_complete.sum())
    ratio = a.mean() / b.mean() if n else np.nan
    se = (a - ratio * b).std(ddof=1) / np.sqrt(n) / b.mean() if n > 1 else np.nan
    return MeanRatio(float(ratio), float(se), n)
