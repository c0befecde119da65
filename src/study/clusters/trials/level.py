"""The trial that measures the ψ test's level: how often it rejects the true component count."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from densitylab.core.sample import Sample
from densitylab.estimators import gmm
from densitylab.mixture.em import Nodes, run_em
from densitylab.mixture.fitting import compute_min_sd
from study.densities import marron_wand

SAMPLING_SCHEMES = [
    "exact",  # The values as drawn.
    "rounded",  # Rounded to the sd of the narrowest component.
    "weighted",  # With independent exponential weights.
    "thinned",  # Thinned above the mean, with inverse probability weights.
]
_THINNING_FACTOR = 4
# A fit has missed the maximum if EM from the true parameters gains more log-likelihood than this.
_LOG_LIKELIHOOD_TOLERANCE = 1.0


class RejectionTrial:
    """A trial on a normal mixture, whose methods are the `SAMPLING_SCHEMES`.

    Attributes
    ----------
    data
        The values and the weights (or None) under each scheme.
    """

    metrics = ("rejected", "missed", "rejected_and_missed")

    def __init__(self, density: str, n: int, rng: np.random.Generator) -> None:
        mixture = marron_wand.make_mixture(density)
        self.true_mixture, self.seed = mixture, int(rng.integers(2**62))
        x, rounding_step = mixture.sample(n, rng), mixture.sds.min()
        candidates = mixture.sample(_THINNING_FACTOR * n, rng)
        is_above_mean = candidates > mixture.weights @ mixture.means
        weights = np.where(is_above_mean, float(_THINNING_FACTOR), 1.0)
        kept_indices = np.flatnonzero(rng.random(len(candidates)) * weights < 1)[:n]
        self.data = {
            "exact": (x, None),
            "rounded": (rounding_step * np.round(x / rounding_step), None),
            "weighted": (x, rng.exponential(size=n)),
            "thinned": (candidates[kept_indices], weights[kept_indices]),
        }

    def score(self, method: str, options: Mapping[str, Any]) -> tuple[float, float, float]:
        """Test the true component count under the scheme `method`; return each metric as 0 or 1."""
        sample = Sample.from_values(*self.data[method], seed=self.seed)
        info = gmm.fit(sample, components=len(self.true_mixture.weights), criterion="psi").info
        rejected = not info["adequate"]
        missed = self._fit_from_true_parameters(sample) > info["loglik"] + _LOG_LIKELIHOOD_TOLERANCE
        return float(rejected), float(missed), float(rejected and missed)

    def _fit_from_true_parameters(self, sample: Sample) -> float:
        """Run EM from the true parameters, with `gmm`'s minimum sd; return the log-likelihood."""
        mixture, scale = self.true_mixture, sample.scale
        initial_mixture = np.array(
            [mixture.weights, (mixture.means - sample.center) / scale, mixture.sds / scale]
        )
        nodes = Nodes(sample.z, sample.w, np.full(len(sample.z), compute_min_sd(sample)))
        _, mean_log_likelihood, _ = run_em(nodes, initial_mixture, 0.01 / sample.n, 100)
        return sample.n * (mean_log_likelihood - math.log(scale))
