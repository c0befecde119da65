"""The trial that measures a method's cross-validated log score on a column of real data."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from densitylab.model_selection.cross_validation import CrossValidatedLogScore
from study.leaderboard import real_data
from study.method_registry import estimate_density

_FOLD_COUNT = 5


class LogScoreTrial:
    """One random split into folds of the column at `column_index` in `real_data.COLUMNS`.

    `scenario` is not used: the experiment has only one.
    """

    metrics = ("loglik",)

    def __init__(self, scenario: str, column_index: int, rng: np.random.Generator) -> None:
        x = real_data.load_column(real_data.get_column_name(column_index))
        self.scorer = CrossValidatedLogScore(x, folds=_FOLD_COUNT, seed=int(rng.integers(2**31)))

    def score(self, method: str, options: Mapping[str, Any]) -> tuple[float]:
        """Compute the mean held-out log score of `method` over the rows."""
        # Without normalisation, an estimate with a mass above 1 would get an inflated score.
        fit = partial(estimate_density, method=method, options=options, normalise=True)
        return (float(np.mean(self.scorer.compute_scores(fit))),)
