"""Labelled data and classifiers for predicting which method has the lowest error on a sample."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from densitylab.utils.typing import Floats
from densitylab.utils.validation import check_integer
from study.engine.seeds import make_rng


def simulate_selection_data(
    densities: Sequence[str],
    sizes: Sequence[int],
    replication_count: int,
    seed: int = 0,
    metric: str = "MAE",
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Draw samples, and compute their features and the errors of the selector's eight candidates.

    Parameters
    ----------
    densities : sequence of str
        Names in `list_densities`.
    sizes : sequence of int
        The sample sizes.
    replication_count : int
        The number of samples for each density and size.
    seed : int, default 0
        The master seed, from which the seed of each sample is derived.
    metric : {"MAE", "MAPE"}, default "MAE"
        The error to compute.

    Returns
    -------
    features : DataFrame
        The six features of [1]_, rounded to four decimals. The index has the levels ``density``,
        ``n`` and ``replication``.
    errors : DataFrame
        The errors, with the same index and a column for each candidate method. The label of each
        sample is ``errors.idxmin(axis=1)``.

    Raises
    ------
    ValueError
        If a density or `metric` is unknown, if a size is not an integer of at least 2, or if
        `replication_count` is not a positive integer.

    References
    ----------
    .. [1] T. Ruzgas, G. Stankevičius, B. Narijauskaitė and J. Arnastauskaitė Zencevičienė,
       "Comparative Evaluation of Nonparametric Density Estimators for Gaussian Mixture Models
       with Clustering Support", Axioms 14(8), 551, 2025. :doi:`10.3390/axioms14080551`

    Examples
    --------
    >>> from study import api
    >>> features, errors = api.simulate_selection_data(["gaussian", "claw"], [100], 2)
    >>> list(features.columns)
    ['size', 'skewness', 'kurtosis', 'outliers', 'clusters', 'cluster_outliers']
    >>> errors.shape
    (4, 8)
    """
    from densitylab.estimators.selector import load_default_model
    from densitylab.selection.candidates import CANDIDATES
    from densitylab.selection.descriptors import DESCRIPTORS
    from densitylab.selection.model import METRICS
    from study.selection.dataset import LabelledDataset
    from study.selection.trials import LabelledSampleTrial

    if metric not in METRICS:
        raise ValueError(f"metric must be {' or '.join(METRICS)}; got {metric!r}")
    index = pd.MultiIndex.from_product(
        [
            densities,
            [check_integer("each of sizes", size, 2) for size in sizes],
            range(check_integer("replication_count", replication_count, 1)),
        ],
        names=["density", "n", "replication"],
    )
    options = load_default_model().options
    rows = []
    for density, n, replication in index:
        trial = LabelledSampleTrial(density, n, make_rng(seed, density, n, replication))
        rows.append(trial.score("candidates", options))
    table = pd.DataFrame(rows, index, LabelledSampleTrial.metrics)
    errors = pd.DataFrame(LabelledDataset(table).get_errors(metric), index, CANDIDATES)
    return table[list(DESCRIPTORS)], errors


def train_classifiers(
    features: pd.DataFrame, labels: pd.Series, seed: int | np.random.Generator = 0
) -> dict[str, Callable[[pd.DataFrame], pd.DataFrame]]:
    """Train the six classifiers of the selection study.

    Parameters
    ----------
    features : DataFrame
        The features of the training samples, from `simulate_selection_data`.
    labels : Series of str
        The name of the best candidate method for each row of `features`.
    seed : int or numpy.random.Generator, default 0
        The seed, or the generator, for the networks' initial weights and the validation splits.

    Returns
    -------
    dict of str to callable
        A prediction function for each of "GLR", "LDA", "KDA", "NN", "GLR + NN" and "KDA + NN". It
        takes a DataFrame of features. It returns the predicted probabilities as a DataFrame with
        the same index and a column for each candidate method.

    Raises
    ------
    ValueError
        If a label is not a candidate method, or if `features` and `labels` differ in length.

    Examples
    --------
    >>> from study import api
    >>> features, errors = api.simulate_selection_data(["gaussian", "outlier"], [100], 10)
    >>> predict = api.train_classifiers(features, errors.idxmin(axis=1))["GLR"]
    >>> predict(features).loc["outlier"].mean().idxmax()
    'cppde'
    """
    from densitylab.selection.candidates import CANDIDATES
    from study.selection.classifiers import REFERENCE_TRAINERS
    from study.selection.dataset import LabelledDataset

    if len(labels) != len(features):
        raise ValueError(
            "labels must have the same length as features; "
            f"got {len(labels)} labels for {len(features)} rows"
        )
    if invalid_labels := [label for label in labels if label not in CANDIDATES]:
        raise ValueError(f"labels must be among {', '.join(CANDIDATES)}; got {invalid_labels[0]!r}")

    def predict(predictor: Callable[[Floats], Floats], rows: pd.DataFrame) -> pd.DataFrame:
        probabilities = predictor(LabelledDataset(rows).get_classifier_features())
        return pd.DataFrame(probabilities, rows.index, CANDIDATES)

    x = LabelledDataset(features).get_classifier_features()
    y = np.array([CANDIDATES.index(label) for label in labels])
    rng = np.random.default_rng(seed)
    return {name: partial(predict, train(x, y, rng)) for name, train in REFERENCE_TRAINERS.items()}
