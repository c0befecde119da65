"""The trial on a single cloud, where any split is a false positive.

It is not in `study.separation.trials`, so that its source hash excludes the baselines.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from densitylab.separation.api import separate
from study.separation.reference_method import classify_by_all_maxima
from study.separation.scenarios import draw_cloud


class SingleCloudTrial:
    """One sample of `n` points from the cloud named `shape`.

    The metric ``right`` is 1 if a method finds exactly one component, and otherwise 0.
    """

    metrics = ("right",)

    def __init__(self, shape: str, n: int, rng: np.random.Generator) -> None:
        self.points = draw_cloud(shape, n, rng)

    def score(self, method: str, options: Mapping[str, Any]) -> tuple[float]:
        """Compute the metric of `method`, "separate" or "maxima". Neither takes `options`."""
        if method == "maxima":
            _, component_count = classify_by_all_maxima(self.points)
        else:
            component_count = separate(self.points).n_components
        return (component_count == 1,)
