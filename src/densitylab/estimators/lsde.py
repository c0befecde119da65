"""The log-spline density estimator (LSDE): the log-density is a cubic spline with linear tails."""

import math

from densitylab.clustering.combination import make_clustered_estimator
from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.logspline.density import LogSpline
from densitylab.logspline.gaps import cluster_by_gaps, find_large_gaps
from densitylab.logspline.likelihood import WeightedNodes
from densitylab.logspline.stepwise import MIN_KNOT_COUNT, make_knot_candidates, select_knots
from densitylab.numerics.binning import compute_gauss_nodes, partition_by_rank, partition_by_width
from densitylab.utils.validation import check_integer, check_number

MAX_KNOT_COUNT = 200
_CELL_COUNT = 2048


def fit(
    sample: Sample, penalty: float | None = None, max_knots: int | None = None, binned: bool = True
) -> Density:
    r"""Fit a log-spline density, with knots selected by stepwise addition and deletion.

    Parameters
    ----------
    sample : Sample
        The standardised sample. Its effective size is n.
    penalty : float, optional
        The non-negative penalty per knot, subtracted from twice the log-likelihood. The default is
        log n, which gives BIC.
    max_knots : int, optional
        The knot count at which addition stops, from 3 to 200. The default is the minimum of
        4 n^(1/5), n / 4 and 60, but at least 3.
    binned : bool, default True
        Whether, in a sample of more than 4,096 values, only a few thousand of them are candidate
        knots. The likelihood is exact either way.

    Returns
    -------
    Density
        The estimate, in standard units. ``info["knots"]`` lists the knots, in data units. If the
        sample was split at large gaps, `info` instead has ``clusters``, ``weights`` and ``parts``,
        as in `densitylab.estimators.cakde.fit`.

    Raises
    ------
    InputError
        If `penalty` or `max_knots` is invalid.

    Notes
    -----
    With the natural cubic splines :math:`B_j` on :math:`K` knots, and the bounds :math:`a, b`,

    .. math::

        \hat f(x) = \frac{\exp s(x)}{\int_a^b \exp s(t) \, dt},
        \qquad s(x) = \sum_{j=1}^K \theta_j B_j(x).

    Newton's method maximises the log-likelihood :math:`\ell` over :math:`\theta` [1]_. Knots are
    added by Rao's score statistic and then deleted by Wald's statistic, one at a time, and the
    model with the largest :math:`2 \ell - \mathrm{penalty} \cdot K` is kept [2]_.

    A gap more than 20 times as wide as the adjacent tenth of the sample splits the sample, and the
    sides are fitted separately.

    References
    ----------
    .. [1] C. Kooperberg and C. J. Stone, "A Study of Logspline Density Estimation", Computational
       Statistics & Data Analysis, 12, 327-347, 1991.
    .. [2] C. J. Stone, M. Hansen, C. Kooperberg and Y. K. Truong, "The Use of Polynomial Splines
       and Their Tensor Products in Extended Linear Modeling", The Annals of Statistics, 25,
       1371-1470, 1997.

    Examples
    --------
    The log-density of the standard exponential distribution is -x, which the linear tail recovers:

    >>> import numpy as np
    >>> import densitylab as dl
    >>> x = np.random.default_rng(0).exponential(size=1000)
    >>> density = dl.fit(x, "lsde", bounds=(0, None))
    >>> density.logpdf([1, 2, 3]).round(1)
    array([-1., -2., -3.])
    >>> len(density.info["knots"])
    4
    """
    if len(find_large_gaps(sample.z)):
        return _fit_between_gaps(sample, penalty=penalty, max_knots=max_knots, binned=binned)
    n, z, w = sample.n, sample.z, sample.w
    penalty = math.log(n) if penalty is None else check_number("penalty", penalty, 0)
    if max_knots is None:
        max_knots = max(round(min(4 * n**0.2, n / 4, 60)), MIN_KNOT_COUNT)
    max_knots = check_integer("max_knots", max_knots, MIN_KNOT_COUNT, MAX_KNOT_COUNT)
    initial_knot_count = min(max(round(2.5 * n**0.2), MIN_KNOT_COUNT), max_knots)
    if binned and len(z) > 2 * _CELL_COUNT:
        cell_starts = partition_by_rank(z, w, _CELL_COUNT)
    else:
        cell_starts = partition_by_width(z, 0.0)
    has_one_value_per_cell = len(cell_starts) > len(z)
    node_z, node_w = (
        (z, w) if has_one_value_per_cell else compute_gauss_nodes(z, w, cell_starts)[:2]
    )
    nodes = WeightedNodes(node_z, node_w, sample.lower, sample.upper)
    candidates = make_knot_candidates(z, w, n, cell_starts)
    knots, polynomials = select_knots(nodes, candidates, n, initial_knot_count, max_knots, penalty)
    density = LogSpline(knots, polynomials, sample.lower, sample.upper)
    density.info = {"knots": sample.to_data_location(knots).tolist()}
    return density


_fit_between_gaps = make_clustered_estimator(fit, cluster_by_gaps)
