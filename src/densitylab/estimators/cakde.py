"""The clustered adaptive kernel density estimator (CAKDE)."""

from typing import Any

from densitylab.clustering.dispatch import make_clustered_method
from densitylab.core.density import Density
from densitylab.core.registry import declare_options, get_option_names
from densitylab.core.sample import Sample
from densitylab.estimators import akde

_fit_clustered = make_clustered_method(akde.fit)


@declare_options(*get_option_names(_fit_clustered))
def fit(sample: Sample, **options: Any) -> Density:
    r"""Cluster the sample, fit an adaptive kernel estimate to each cluster, and mix the estimates.

    Parameters
    ----------
    sample : Sample
        The standardised sample. Its effective size is n.
    **options
        The options of `densitylab.estimators.akde.fit` (`sensitivity`, `binned`), which apply to
        every cluster; those of `densitylab.estimators.gmm.fit`, which configure the clusterer; and
        those under Other Parameters. `binned` applies to the estimator and to the clusterer.

    Returns
    -------
    Density
        The estimate, in standard units. Its `info` is in data units, and has these keys:

        - ``clusters``, ``weights``: the number of clusters, and their weights.
        - ``parts``: the `info` of each cluster's estimate, or the ``mean`` and ``sd`` of a cluster
          that got a normal density.
        - ``clusterer``, unless it is "em": the name of the clusterer.
        - ``tests``, ``adequate``, with ``criterion="psi"``: as in `densitylab.estimators.gmm.fit`.

    Other Parameters
    ----------------
    clusterer : {"em", "kmeans", "hierarchical"}, callable or object, default "em"
        - "em" assigns each value to its most probable component of a Gaussian mixture.
        - "kmeans" (exact k-means) and "hierarchical" (Ward's method) divide the sample into
          intervals, whose number maximises BIC. Of the mixture's options they take only
          `components`, `max_components` and `binned`.
        - A function gets the sorted values, in data units; an object's ``fit_predict`` gets them as
          one column. It returns one integer, boolean or string label for each value, with at most
          50 distinct labels. Unequal weights, scaled to mean 1, are passed as ``sample_weight`` if
          it has that parameter. An object is copied, and the copy gets the sample's seed if its
          ``random_state`` is None.
    min_cluster : float, default 10
        The minimum effective size, at least 2, of a cluster that is fitted. A smaller cluster, or
        one whose values are all equal, gets a normal density.

    Raises
    ------
    InputError
        If an option is invalid or does not apply to `clusterer`, or if a custom clusterer returns
        invalid labels.

    Notes
    -----
    Each cluster :math:`j` is standardised and fitted on its own, which gives :math:`\hat f_j` [1]_:

    .. math:: \hat f(x) = \sum_{j=1}^k \pi_j \hat f_j(x).

    The weights :math:`\pi_j` are the mixing weights for "em", and the clusters' proportions of the
    sample for other clusterers. With one cluster, the result is exactly that of the plain method.

    Clustering helps where well-separated groups have different scales. Where components overlap,
    hard assignment truncates them, which leaves a bias at any sample size.

    References
    ----------
    .. [1] T. Ruzgas, G. Stankevičius, B. Narijauskaitė and J. Arnastauskaitė Zencevičienė,
       "Comparative Evaluation of Nonparametric Density Estimators for Gaussian Mixture Models
       with Clustering Support", Axioms, 14(8), 551, 2025.

    Examples
    --------
    Each group gets its own bandwidth, so the narrow peak, whose true density is 0.5, is resolved:

    >>> import numpy as np
    >>> import densitylab as dl
    >>> rng = np.random.default_rng(0)
    >>> x = np.concatenate([rng.normal(0, 1, 300), rng.normal(6, 0.2, 100)])
    >>> density = dl.fit(x, "cakde")
    >>> [round(part["bandwidth"], 2) for part in density.info["parts"]]
    [0.35, 0.08]
    >>> print(density.pdf(6).round(1), dl.fit(x, "akde").pdf(6).round(1))
    0.5 0.1
    """
    return _fit_clustered(sample, **options)
