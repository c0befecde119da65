"""Friedman's projection pursuit density estimator (PPDE), which takes one step in one dimension."""

import math
from typing import override

import numpy as np
from numpy.polynomial import legendre

from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.numerics.special import INV_SQRT_2PI, exp, normal_cdf
from densitylab.utils.typing import Floats
from densitylab.utils.validation import check_integer, check_number

# `_evaluate_polynomial` and `_fit_legendre_series` are unrolled for this order.
MAX_ORDER = 6
_TERM_COUNT = MAX_ORDER + 1
# Row j holds the coefficients of the Legendre polynomial P_j, lowest power first.
_LEGENDRE_COEFFICIENTS = np.array(
    [np.pad(legendre.leg2poly([0] * j + [1]), (0, MAX_ORDER - j)) for j in range(_TERM_COUNT)]
)
# Roots are bracketed on a grid of this many equal steps over [-1, 1].
_ROOT_GRID_SIZE = 256


def fit(
    sample: Sample, order: int | None = None, penalty: float = 2.0, clip: bool = True
) -> Density:
    r"""Fit a normal density multiplied by a Legendre series.

    Parameters
    ----------
    sample : Sample
        The sorted, weighted observations in standard units.
    order : int, optional
        The degree :math:`m` of the series, from 0 to 6. By default it is selected from the data.
    penalty : float, default 2.0
        The non-negative penalty per term in the selection of `order`. 2 is Akaike's rule.
    clip : bool, default True
        Whether to set negative values to 0 and renormalise. If False, they are kept as in the
        published formula; the result is then not a density, and only its `pdf` is meaningful.

    Returns
    -------
    Density
        The estimate in standard units. Its `info` has the key

        ``order``
            The degree :math:`m` of the series.

    Raises
    ------
    InputError
        If `order` is not an integer from 0 to 6, or `penalty` is not a non-negative number.

    Notes
    -----
    Let :math:`u` be the value standardised to mean 0 and variance 1, :math:`\phi` and :math:`\Phi`
    the standard normal pdf and cdf, and :math:`P_j` the Legendre polynomials. With weights
    :math:`w_i` that sum to 1, the estimate [1]_ is

    .. math::

        \hat f(u) = \phi(u) \sum_{j=0}^m (2j + 1) a_j P_j(2\Phi(u) - 1), \qquad
        a_j = \sum_i w_i P_j(2\Phi(u_i) - 1).

    The default order maximises :math:`n \sum_{j=1}^m (2j + 1) a_j^2 - \text{penalty} \cdot m`,
    which estimates the reduction in squared error, for effective sample size :math:`n`.

    References
    ----------
    .. [1] J. H. Friedman, "Exploratory Projection Pursuit", Journal of the American Statistical
       Association, 82, 249-266, 1987.

    Examples
    --------
    Order 0 is the normal fit, which misses the two modes of Old Faithful's waiting times:

    >>> import densitylab as dl
    >>> from densitylab import datasets
    >>> waiting = datasets.old_faithful()["waiting"]
    >>> dl.fit(waiting, "ppde", order=0).pdf([54, 67, 80]).round(3)
    array([0.014, 0.028, 0.023])

    The selected order recovers them:

    >>> density = dl.fit(waiting, "ppde")
    >>> density.info["order"]
    5
    >>> density.pdf([54, 67, 80]).round(3)
    array([0.022, 0.002, 0.044])
    """
    fixed_order = -1 if order is None else check_integer("order", order, 0, MAX_ORDER)
    term_penalty = check_number("penalty", penalty, 0) / sample.n
    coefficients, order = _fit_legendre_series(
        sample.z, sample.w, sample.mean, fixed_order, term_penalty
    )
    density = NormalPolynomialProduct(sample.mean, coefficients, clip)
    density.info = {"order": order}
    return density


class NormalPolynomialProduct(Density):
    """The density φ(u) g(2Φ(u) - 1), where u = z - `mean` and g is a polynomial.

    `coefficients` are those of g, lowest power first. If `clip` is true, g is replaced by its
    normalised positive part.
    """

    def __init__(self, mean: float, coefficients: Floats, clip: bool) -> None:
        self.mean = mean
        self.min_factor = 0.0 if clip else -math.inf
        self.endpoints, positive_mass = _find_positive_intervals(coefficients)
        self.coefficients = coefficients / positive_mass if clip else coefficients

    @override
    def _pdf(self, z: Floats) -> Floats:
        return _compute_pdf(z, self.mean, self.coefficients, self.min_factor)

    @override
    def _cdf(self, z: Floats) -> Floats:
        return _compute_cdf(z, self.mean, self.coefficients, self.endpoints)


