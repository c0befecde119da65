"""Ranking of methods on one sample by their cross-validated log scores."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd

from densitylab.core.sample import Sample
from densitylab.estimators import estimate_density
from densitylab.model_selection.cross_validation import CrossValidatedLogScore
from densitylab.utils.errors import InputError


def rank_methods(sample: Sample, methods: Iterable[str], folds: int = 5) -> pd.DataFrame:
    """Rank `methods`, with their default options, by their mean log score on `sample`.

    Return one row per method, best first. The columns are `method`, the mean `score`, its
    difference from the best score (`behind`), the paired standard error of that difference (`se`),
    and `failure`. A method that raises `InputError` comes last, with the message in `failure`.
    Raise `InputError` if every method fails.
    """
    scorer, w = CrossValidatedLogScore(sample, folds, sample.seed), sample.w
    scores, failures = {}, {}
    for method in methods:
        fit = partial(estimate_density, method=method, options={})
        try:
            scores[method] = scorer.compute_scores(fit)
        except InputError as error:
            failures[method] = str(error)
    if not scores:
        raise InputError("; ".join(f"{method}: {message}" for method, message in failures.items()))
    ranking = sorted(scores, key=lambda method: -(w @ scores[method]))
    rows: list[dict[str, object]] = []
    for method in ranking:
        differences = scores[ranking[0]] - scores[method]
        mean_score, mean_difference = w @ scores[method], w @ differences
        se = np.sqrt(w**2 @ (differences - mean_difference) ** 2 * sample.n / (sample.n - 1))
        rows.append({"method": method, "score": mean_score, "behind": mean_difference, "se": se})
    rows += [{"method": method, "failure": message} for method, message in failures.items()]
    return pd.DataFrame(rows, columns=["method", "score", "behind", "se", "failure"])
