"""The clustered projection pursuit density estimator (CPPDE)."""

from typing import Any

from densitylab.clustering.dispatch import make_clustered_method
from densitylab.core.density import Density
from densitylab.core.registry import declare_options, get_option_names
from densitylab.core.sample import Sample
from densitylab.estimators import ppde

_fit_clustered = make_clustered_method(ppde.fit)


@declare_options(*get_option_names(_fit_clustered))
def fit(sample: Sample, **options: Any) -> Density:
    r"""Cluster the sample, fit each cluster by projection pursuit, and mix the estimates.

    Parameters
    ----------
    sample : Sample
        The standardised sample.
    **options
        The options of `densitylab.estimators.ppde.fit` (`order`, `penalty`, `clip`),
        which apply to every cluster, and the clustering options that
        `densitylab.estimators.cakde.fit` documents.

    Returns
    -------
    Density
        The estimate, in standard units. Its `info` has ``clusters``, ``weights``, ``parts`` and the
        clusterer's keys, as in `densitylab.estimators.cakde.fit`.

    Raises
    ------
    InputError
        If an option is invalid, or a custom clusterer returns invalid labels.

    Notes
    -----
    With the weight :math:`\pi_j` and the PPDE estimate :math:`\hat f_j` of each cluster [1]_,

    .. math:: \hat f(x) = \sum_{j=1}^k \pi_j \hat f_j(x).

    References
    ----------
    .. [1] T. Ruzgas, G. Stankevičius, B. Narijauskaitė and J. Arnastauskaitė Zencevičienė,
       "Comparative Evaluation of Nonparametric Density Estimators for Gaussian Mixture Models
       with Clustering Support", Axioms, 14(8), 551, 2025.

    Examples
    --------
    Each group is normal, so its series needs no correction term:

    >>> import numpy as np
    >>> import densitylab as dl
    >>> rng = np.random.default_rng(0)
    >>> x = np.concatenate([rng.normal(0, 1, 300), rng.normal(6, 0.2, 100)])
    >>> density = dl.fit(x, "cppde")
    >>> density.info["parts"]
    [{'order': 0}, {'order': 0}]
    """
    return _fit_clustered(sample, **options)
