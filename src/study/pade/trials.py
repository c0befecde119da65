"""The trials that draw one sample and compute the errors of each method's fit to it."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, override

import numpy as np

from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.estimators import estimate_density
from densitylab.utils.typing import Floats
from study.densities import get_true_density
from study.pade.metrics import SCORE_NAMES, MetricEvaluator
from study.pade.reference_values import GRID_WINDOWS


def fit_method(x: Floats, method: str, options: Mapping[str, Any]) -> Density:
    """Fit `method` to `x`.

    Besides the method's own options, `options` may hold ``from_zero``. If it is true and `x` has no
    negative value, the lower bound is 0.
    """
    method_options = dict(options)
    lower = 0.0 if method_options.pop("from_zero", False) and x.min() >= 0 else -math.inf
    return estimate_density(Sample.from_values(x, bounds=(lower, math.inf)), method, method_options)


class AllMetricsTrial:
    """A trial that computes every metric, in both conventions."""

    metrics: ClassVar[tuple[str, ...]] = SCORE_NAMES

    def __init__(self, density: str, n: int, rng: np.random.Generator) -> None:
        self.x = get_true_density(density).sample(n, rng)
        self.evaluator = _get_evaluator(density)

    def score(self, method: str, options: Mapping[str, Any]) -> tuple[float, ...]:
        """Fit `method` with `options`, and compute the values of `metrics`."""
        return self.evaluator.compute_scores(fit_method(self.x, method, options))


class L1Trial(AllMetricsTrial):
    """A trial that records the L1 error, and whether the estimator reduced a fixed order.

    The extra option ``outliers`` is the fraction of the sample to replace with values 10 to 20
    interquartile ranges above the median. The error is still measured against the true density
    without outliers.
    """

    metrics = ("L1", "lowered")

    def __init__(self, density: str, n: int, rng: np.random.Generator) -> None:
        super().__init__(density, n, rng)
        self.outliers = self.evaluator.median + self.evaluator.iqr * rng.uniform(10, 20, n)

    @override
    def score(self, method: str, options: Mapping[str, Any]) -> tuple[float, ...]:
        fit_options = dict(options)
        outlier_count = math.ceil(round(fit_options.pop("outliers", 0) * len(self.x), 6))
        x = np.concatenate([self.outliers[:outlier_count], self.x[outlier_count:]])
        estimate = fit_method(x, method, fit_options)
        is_direct_order_reduced = "order" in options and estimate.info.get("refused")
        is_order_reduced = is_direct_order_reduced or estimate.info.get("mirrored_refused")
        l1 = self.evaluator.compute_scores(estimate)[SCORE_NAMES.index("L1")]
        return l1, bool(is_order_reduced)


@cache
def _get_evaluator(density: str) -> MetricEvaluator:
    """Return the evaluator for `density`, on the source paper's window if it has one."""
    return MetricEvaluator(get_true_density(density), GRID_WINDOWS.get(density))
