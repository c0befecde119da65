"""The result of clustering a sample."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from densitylab.utils.typing import Floats, Ints


class Partition(NamedTuple):
    """A cluster label for each row of a sample, and each cluster's weight, mean and sd."""

    labels: Ints
    weights: Floats
    means: Floats  # In standard units, as are the sds.
    sds: Floats

    @classmethod
    def from_labels(cls, z: Floats, w: Floats, labels: Ints, min_sd: float) -> Self:
        """Compute the clusters' weights and moments. `labels` are 0, 1, ..., with none unused."""
        weights = np.bincount(labels, w).astype(np.float64)
        means = np.bincount(labels, w * z) / weights
        squared_deviations = means[labels]  # Updated in place, since the sample may be large.
        squared_deviations -= z
        squared_deviations *= squared_deviations
        squared_deviations *= w
        sds = np.sqrt(np.bincount(labels, squared_deviations) / weights)
        return cls(labels, weights / weights.sum(), means, np.maximum(sds, min_sd))


# A clusterer takes a `Sample` and keyword options.
type Clusterer = Callable[..., Partition]


def make_interval_labels(cuts: Ints, row_count: int) -> Ints:
    """Label `row_count` rows 0, 1, ..., starting a new cluster at each index in `cuts`."""
    return np.repeat(np.arange(len(cuts) + 1), np.diff([0, *cuts.tolist(), row_count]))
