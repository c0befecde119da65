"""The two-sided Padé estimator: a blend of one-point fits to the data and to their mirror image."""

from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.pade.density import make_two_sided_density
from densitylab.pade.sides import (
    DEFAULT_PENALTY,
    DEFAULT_SHIFT,
    OrderOption,
    fit_side,
    fit_within_fences,
)
from densitylab.utils.validation import check_number


def fit(
    sample: Sample,
    order: OrderOption = "likeliest",
    mirrored_order: OrderOption = None,
    shift: float = DEFAULT_SHIFT,
    mirrored_shift: float = 1.0,
    steepness: float = 0.5,
    penalty: float = DEFAULT_PENALTY,
    fence: float | None = None,
) -> Density:
    r"""Estimate a density by blending Padé fits to the sample and to its mirror image.

    A one-point fit (``pade1``) is distorted near its origin, so each fit gets less weight on the
    side of its own origin. The method suits smooth densities with light tails.

    Parameters
    ----------
    sample : Sample
        The observations, in standard units.
    order : "likeliest", int or (int, int), default "likeliest"
        The degrees ``(L, D)`` of the direct fit's numerator and denominator, with L < D ≤ 12. An
        integer D means ``(D - 1, D)``. Both degrees are reduced by one until the order is valid.
        "likeliest" selects the valid order [D-1/D] or [D-2/D] with the highest penalised
        likelihood.
    mirrored_order : "likeliest", int or (int, int), optional
        The same for the mirrored fit. The default is ``(8, 11)``, or "likeliest" if the mirrored
        origin is an upper bound.
    shift : float, default 0.1
        The distance of the direct fit's origin below the minimum, from 0 to 10 standard
        deviations. A lower bound within three standard deviations of the minimum is used instead.
    mirrored_shift : float, default 1.0
        The same for the mirrored fit's origin, above the maximum.
    steepness : float, default 0.5
        The slope :math:`k` of the sigmoid, per standard deviation, from 1e-3 to 1e6.
    penalty : float, default 1.5
        The log-likelihood penalty per coefficient, for "likeliest". A value of 1 gives Akaike's
        information criterion.
    fence : float, optional
        Exclude values more than this many interquartile ranges beyond the quartiles. By default
        none is excluded, and one outlier can spoil the fit; 3 is a suitable value.

    Returns
    -------
    Density
        The estimate, in standard units. Its `info` has these keys, in data units:

        ``origin``, ``order``, ``poles``, ``residues``, ``refused``
            The direct fit, as for ``pade1``.
        ``mirrored_origin``, ``mirrored_order``, ``mirrored_poles``, and so on
            The same five keys for the mirrored fit, as a function of ``mirrored_origin`` - x.
        ``center``, ``steepness``
            The sigmoid's center :math:`\bar x` and slope :math:`k`.
        ``mass``
            The normalising constant :math:`m`.
        ``trimmed``
            The number of values excluded. It is present only if `fence` is given.

    Raises
    ------
    InputError
        If an option has the wrong type or is out of range.

    Notes
    -----
    Let :math:`r` be the unclipped one-point fit to :math:`X - a`, and :math:`l` that to
    :math:`b - X`, where :math:`a` and :math:`b` are the two origins. The estimate [1]_ is

    .. math::

        \hat f(x) = \frac{1}{m} \max\bigl(0, \sigma(x) \, r(x - a)
        + (1 - \sigma(x)) \, l(b - x)\bigr),
        \qquad \sigma(x) = \frac{1}{1 + e^{-k (x - \bar x)}},

    where :math:`\bar x` is the sample mean. ``pade1`` states when an order is valid. Because of
    the clipping, `logpdf` can be -inf, even at an observation.

    References
    ----------
    .. [1] H. R. Aghamiri, S. A. Hosseini, J. R. Green and B. J. Oommen, "Nonparametric
       Probability Density Function Estimation Using the Padé Approximation", Algorithms 18(2),
       88, 2025. :doi:`10.3390/a18020088`

    Examples
    --------
    The standard normal density is 0.242 at -1 and 1, and 0.399 at 0.

    >>> import numpy as np
    >>> import densitylab as dl
    >>> x = np.random.default_rng(0).normal(size=5000)
    >>> density = dl.fit(x, "pade2")
    >>> np.allclose(density.pdf([-1.0, 0.0, 1.0]), [0.242, 0.399, 0.242], atol=0.02)
    True
    >>> print(density.info["origin"] < x.min() < x.max() < density.info["mirrored_origin"])
    True
    """
    slope = check_number("steepness", steepness, 1e-3, 1e6)

    def fit_inliers(inliers: Sample) -> Density:
        direct = fit_side(inliers, order, shift, penalty)
        mirrored = fit_side(inliers, mirrored_order, mirrored_shift, penalty, mirrored=True)
        density = make_two_sided_density(
            (direct.table, direct.origin, mirrored.table, mirrored.origin, inliers.mean, slope),
            (inliers.lower, inliers.upper),
        )
        density.info = {
            **direct.info,
            **mirrored.info,
            "center": inliers.to_data_location(inliers.mean),
            "steepness": slope / inliers.scale,
            "mass": density.mass,
        }
        return density

    return fit_within_fences(sample, fence, fit_inliers)
