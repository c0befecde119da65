"""The trial that labels one sample: its features, and the errors of all eight candidates."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from densitylab.estimators import akde, cakde, clsde, cppde, cwede, lsde, ppde, to_data_units, wede
from densitylab.selection.candidates import CANDIDATES, collect_estimators, fit_candidates
from densitylab.selection.features import CANDIDATE_FEATURES, SAMPLE_FEATURES, compute_features
from densitylab.selection.model import METRICS
from study.metrics.pointwise import PointwiseErrorTrial, compute_mae_and_mape

CANDIDATE_FEATURE_COLUMNS = [
    f"{method} {feature}" for method in CANDIDATES for feature in CANDIDATE_FEATURES
]
ERROR_COLUMNS = [f"{method} {metric}" for method in CANDIDATES for metric in METRICS]
# The estimators are imported, not looked up in the registry, so that the source hash covers them.
# They are not taken from densitylab.estimators.selector, whose source hash covers the trained
# model: training would then depend on its own output.
_ESTIMATORS = collect_estimators(akde, ppde, lsde, wede, cakde, cppde, clsde, cwede)


class LabelledSampleTrial:
    """A sample from a true density.

    The features compare the candidates' fits with each other, so the experiment has a single
    method, which stands for all the candidates.
    """

    metrics = (*SAMPLE_FEATURES, *CANDIDATE_FEATURE_COLUMNS, *ERROR_COLUMNS)

    def __init__(self, density: str, n: int, rng: np.random.Generator) -> None:
        trial = PointwiseErrorTrial(density, n, rng)
        self.x, self.true_pdf_values, self.sample = trial.x, trial.true_pdf_values, trial.sample

    def score(self, method: str, options: Mapping[str, Any]) -> list[float]:
        """Fit every candidate with `options`, and compute `metrics`. `method` is ignored."""
        sample = self.sample
        fits = fit_candidates(sample, _ESTIMATORS, options)
        errors = [
            compute_mae_and_mape(self.true_pdf_values, to_data_units(fit, sample).pdf(self.x))
            for fit in fits
        ]
        return np.concatenate([*compute_features(sample, fits), errors], axis=None).tolist()
