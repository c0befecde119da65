"""A meta-estimator that fits eight methods and returns the one predicted to be most accurate.

The model file `selector.npz` must keep this module's name and directory, so that the source hash
covers it.
"""

from functools import cache
from pathlib import Path

from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.estimators import akde, cakde, clsde, cppde, cwede, lsde, ppde, wede
from densitylab.selection.candidates import (
    CANDIDATES,
    collect_estimators,
    filter_options,
    fit_candidates,
)
from densitylab.selection.features import compute_features
from densitylab.selection.model import METRICS, SelectorModel
from densitylab.utils.errors import InputError

# The candidates are imported, and not looked up by name, so that the source hash covers them.
CANDIDATE_ESTIMATORS = collect_estimators(akde, ppde, lsde, wede, cakde, cppde, clsde, cwede)


def fit(sample: Sample, metric: str = "MAE") -> Density:
    r"""Fit eight methods, and return the fit that a trained model predicts to be most accurate.

    The candidates are ``akde``, ``ppde``, ``lsde``, ``wede`` and their clustered versions.

    Parameters
    ----------
    sample : Sample
        The observations, in standard units.
    metric : {"MAE", "MAPE"}, default "MAE"
        The error to minimise, averaged over the observations. The mean absolute error (MAE) is
        dominated by the peaks. The mean absolute percentage error (MAPE) is relative to the
        density, so it gives more weight to the tails.

    Returns
    -------
    Density
        The selected method's estimate, in standard units. Its `info` has these keys:

        ``chosen``
            The name of the selected method.
        ``metric``
            The value of `metric`.
        ``probabilities``
            For each candidate, the probability that it has the lowest error on this sample.
        ``options``
            The options of the selected method, which are those that it had in training.
        ``fit``
            The selected method's own `info`.

    Raises
    ------
    InputError
        If `metric` is not "MAE" or "MAPE".

    Notes
    -----
    The features describe the sample, including the six features of [1]_, and compare each fit
    with the others. Gradient-boosted trees map them to a score :math:`s_k` for each candidate
    :math:`k`. They were trained on simulated samples to predict :math:`(\min_j e_j / e_k)^6`,
    where :math:`e_k` is the candidate's error. The highest score is selected, and

    .. math:: P(k \text{ is best}) \propto \log(1 + \exp(100 s_k))^\gamma,

    where :math:`\gamma` was calibrated on held-out samples. If the sample has one cluster, the
    clustered methods equal the unclustered ones, and have probability zero.

    The training samples had 12 to 20,000 observations. Outside that range, the probabilities
    are only a ranking.

    References
    ----------
    .. [1] T. Ruzgas, G. Stankevičius, B. Narijauskaitė and J. Arnastauskaitė Zencevičienė,
       "Comparative Evaluation of Nonparametric Density Estimators for Gaussian Mixture Models
       with Clustering Support", Axioms 14(8), 551, 2025. :doi:`10.3390/axioms14080551`

    Examples
    --------
    The result is exactly the fit of the method that `info` names.

    >>> import numpy as np
    >>> import densitylab as dl
    >>> x = np.random.default_rng(0).gamma(3, size=500)
    >>> density = dl.fit(x, "selector")
    >>> list(density.info["probabilities"])
    ['akde', 'ppde', 'lsde', 'wede', 'cakde', 'cppde', 'clsde', 'cwede']
    >>> refit = dl.fit(x, density.info["chosen"], **density.info["options"])
    >>> print(density.pdf(2.0) == refit.pdf(2.0))
    True
    """
    if not isinstance(metric, str) or metric not in METRICS:
        raise InputError(f"metric must be {' or '.join(METRICS)}; got {metric!r}")
    model = load_default_model()
    # The candidates cache their clusters in a copy, which is freed when this function returns.
    sample = sample.copy_with_own_cache()
    fits = fit_candidates(sample, CANDIDATE_ESTIMATORS, model.options)
    probabilities = model.forests[metric].predict_probabilities(compute_features(sample, fits))
    best_index = int(probabilities.argmax())
    method, density = CANDIDATES[best_index], fits[best_index]
    density.info = {
        "chosen": method,
        "metric": metric,
        "probabilities": dict(zip(CANDIDATES, probabilities.tolist(), strict=True)),
        "options": filter_options(CANDIDATE_ESTIMATORS[method], model.options),
        "fit": density.info,
    }
    return density


@cache
def load_default_model() -> SelectorModel:
    """Load the model that is installed with the package. `snakemake selector` retrains it."""
    return SelectorModel.load(Path(__file__).with_suffix(".npz"))
