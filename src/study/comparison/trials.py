"""The work that all methods share in a trial of the comparison: the sample's Gaussian mixture.

The mixture is stored with the scores, so that methods added later use it without refitting. The
trial itself is `study.metrics.pointwise.PointwiseErrorTrial`, which other studies use too.
"""

import numpy as np

from densitylab.mixture.fitting import MixtureFit, MixtureOptions, cache_mixture_fit, fit_mixture
from study.metrics.pointwise import PointwiseErrorTrial


def compute_shared_work(trial: PointwiseErrorTrial) -> list[float]:
    """Fit the mixture; return its convergence flag, then standardised weights, means and sds."""
    fit = fit_mixture(trial.sample, MixtureOptions())
    return [float(fit.converged), *fit.parameters.ravel().tolist()]


def restore_shared_work(trial: PointwiseErrorTrial, values: list[float]) -> None:
    """Cache on the sample of `trial` the mixture that `compute_shared_work` encoded as `values`."""
    fit = MixtureFit(parameters=np.reshape(values[1:], (3, -1)), converged=bool(values[0]))
    cache_mixture_fit(trial.sample, MixtureOptions(), fit)
