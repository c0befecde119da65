"""Training data: samples from the prior, converted to the network's inputs and targets."""

from typing import NamedTuple

import numpy as np

from densitylab.estimators.auto import EXPERT_ESTIMATORS
from densitylab.network.experts import EXPERTS, compute_expert_features
from densitylab.network.features import extract_features
from study.training.prior import draw_sample_and_density

# The probability of omitting all the experts, so that the network also works without them, and
# otherwise the probability of omitting each expert.
_ALL_EXPERTS_DROPOUT, _EXPERT_DROPOUT = 0.25, 0.04


class TrainingExamples(NamedTuple):
    """The network's inputs and targets, for one example or stacked along the first axis."""

    features: np.ndarray
    expert_features: np.ndarray
    true_masses: np.ndarray  # Each bin's probability. The outermost bins include the tails.


def draw_examples(count: int, rng: np.random.Generator) -> TrainingExamples:
    """Draw `count` examples from the prior, and stack them."""
    examples = [_draw_example(rng) for _ in range(count)]
    return TrainingExamples(*(np.stack(arrays) for arrays in zip(*examples, strict=True)))


def _draw_example(rng: np.random.Generator) -> TrainingExamples:
    """Draw one sample from the prior, and compute its features and true bin masses."""
    sample, true_density = draw_sample_and_density(rng)
    binned = extract_features(sample)
    dropout = 1.0 if rng.random() < _ALL_EXPERTS_DROPOUT else _EXPERT_DROPOUT
    fits = [None if rng.random() < dropout else EXPERT_ESTIMATORS[name](sample) for name in EXPERTS]
    cdf_values = true_density.cdf(sample.to_data_location(binned.edges[1:-1]))
    true_masses = np.maximum(np.diff(cdf_values, prepend=0.0, append=1.0), 0.0)
    return TrainingExamples(
        binned.features, compute_expert_features(binned, fits), true_masses.astype(np.float32)
    )
