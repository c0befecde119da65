"""The trial that classifies one sample from a bivariate mixture."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from densitylab.separation.api import separate
from densitylab.separation.result import Separation
from study.separation import baselines
from study.separation.baselines import Classification
from study.separation.reference_method import classify_by_all_maxima
from study.separation.scenarios import OUTLIER_LABEL, make_mixture
from study.separation.scoring import compute_misclassification_rate

# The variants of the spline method, each with its value of `assign` in `Separation.predict`.
_ASSIGNMENT_RULES = {"separate": "auto", "lines": "lines", "basins": "basins"}
_CLUSTERERS = {"kmeans": baselines.classify_by_kmeans, "em": baselines.classify_by_em}


class MisclassificationTrial:
    """One sample from the mixture in which `factor` has `level`, and a training sample for the SVM.

    The metrics are:

    ``error``
        The misclassification rate.
    ``excess``
        That rate minus the Bayes classifier's on the same points.
    ``right``
        1 if the number of components is correct, and otherwise 0.
    ``work``
        The number of operations per point; see `Classification`.
    """

    metrics = ("error", "excess", "right", "work")

    def __init__(self, factor: str, level: int, rng: np.random.Generator) -> None:
        mixture = make_mixture(factor, level, rng)
        self.component_count = len(mixture.weights)
        self.points, self.true_labels = mixture.draw_sample(rng)
        self.train_points, train_labels = mixture.draw_sample(rng)
        # Every training point needs a class, so an outlier gets a random one.
        random_labels = rng.integers(self.component_count, size=len(train_labels))
        self.train_labels = np.where(train_labels == OUTLIER_LABEL, random_labels, train_labels)
        self.seed = int(rng.integers(2**31))
        self.has_random_settings = factor == "settings"
        self.bayes_labels = mixture.compute_bayes_labels(self.points)

    def score(self, method: str, options: Mapping[str, Any]) -> tuple[float, ...]:
        """Compute the metrics of `method`. None of the methods takes `options`."""
        labels, component_count, operations_per_point = self._classify_points(method)
        error = compute_misclassification_rate(self.true_labels, labels)
        bayes_error = compute_misclassification_rate(self.true_labels, self.bayes_labels)
        is_count_correct = component_count == self.component_count
        return error, error - bayes_error, is_count_correct, operations_per_point

    def _classify_points(self, method: str) -> Classification:
        """Run `method` on the sample. The suffix "-scaled" gives each column unit variance."""
        if method in _ASSIGNMENT_RULES:
            separation = self._separation
            labels = separation.predict(self.points, _ASSIGNMENT_RULES[method])
            operations_per_point = separation.root.binned_point_count / len(self.points)
            return Classification(labels, separation.n_components, operations_per_point)
        if method == "maxima":
            labels, peak_count = classify_by_all_maxima(self.points)
            return Classification(labels, peak_count, operations_per_point=1)
        if method == "bayes":
            return Classification(
                self.bayes_labels, self.component_count, operations_per_point=self.component_count
            )
        points, train_points = self.points, self.train_points
        if method.endswith("-scaled"):
            column_sds = points.std(axis=0)
            points, train_points = points / column_sds, train_points / column_sds
        settings_rng = self._make_settings_rng()
        if method.startswith("svm"):
            return baselines.classify_by_svm(points, train_points, self.train_labels, settings_rng)
        if method == "em-bic":
            return baselines.classify_by_em_with_bic(points, self.seed)
        clusterer = _CLUSTERERS[method.removesuffix("-scaled")]
        return clusterer(points, self.component_count, self.seed, settings_rng)

    @cached_property
    def _separation(self) -> Separation:
        """The spline method's fit, which all its assignment rules share."""
        strictness = baselines.draw_setting_multiplier(self._make_settings_rng())
        return separate(self.points, strictness=strictness)

    def _make_settings_rng(self) -> np.random.Generator | None:
        """Make a generator for a method's random settings, or return None to use the defaults.

        Each method gets a new generator, so that its score is independent of the methods' order.
        """
        return np.random.default_rng(self.seed) if self.has_random_settings else None
