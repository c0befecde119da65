"""Random densities. Each sample has a new one, so that a selector cannot memorise them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import stats

from densitylab.core.sample import Sample
from densitylab.shapes.normal_mixture import NormalMixture
from densitylab.utils.typing import Floats
from study.selection.trials import LabelledSampleTrial

# The probability that a sample from a normal mixture is rounded, and the probability that a sample
# from another family is given the bounds of its support.
_ROUNDING_PROBABILITY, _BOUNDS_PROBABILITY = 0.1, 0.5


class RandomSample(NamedTuple):
    """Ascending values `x`, the true density at `x`, and the bounds that estimators are given."""

    x: Floats
    true_pdf_values: Floats
    bounds: tuple[float, float] = (-math.inf, math.inf)


def _draw_normal_mixture_sample(n: int, rng: np.random.Generator) -> RandomSample:
    """Draw `n` values from 1 to 9 normal components of varied weight, scale and separation."""
    k = min(rng.geometric(0.3), 9)
    weights = rng.dirichlet(np.full(k, _draw_log_uniform(rng, 1, 20)))
    sds = np.exp(rng.normal(0, _draw_log_uniform(rng, 0.1, 1.5), k))
    gaps = _draw_log_uniform(rng, 0.2, 3) * (sds[1:] + sds[:-1]) * rng.uniform(0.6, 1.4, k - 1)
    return _draw_from_mixture(NormalMixture(weights, np.cumsum([0, *gaps]), sds), n, rng)


def _draw_spiked_mixture_sample(n: int, rng: np.random.Generator) -> RandomSample:
    """Draw `n` values from 1 to 3 broad normal components, overlaid with 1 to 6 narrow ones."""
    broad_count, narrow_count = rng.integers(1, 4), rng.integers(1, 7)
    broad_means = np.cumsum(rng.uniform(0, 4, broad_count))
    narrow_mass = _draw_log_uniform(rng, 0.02, 0.9)
    broad_weights = (1 - narrow_mass) * rng.dirichlet([5] * broad_count)
    narrow_weights = narrow_mass * rng.dirichlet([3] * narrow_count)
    narrow_means = rng.normal(rng.choice(broad_means, narrow_count))
    narrow_sds = _draw_log_uniform(rng, 0.02, 0.5) * rng.lognormal(0, 0.4, narrow_count)
    broad_sds = rng.lognormal(0, 0.2, broad_count)
    mixture = NormalMixture(
        [*broad_weights, *narrow_weights], [*broad_means, *narrow_means], [*broad_sds, *narrow_sds]
    )
    return _draw_from_mixture(mixture, n, rng)


def _draw_other_family_sample(n: int, rng: np.random.Generator) -> RandomSample:
    """Draw `n` values from 1 to 3 non-normal components, with boundaries, cusps or heavy tails."""
    family, shape_parameters = [
        (stats.gamma, [_draw_log_uniform(rng, 0.8, 20)]),
        (stats.lognorm, [_draw_log_uniform(rng, 0.2, 2)]),
        (stats.beta, [_draw_log_uniform(rng, 0.8, 6), _draw_log_uniform(rng, 0.8, 6)]),
        (stats.t, [_draw_log_uniform(rng, 1, 15)]),
        (stats.gennorm, [_draw_log_uniform(rng, 0.7, 10)]),
    ][rng.integers(5)]
    k = min(rng.geometric(0.65), 3)
    weights, scales = rng.dirichlet([3] * k), rng.lognormal(0, 0.5, k)
    x = family.rvs(*shape_parameters, size=n, random_state=rng)
    locations = x.std() * np.cumsum([0, *rng.uniform(1, 6, k - 1)])
    component_indices = rng.choice(k, n, p=weights)
    x = np.sort(locations[component_indices] + scales[component_indices] * x)
    pdf_values = family.pdf(x[:, None], *shape_parameters, loc=locations, scale=scales) @ weights
    if rng.random() > _BOUNDS_PROBABILITY:
        return RandomSample(x, pdf_values)
    lower, upper = family.support(*shape_parameters, loc=locations, scale=scales)
    return RandomSample(x, pdf_values, (float(lower.min()), float(upper.max())))


# The keys are the values of `selection.shapes.families` in config.yaml, and feed the seeds.
FAMILIES: dict[str, Callable[[int, np.random.Generator], RandomSample]] = {
    "normal_mixture": _draw_normal_mixture_sample,
    "spiked_mixture": _draw_spiked_mixture_sample,
    "other_family": _draw_other_family_sample,
}


class RandomDensityTrial(LabelledSampleTrial):
    """A sample from a new random member of one of the `FAMILIES`."""

    def __init__(self, family: str, n: int, rng: np.random.Generator) -> None:
        self.x, self.true_pdf_values, bounds = FAMILIES[family](n, rng)
        self.sample = Sample.from_values(self.x, None, bounds)


def _draw_from_mixture(mixture: NormalMixture, n: int, rng: np.random.Generator) -> RandomSample:
    """Draw `n` values from `mixture`, and round them with `_ROUNDING_PROBABILITY`."""
    x = np.sort(mixture.sample(n, rng))
    if rng.random() < _ROUNDING_PROBABILITY:
        rounding_step = min(_draw_log_uniform(rng, 0.05, 1) * mixture.sds.min(), np.ptp(x) / 4)
        x = rounding_step * np.round(x / rounding_step)
    return RandomSample(x, mixture.pdf(x))


def _draw_log_uniform(rng: np.random.Generator, lower: float, upper: float) -> float:
    """Draw a number between `lower` and `upper` whose logarithm is uniformly distributed."""
    return math.exp(rng.uniform(math.log(lower), math.log(upper)))
