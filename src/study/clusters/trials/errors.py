"""The trial that scores the four clustered estimators under each clustering of one sample."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from densitylab.clustering.dispatch import cluster_by_mixture
from densitylab.estimators import cakde, clsde, cppde, cwede, estimate_density
from study.metrics.pointwise import PointwiseErrorTrial, compute_mae_and_mape

# The modules are imported, and not only named, so that an edit to one reruns this experiment.
ESTIMATORS = [module.__name__.rpartition(".")[2] for module in (cakde, cppde, clsde, cwede)]

BASELINE_CLUSTERING = "bic"
CLUSTERINGS = [
    BASELINE_CLUSTERING,  # EM with BIC, as in the comparison.
    "psi",  # EM with the ψ test.
    "shares",  # The baseline's labels, weighted by cluster size as the next four are.
    "kmeans",  # k-means, which selects its own cluster count.
    "kmeans-told",  # k-means with the baseline's cluster count.
    "hierarchical",  # Ward's method, which selects its own cluster count.
    "hierarchical-told",  # Ward's method with the baseline's cluster count.
]


class ClusteringErrorTrial:
    """A trial whose methods are the `CLUSTERINGS`, and whose samples are the comparison's."""

    metrics = (
        *(f"{name}/{metric}" for name in ESTIMATORS for metric in PointwiseErrorTrial.metrics),
        "count/clusters",
    )

    def __init__(self, density: str, n: int, rng: np.random.Generator) -> None:
        trial = PointwiseErrorTrial(density, n, rng)
        self.sample, self.true_pdf_values = trial.sample, trial.true_pdf_values
        # With the default seed, the ψ test would use the same resamples for every sample.
        self.sample.seed = int(rng.integers(2**62))

    def score(self, method: str, options: Mapping[str, Any]) -> list[float]:
        """Return each estimator's errors under the clustering `method`, and the cluster count.

        `options` holds the cross-validated sensitivity, and applies only to CAKDE.
        """
        clustering_options = self._make_clustering_options(method)
        scores: list[float] = []
        for name in ESTIMATORS:
            own_options = options if name == "cakde" else {}
            estimate = estimate_density(self.sample, name, {**own_options, **clustering_options})
            scores += compute_mae_and_mape(self.true_pdf_values, estimate.pdf(self.sample.x))
        return [*scores, estimate.info["clusters"]]

    def _make_clustering_options(self, clustering: str) -> dict[str, Any]:
        """Translate one of the `CLUSTERINGS` into options of a clustered estimator."""
        if clustering in ("bic", "psi"):
            return {"criterion": clustering}
        baseline = cluster_by_mixture(self.sample)
        if clustering == "shares":
            return {"clusterer": lambda x: baseline.labels}
        clusterer, _, suffix = clustering.partition("-")
        return {"clusterer": clusterer, "components": len(baseline.weights) if suffix else None}
