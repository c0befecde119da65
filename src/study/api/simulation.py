"""The steps of a simulation: drawing samples, fitting methods and measuring their errors."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from densitylab import Density
from densitylab.api import make_sample
from densitylab.model_selection.cross_validation import CrossValidatedLogScore
from densitylab.utils.typing import Floats
from densitylab.utils.validation import check_integer, to_column
from study import densities, method_registry
from study.comparison import samples
from study.curve import CallableDensity
from study.mesh import Pdf
from study.metrics.integrated_error import compute_integrated_errors
from study.metrics.pointwise import compute_mae_and_mape

_POINTWISE_METRICS = ("MAE", "MAPE")
_INTEGRATED_METRICS = ("L1", "ISE")
_METRICS = (*_POINTWISE_METRICS, *_INTEGRATED_METRICS)


def list_densities(family: Literal["all", "marron_wand"] = "all") -> list[str]:
    """List the names of the true densities.

    Parameters
    ----------
    family : {"all", "marron_wand"}, default "all"
        "marron_wand" restricts the list to the 15 normal mixtures of Marron and Wand (1992).

    Returns
    -------
    list of str
        The Marron-Wand mixtures in their published order, then the others in alphabetical order.

    Raises
    ------
    ValueError
        If `family` is unknown.

    Examples
    --------
    >>> from study import api
    >>> api.list_densities("marron_wand")[:3]
    ['gaussian', 'skewed_unimodal', 'strongly_skewed']
    """
    if family not in ("all", "marron_wand"):
        raise ValueError(f"family must be 'all' or 'marron_wand'; got {family!r}")
    return densities.list_densities() if family == "all" else list(densities.marron_wand.MIXTURES)


def draw_samples(density: str, n: int, replication_count: int, seed: int | None = None) -> Floats:
    """Draw the first samples that the studies use for one density and sample size.

    The comparison, the leaderboard and the Padé study derive a sample's seed in the same way, so
    they all use these samples.

    Parameters
    ----------
    density : str
        One of the names in `list_densities`.
    n : int
        The sample size.
    replication_count : int
        The number of samples.
    seed : int, optional
        The master seed. By default, it is that of the published results.

    Returns
    -------
    ndarray of shape (replication_count, n)
        Row ``i`` is the sample of replication ``i``. It does not depend on `replication_count`.

    Raises
    ------
    ValueError
        If `density` is unknown, or if `n` or `replication_count` is not a positive integer.

    Examples
    --------
    >>> from study import api
    >>> api.draw_samples("claw", n=400, replication_count=3).shape
    (3, 400)
    """
    replications = range(check_integer("replication_count", replication_count, 1))
    return np.array([samples.sample(density, n, replication, seed) for replication in replications])


def list_methods() -> list[str]:
    """List the names of the methods that the studies can run.

    Returns
    -------
    list of str
        The library's methods, then the external methods in src/study/methods/. An external method
        is listed even if its package is not installed.

    Examples
    --------
    >>> from study import api
    >>> {"auto", "scipy_kde"} <= set(api.list_methods())
    True
    """
    return list(method_registry.list_methods())


def fit_method(x: ArrayLike, method: str | Callable[..., Pdf], **options: Any) -> Density:
    """Fit a library method, an external method or your own estimator.

    Parameters
    ----------
    x : array_like of shape (n,)
        The observations. Missing values are dropped, with a warning.
    method : str or callable
        One of the names in `list_methods`, or a function that takes the observations and returns
        the pdf, like ``fit`` in a file in src/study/methods/.
    **options
        The options of the method.

    Returns
    -------
    Density
        The estimate, with the methods ``pdf``, ``logpdf``, ``cdf``, ``ppf`` and ``sample``. The pdf
        of an external method or a function is clipped at zero, and is not normalised.

    Raises
    ------
    ValueError
        If `x` is invalid, if `method` is an unknown name, or if the named method does not have one
        of the `options`.

    See Also
    --------
    densitylab.fit : Fit a library method, with weights, bounds and confidence bands.

    Examples
    --------
    >>> from scipy import stats
    >>> from study import api
    >>> x = [1.0, 2.0, 2.5, 4.0]
    >>> print(api.fit_method(x, "scipy_kde").pdf(2.0).round(3))
    0.269
    >>> print(api.fit_method(x, stats.gaussian_kde).pdf(2.0).round(3))
    0.269
    """
    sample, _ = make_sample(x, (None, None), weights=None, seed=0)
    if callable(method):
        # Like an external method, the function gets the observations in random order.
        values = np.random.default_rng(sample.seed).permutation(sample.x)
        return CallableDensity(method(values, **options), sample.x)
    method_registry.check_method(method, options)
    return method_registry.estimate_density(sample, method, options)


def compute_errors(
    true_density: str | Density, pdf: Pdf, x: ArrayLike, metrics: Sequence[str] = _POINTWISE_METRICS
) -> dict[str, float]:
    r"""Compute the errors of an estimate, as the comparison and the leaderboard do.

    Parameters
    ----------
    true_density : str or Density
        The density from which `x` was drawn, or its name.
    pdf : callable
        The estimate, which maps a flat array of points to the density at each.
    x : array_like of shape (n,)
        The observations to which the estimate was fitted.
    metrics : sequence of {"MAE", "MAPE", "L1", "ISE"}, default ("MAE", "MAPE")
        The errors to compute.

    Returns
    -------
    dict of str to float
        The value of each of `metrics`. The MAPE is a fraction, not a percentage.

    Raises
    ------
    ValueError
        If `true_density` or a metric is unknown, if `x` is empty or not finite, or if `pdf` does
        not return one value for each point.

    Notes
    -----
    For the true density :math:`f` and the estimate :math:`\hat f`,

    .. math::

        \mathrm{MAE} = \frac1n \sum_i |\hat f(x_i) - f(x_i)|, \qquad
        \mathrm{MAPE} = \frac1n \sum_i \frac{|\hat f(x_i) - f(x_i)|}{f(x_i)},

    .. math:: \mathrm{L1} = \int |\hat f - f|, \qquad \mathrm{ISE} = \int (\hat f - f)^2.

    The ISE is infinite if :math:`f^2` is not integrable. That case is recognised only if
    `true_density` is given by name; otherwise the result is finite and meaningless.

    Examples
    --------
    An estimate that is 10% too high everywhere has a MAPE and an L1 error of 0.1.

    >>> from study import api
    >>> true_density = api.get_true_density("gaussian")
    >>> x = true_density.sample(100, seed=0)
    >>> errors = api.compute_errors(
    ...     true_density, lambda t: 1.1 * true_density.pdf(t), x, ["MAPE", "L1"]
    ... )
    >>> {metric: round(error, 3) for metric, error in errors.items()}
    {'MAPE': 0.1, 'L1': 0.1}
    """
    if any(metric not in _METRICS for metric in metrics):
        raise ValueError(f"metrics must be a sequence of {', '.join(_METRICS)}; got {metrics!r}")
    density = (
        densities.get_true_density(true_density) if isinstance(true_density, str) else true_density
    )
    values = to_column(x, "x")
    if (missing_count := np.isnan(values).sum()) or not len(values):
        raise ValueError(
            "x must have at least 1 value and no missing values; "
            f"got {len(values)} values, of which {missing_count} are missing"
        )
    pdf_values = np.array(pdf(values), dtype=np.float64)
    if pdf_values.shape != values.shape:
        raise ValueError(f"pdf(x) must have shape {values.shape}; got {pdf_values.shape}")

    errors: dict[str, float] = {}
    if any(metric in _POINTWISE_METRICS for metric in metrics):
        errors["MAE"], errors["MAPE"] = compute_mae_and_mape(density.pdf(values), pdf_values)
    if any(metric in _INTEGRATED_METRICS for metric in metrics):
        errors["L1"], errors["ISE"] = compute_integrated_errors(density, pdf, values, pdf_values)
        if isinstance(true_density, str) and not densities.is_square_integrable(true_density):
            errors["ISE"] = math.inf
    return {metric: errors[metric] for metric in metrics}


def compute_log_scores(
    x: ArrayLike, methods: Iterable[str], folds: int = 5, seed: int = 0
) -> pd.DataFrame:
    """Compute each observation's cross-validated log score under each of `methods`.

    All methods use the same folds, so the differences between two columns are paired.

    Parameters
    ----------
    x : array_like of shape (n,)
        The observations. Missing values are dropped, with a warning.
    methods : iterable of str
        Names in `list_methods`. Each method is fitted with its default options.
    folds : int, default 5
        The number of folds, from 2 to 100.
    seed : int, default 0
        The seed for the assignment of observations to folds, and for the fits.

    Returns
    -------
    DataFrame
        The scores, with a column for each method, indexed by the sorted observations. A higher
        score is better.

    Raises
    ------
    ValueError
        If `x`, `folds` or `seed` is invalid, or if a method is unknown.

    Notes
    -----
    The score is the log of the held-out density, with two changes that keep it finite on real data.
    The density is averaged over a short interval around the observation, and it is mixed with a
    wide Cauchy density of weight 1 / n.

    Examples
    --------
    SciPy's default bandwidth oversmooths bimodal data.

    >>> from densitylab import datasets
    >>> from study import api
    >>> scores = api.compute_log_scores(datasets.old_faithful()["eruptions"], ["kde", "scipy_kde"])
    >>> scores.mean().idxmax()
    'kde'
    """
    sample, _ = make_sample(x, (None, None), weights=None, seed=seed)
    scorer = CrossValidatedLogScore(sample, folds, seed)
    scores = {}
    for method in methods:
        method_registry.check_method(method)
        fit = partial(method_registry.estimate_density, method=method, options={})
        scores[method] = scorer.compute_scores(fit)
    return pd.DataFrame(scores, pd.Index(sample.x, name="x"))