@jit_inline
def _evaluate_polynomial(c: Floats, y: float) -> float:
    """Evaluate Σ c[j] y^j by Horner's rule."""
    return c[0] + y * (c[1] + y * (c[2] + y * (c[3] + y * (c[4] + y * (c[5] + y * c[6])))))


@jit_inline
def _compute_cumulative_mass(c: Floats, y: float) -> float:
    """Integrate Σ c[j] y^j from 0 to `y`, and halve the result, because dy = 2 φ(u) du."""
    integral = 0.0
    for power in range(_TERM_COUNT, 0, -1):
        integral = (integral + c[power - 1] / power) * y
    return 0.5 * integral


@jit_compile
def _fit_legendre_series(
    z: Floats, w: Floats, mean: float, order: int, term_penalty: float
) -> tuple[Floats, int]:
    """Return the coefficients of the series in powers of y = 2Φ(z - `mean`) - 1, and its order.

    If `order` is negative, it is selected with `term_penalty`, the penalty divided by n.
    """
    m1 = m2 = m3 = m4 = m5 = m6 = 0.0
    for i in range(len(z)):
        y = 2 * normal_cdf(z[i] - mean) - 1
        wy, y2 = w[i] * y, y * y
        m1, m3, m5 = m1 + wy, m3 + wy * y2, m5 + wy * y2 * y2
        m2, m4, m6 = m2 + wy * y, m4 + wy * y * y2, m6 + wy * y * y2 * y2
    moments, legendre_means = (1.0, m1, m2, m3, m4, m5, m6), np.zeros(_TERM_COUNT)
    best_order, score, best_score = 0, 0.0, 0.0
    for j in range(_TERM_COUNT):
        for power in range(j + 1):
            legendre_means[j] += _LEGENDRE_COEFFICIENTS[j, power] * moments[power]
        if j > 0:
            score += (2 * j + 1) * legendre_means[j] ** 2 - term_penalty
        if score > best_score:
            best_order, best_score = j, score
    order = best_order if order < 0 else order
    c = np.zeros(_TERM_COUNT)
    for j in range(order + 1):
        for power in range(j + 1):
            c[power] += (2 * j + 1) * legendre_means[j] * _LEGENDRE_COEFFICIENTS[j, power]
    return c, order


@jit_compile
def _find_positive_intervals(c: Floats) -> tuple[Floats, float]:
    """Find the intervals of [-1, 1] where Σ c[j] y^j is positive.

    Return their endpoints, alternating between start and end, and their total mass.
    """
    endpoints, count, step = np.empty(_ROOT_GRID_SIZE + 2), 0, 2 / _ROOT_GRID_SIZE
    if _evaluate_polynomial(c, -1.0) > 0:
        endpoints[0], count = -1.0, 1
    for i in range(1, _ROOT_GRID_SIZE + 1):
        is_positive, lower, upper = count % 2 == 1, (i - 1) * step - 1, i * step - 1
        if (_evaluate_polynomial(c, upper) > 0) != is_positive:
            for _ in range(30):
                midpoint = 0.5 * (lower + upper)
                has_same_sign = (_evaluate_polynomial(c, midpoint) > 0) == is_positive
                lower, upper = (midpoint, upper) if has_same_sign else (lower, midpoint)
            endpoints[count] = upper
            count += 1
    if count % 2:
        endpoints[count] = 1.0
        count += 1
    mass = 0.0
    for k in range(0, count, 2):
        start, end = endpoints[k], endpoints[k + 1]
        mass += _compute_cumulative_mass(c, end) - _compute_cumulative_mass(c, start)
    return endpoints[:count], mass


@jit_compile
def _compute_pdf(z: Floats, mean: float, c: Floats, min_factor: float) -> Floats:
    """Compute the pdf at `z`, clipping the polynomial factor from below at `min_factor`."""
    values = np.empty(len(z))
    for i in range(len(z)):
        u = z[i] - mean
        normal_pdf = INV_SQRT_2PI * exp(-0.5 * u * u)
        values[i] = normal_pdf * max(_evaluate_polynomial(c, 2 * normal_cdf(u) - 1), min_factor)
    return values


@jit_compile
def _compute_cdf(z: Floats, mean: float, c: Floats, endpoints: Floats) -> Floats:
    """Compute the cdf at `z` by integrating over the positive intervals given by `endpoints`."""
    values = np.zeros(len(z))
    for i in range(len(z)):
        y = 2 * normal_cdf(z[i] - mean) - 1
        for k in range(0, len(endpoints), 2):
            if y > endpoints[k]:
                start, end = endpoints[k], min(y, endpoints[k + 1])
                values[i] += _compute_cumulative_mass(c, end) - _compute_cumulative_mass(c, start)
    return values
