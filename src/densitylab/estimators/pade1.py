"""The one-point Padé estimator: a sum of complex exponentials that matches the sample's moments."""

from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.pade.density import make_one_sided_density
from densitylab.pade.sides import (
    DEFAULT_PENALTY,
    DEFAULT_SHIFT,
    OrderOption,
    fit_side,
    fit_within_fences,
)


def fit(
    sample: Sample,
    order: OrderOption = "likeliest",
    shift: float = DEFAULT_SHIFT,
    penalty: float = DEFAULT_PENALTY,
    fence: float | None = None,
) -> Density:
    r"""Estimate a density by inverting a Padé approximant of the sample's Laplace transform.

    The method suits smooth, right-skewed densities with light tails and a known lower bound.

    Parameters
    ----------
    sample : Sample
        The observations, in standard units.
    order : "likeliest", int or (int, int), default "likeliest"
        The degrees ``(L, D)`` of the approximant's numerator and denominator, with L < D ≤ 12. An
        integer D means ``(D - 1, D)``. Both degrees are reduced by one until the order is valid.
        "likeliest" selects the valid order [D-1/D] or [D-2/D] with the highest penalised
        likelihood.
    shift : float, default 0.1
        The distance of the origin below the minimum, from 0 to 10 standard deviations. A lower
        bound within three standard deviations of the minimum is used as the origin instead.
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

        ``origin``
            The origin :math:`a`.
        ``order``
            The order ``[L, D]`` that was used.
        ``poles``, ``residues``
            The :math:`p_j` and :math:`r_j` below, as ``[real, imaginary]`` pairs.
        ``refused``
            The number of orders that were rejected.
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
    The moments of :math:`X - a` are the Taylor coefficients of its Laplace transform. The Padé
    approximant [L/D] is the rational function that matches the first L + D + 1 of them [1]_. Its
    inverse transform is clipped at zero and normalised:

    .. math::

        \hat f(x) = \frac{1}{m} \max\Bigl(0, \sum_{j=1}^D r_j e^{p_j (x - a)}\Bigr),
        \qquad x \ge a.

    An order is rejected if its equations are singular, if a term decays by less than a factor of
    :math:`e^2` across the sample, or if the poles' time scales differ by more than a factor of
    about 1000 (100 for "likeliest"). Because of the clipping, `logpdf` can be -inf, even at an
    observation.

    References
    ----------
    .. [1] H. R. Aghamiri, S. A. Hosseini, J. R. Green and B. J. Oommen, "Nonparametric
       Probability Density Function Estimation Using the Padé Approximation", Algorithms 18(2),
       88, 2025. :doi:`10.3390/a18020088`

    Examples
    --------
    The exponential density with rate 2 has a single pole, at -2.

    >>> import numpy as np
    >>> import densitylab as dl
    >>> x = np.random.default_rng(0).exponential(scale=0.5, size=10_000)
    >>> density = dl.fit(x, "pade1", bounds=(0, None))
    >>> density.info["order"]
    [0, 1]
    >>> np.round(density.info["poles"], 1).tolist()
    [[-2.0, 0.0]]
    """

    def fit_inliers(inliers: Sample) -> Density:
        direct = fit_side(inliers, order, shift, penalty)
        bounds = inliers.lower, inliers.upper
        density = make_one_sided_density(direct.table, direct.origin, bounds)
        density.info = direct.info | {"mass": density.mass}
        return density

    return fit_within_fences(sample, fence, fit_inliers)
