"""A Gaussian mixture with unequal variances, fitted by EM and sized by BIC or by the ψ test."""

import math
from typing import Any

from densitylab.bands.delta import compute_delta_limits, compute_log_delta_limits
from densitylab.core.density import Density
from densitylab.core.registry import declare_options
from densitylab.core.sample import Sample
from densitylab.mixture.fitting import MixtureOptions, fit_mixture, get_test_results
from densitylab.shapes.normal_mixture import NormalMixture

BANDS = {"delta": compute_delta_limits, "log-delta": compute_log_delta_limits}


@declare_options(*MixtureOptions._fields)
def fit(sample: Sample, **options: Any) -> Density:
    r"""Fit a Gaussian mixture, and select its number of components.

    Parameters
    ----------
    sample : Sample
        The standardised sample. Its effective size is n.
    **options
        The options under Other Parameters. The clustered methods take them too.

    Returns
    -------
    Density
        The estimate, in standard units. Its `info` is in data units, and has these keys:

        - ``components``: the number of components.
        - ``weights``, ``means``, ``sds``: their parameters, by ascending mean.
        - ``loglik``, ``bic``: the total log-likelihood, and BIC (larger is better).
        - ``converged``: whether EM reached `tolerance`.
        - ``tests``, with ``criterion="psi"``: for each tested mixture, a dict of ``components``,
          ``psi``, ``p_value`` and the number of ``resamples`` used.
        - ``adequate``, with ``criterion="psi"``: False if every tested mixture was rejected.

    Other Parameters
    ----------------
    components : int, optional
        A fixed number of components, from 1 to 50. By default, `criterion` selects it.
    max_components : int, default 9
        The maximum number of components to try, from 1 to 50. It is also limited to n / 3.
    criterion : {"bic", "psi"}, default "bic"
        "bic" maximises BIC by a greedy search. "psi" tests 1, 2, 3, ... components and keeps the
        first mixture that is not rejected, or that of "bic" if all are rejected.
    starts : {1, 2, 3}, default 3
        The number of initialisations for each added component. The first splits the least normal
        component, the second inserts one where the data most exceed the fit, and the third divides
        the sample at its quantiles. All are deterministic.
    tolerance : float, default 1e-5
        EM stops when a cycle gains less total log-likelihood than this.
    sd_floor : float, default 0.5
        The minimum standard deviation, as a multiple of the median gap between distinct values.
    spike_size : float, default 10
        A component with fewer observations is rejected if it lies near one that is more than three
        times as wide. 0 disables this rule.
    binned : bool, default True
        Whether EM runs on two weighted nodes for each cell of the sorted sample, instead of on
        every value.
    alpha : float, default 0.05
        The significance level of the ψ test, at most 0.5. Requires ``criterion="psi"``.
    resamples : int, default 199
        The maximum number of bootstrap resamples for each ψ test, from 1 / `alpha` - 1 to 100,000.
        Requires ``criterion="psi"``.

    Raises
    ------
    InputError
        If an option is invalid, or `components` exceeds the number of distinct values.

    Notes
    -----
    With the standard normal density :math:`\varphi` and the log-likelihood :math:`\ell`,

    .. math::

        \hat f(x) = \sum_{j=1}^k \frac{\pi_j}{\sigma_j}
        \varphi\left(\frac{x - \mu_j}{\sigma_j}\right),
        \qquad \mathrm{BIC} = 2 \ell - (3k - 1) \log n.

    EM is accelerated by squared extrapolation [1]_. The ψ test [2]_ compares the mixture with a
    kernel estimate, and is calibrated by a parametric bootstrap that follows the sample's seed;
    `densitylab.mixture.goodness_of_fit` defines the statistic.

    The search is local, so it can miss narrow components that have few observations. The mixture
    is fitted and tested without regard to the bounds, and truncated to them afterwards.

    References
    ----------
    .. [1] R. Varadhan and C. Roland, "Simple and Globally Convergent Methods for Accelerating the
       Convergence of Any EM Algorithm", Scandinavian Journal of Statistics, 35, 335-353, 2008.
    .. [2] T. Ruzgas, G. Stankevičius, B. Narijauskaitė and J. Arnastauskaitė Zencevičienė,
       "Comparative Evaluation of Nonparametric Density Estimators for Gaussian Mixture Models
       with Clustering Support", Axioms, 14(8), 551, 2025.

    Examples
    --------
    >>> import numpy as np
    >>> import densitylab as dl
    >>> rng = np.random.default_rng(0)
    >>> x = np.concatenate([rng.normal(0, 1, 300), rng.normal(6, 0.2, 100)])
    >>> info = dl.fit(x, "gmm").info
    >>> np.round([info["weights"], info["means"], info["sds"]], 2)
    array([[ 0.75,  0.25],
           [-0.04,  5.99],
           [ 1.02,  0.18]])

    The ψ test rejects one component and accepts two:

    >>> tests = dl.fit(x, "gmm", criterion="psi").info["tests"]
    >>> [(test["components"], test["p_value"] > 0.05) for test in tests]
    [(1, False), (2, True)]
    """
    mixture_options = MixtureOptions(**options)
    mixture_fit = fit_mixture(sample, mixture_options)
    weights, means, sds = mixture_fit.parameters
    density = NormalMixture(weights, means, sds)
    standardised_loglik = float(sample.w @ density.evaluate_logpdf(sample.z))
    loglik = sample.n * (standardised_loglik - math.log(sample.scale))
    density.info = {
        "components": len(weights),
        "weights": weights.tolist(),
        "means": sample.to_data_location(means).tolist(),
        "sds": sample.to_data_scale(sds).tolist(),
        "loglik": loglik,
        "bic": 2 * loglik - (3 * len(weights) - 1) * math.log(sample.n),
        "converged": mixture_fit.converged,
        **get_test_results(sample, mixture_options),
    }
    return density
