"""The default estimator: a neural network that combines the sample with two classical fits."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from densitylab.core.density import Density
from densitylab.core.registry import Estimator
from densitylab.core.sample import Sample, standardise_values
from densitylab.estimators import gmm, lsde
from densitylab.network.estimate import NetworkDensity, predict_density
from densitylab.network.experts import EXPERTS
from densitylab.network.features import MAX_TRAINING_SIZE
from densitylab.network.stacking import stack_estimates
from densitylab.preprocessing.ties import resolve_ties
from densitylab.shapes.location_scale import LocationScale
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats

# The mixture's tolerance is loose: full convergence is slow for a large sample, and the network
# does not need it.
EXPERT_ESTIMATORS: dict[str, Estimator] = {
    "gmm": partial(gmm.fit, tolerance=0.01),
    "lsde": lsde.fit,
}


class AutoDensity(LocationScale):
    """The continuous part of the estimate, with the network's output that its band comes from."""

    network_density: NetworkDensity


def fit(sample: Sample, experts: Sequence[str] = EXPERTS) -> Density:
    r"""Estimate a density with a trained network that mixes its own estimate with classical fits.

    This is the default method. It needs no tuning, and it handles point masses, rounded values,
    bounds and outliers.

    Parameters
    ----------
    sample : Sample
        The observations, in standard units.
    experts : list or tuple of {"gmm", "lsde"}, default ("gmm", "lsde")
        The classical estimators whose fits the network takes as input. This option is meant for
        ablation studies.

    Returns
    -------
    Density
        The estimate, in standard units. Its `info` has these keys:

        ``atoms``
            One dict for each point mass, with its ``value`` and its probability, ``share``.
        ``rounding_step``
            The step that the data were rounded to, in data units, or None.
        ``shares``
            The fraction of the continuous part's mass that comes from the network's own estimate
            (``network``) and from each expert. Above 50,000 observations, these are the weights
            of step 5 instead, and include ``coarse_polygon`` and ``fine_polygon``.

    Raises
    ------
    InputError
        If `experts` is not a list or a tuple of the names above.

    Notes
    -----
    1. Values that are much more frequent than their neighbours are separated as point masses.
    2. Rounded values are jittered within their rounding intervals, using the sample's seed.
    3. The experts, a Gaussian mixture and a log-spline [1]_, are fitted to the remaining values.
    4. The network reads their fits and a histogram with 256 adaptive bins. It gives bin
       :math:`j` the mass

       .. math:: \hat p_j \propto a_{j0} \, q_j + \sum_e a_{je} \, p_{je},

       where :math:`q_j` is its own estimate, :math:`p_{je}` is that of expert :math:`e`, and the
       mixing weights :math:`a_{je}` that it predicts sum to 1 in each bin.
    5. Above an effective size of 50,000, the largest in training, the result is stacked with the
       experts and two frequency polygons, with weights chosen by Akaike's information criterion.

    The log density is linear between the bin centers, and the tails decay as :math:`|x|^{-3}`.

    The default band kind, ``"learned"``, needs no resampling, because the network also predicts
    quantiles of its own error. It targets its level on average over the densities used in
    training, and not for each density.

    References
    ----------
    .. [1] C. J. Stone, M. Hansen, C. Kooperberg and Y. K. Truong, "The Use of Polynomial Splines
       and Their Tensor Products in Extended Linear Modeling", The Annals of Statistics 25,
       pp. 1371-1470, 1997.

    Examples
    --------
    The standard normal density is 0.399 at zero.

    >>> import numpy as np
    >>> import densitylab as dl
    >>> x = np.random.default_rng(0).normal(size=2000)
    >>> print(f"{dl.fit(x).pdf(0.0):.1f}")
    0.4

    Rounding and point masses are detected.

    >>> print(f"{dl.fit(x.round(1)).info['rounding_step']:.3f}")
    0.100
    >>> x[:500] = 0.0
    >>> [(atom["value"], round(atom["share"], 2)) for atom in dl.fit(x).info["atoms"]]
    [(0.0, 0.25)]
    """
    if not isinstance(experts, list | tuple) or any(name not in EXPERTS for name in experts):
        raise InputError(
            f"experts must be a list of names from {', '.join(EXPERTS)}; got {experts!r}"
        )
    continuous_sample, center, scale, atoms, rounding_step = resolve_ties(sample)
    expert_fits = {name: EXPERT_ESTIMATORS[name](continuous_sample) for name in experts}
    network_density = predict_density(continuous_sample, expert_fits)
    estimate: Density = network_density
    if continuous_sample.n > MAX_TRAINING_SIZE:
        estimate = stack_estimates(continuous_sample, network_density, expert_fits)
    density = AutoDensity(estimate, center, scale, (sample.lower, sample.upper))
    density.network_density, density.atoms = network_density, atoms
    density.info = {
        "atoms": [{"value": value, "share": mass} for value, mass in atoms.items()],
        "rounding_step": rounding_step or None,
        **estimate.info,
    }
    return density


def _compute_learned_limits(
    _sample: Sample, estimate: AutoDensity, z: Floats, level: float
) -> tuple[Floats, Floats]:
    """Compute the confidence limits at `z` from the error quantiles that the network predicts."""
    lower_offsets, upper_offsets = estimate.network_density.compute_relative_offsets(
        standardise_values(z, estimate.center, estimate.scale), level
    )
    pdf_values = estimate.evaluate_pdf(z)
    lower_limits = pdf_values * np.maximum(1 - lower_offsets, 0.0) ** 2
    return lower_limits, pdf_values * (1 + upper_offsets) ** 2


BANDS = {"learned": _compute_learned_limits}
DEFAULT_BAND = "learned"
