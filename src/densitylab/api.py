"""The function `fit`, which is the library's main entry point."""

import warnings
from typing import Any

from numpy.typing import ArrayLike

from densitylab.core.registry import get_estimator
from densitylab.core.sample import Sample
from densitylab.fitted import Fitted
from densitylab.utils.validation import check_integer, validate_bounds, validate_rows


def fit(
    x: ArrayLike,
    method: str = "auto",
    bounds: tuple[float | None, float | None] = (None, None),
    weights: ArrayLike | None = None,
    seed: int = 0,
    **options: Any,
) -> Fitted:
    r"""Estimate the probability density of one column of numbers.

    Parameters
    ----------
    x : array_like of shape (n,) or (n, 1)
        Independent observations: a list, an array or a pandas column. It is not modified.
    method : str, default "auto"
        The estimation method, which is one of `methods`.
    bounds : tuple of (float or None), default (None, None)
        The lower and upper bounds of the support. The estimate is 0 outside them and has unit mass
        inside. None leaves a side open.
    weights : array_like of shape (n,), optional
        One non-negative sampling weight for each observation. Only their ratios matter. By default
        the weights are equal.
    seed : int, default 0
        The non-negative seed for any random choice, such as a bootstrap.
    **options
        The options of the method, such as ``components=3`` for ``"gmm"``. The docstring of
        ``densitylab.estimators.<method>.fit`` lists them.

    Returns
    -------
    Fitted
        The estimate in data units. Its `info` has the method's own keys, and these:

        method : str
            The name of the method.
        n : int
            The number of observations used.
        effective_n : float
            Kish's effective sample size.
        dropped : int
            The number of rows dropped for a missing value or weight.

    Raises
    ------
    InputError
        If `x` or `weights` is not one column of finite or missing numbers, `x` has fewer than 2
        distinct values or a value outside `bounds`, a weight is negative, or `method`, `bounds`,
        `seed` or an option is invalid.

    Warns
    -----
    UserWarning
        If rows are dropped for a missing value or weight.

    See Also
    --------
    methods : List the names of all methods.
    DensityEstimator : Use any method with scikit-learn.

    Notes
    -----
    Every method works on the standardised sample, so a change of units only rescales the estimate.

    Weights are not counts. The methods tune their smoothing to Kish's effective sample size,

    .. math:: n_\mathrm{eff} = \frac{(\sum_i w_i)^2}{\sum_i w_i^2}.

    To make a row count as ten observations, repeat it.

    The first use of a method compiles it, and later runs reuse the compiled code.

    Examples
    --------
    The standard normal density is 0.399 at 0, and its upper quartile is 0.674.

    >>> import numpy as np
    >>> import densitylab as dl
    >>> x = np.random.default_rng(0).normal(size=10_000)
    >>> density = dl.fit(x)
    >>> print(density.pdf(0).round(1), density.ppf(0.75).round(1))
    0.4 0.7

    Select a method and its options, and restrict the support. About 68% of ``|x|`` is below 1.

    >>> density = dl.fit(np.abs(x), "kde", bounds=(0, None), bandwidth=0.1)
    >>> density.cdf([0, 1]).round(1)
    array([0. , 0.7])
    """
    get_estimator(method, options)  # Reject an unknown method or option before reading the data.
    sample, dropped_count = make_sample(x, bounds, weights, seed)
    return Fitted(sample, method, options, dropped_count)


def make_sample(x: Any, bounds: Any, weights: Any, seed: Any) -> tuple[Sample, int]:
    """Validate the arguments of `fit`; return the sample and the number of dropped rows."""
    values, weights, dropped_count = validate_rows(x, weights)
    data_bounds = validate_bounds(bounds, values)
    sample = Sample.from_values(values, weights, data_bounds, check_integer("seed", seed, 0))
    if dropped_count == 1:
        warnings.warn("dropped 1 row with a missing value", stacklevel=3)
    elif dropped_count:
        warnings.warn(f"dropped {dropped_count} rows with missing values", stacklevel=3)
    return sample, dropped_count
