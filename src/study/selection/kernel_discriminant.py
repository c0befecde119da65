"""Kernel discriminant analysis (KDA): a product-kernel density for each class, and Bayes's rule."""

import math
from typing import Self

import numpy as np
from scipy.special import beta

from densitylab.bandwidth.rules import compute_sheather_jones_bandwidth
from densitylab.core.sample import Sample
from densitylab.numerics.compile import jit_compile
from densitylab.numerics.special import exp
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats, Ints

# A compact kernel is proportional to (1 - u²) to this power, on [-1, 1]. A negative power denotes
# the Gaussian kernel.
KERNEL_POWERS = {"gaussian": -1, "uniform": 0, "epanechnikov": 1, "biweight": 2, "triweight": 3}
_UNDERFLOW_THRESHOLD = 1e-250


class KernelDiscriminant:
    """A classifier with scikit-learn's interface. The priors are the class proportions.

    Each class has a Sheather-Jones bandwidth for each feature, multiplied by `bandwidth_factor`.
    """

    def __init__(self, kernel: str = "gaussian", bandwidth_factor: float = 1.0) -> None:
        self.kernel, self.bandwidth_factor = kernel, bandwidth_factor

    def fit(self, x: Floats, y: Ints) -> Self:
        """Store the rows `x` by their labels `y`, and select the bandwidths.

        If a feature is constant within a class, the class uses the bandwidth of all the rows.
        """
        self.classes_, counts = np.unique(y, return_counts=True)
        self.priors_ = counts / len(y)
        self.class_rows_ = [x[y == label] for label in self.classes_]
        pooled_bandwidths = _compute_bandwidths(x, np.ones(x.shape[1]))
        bandwidths = [_compute_bandwidths(rows, pooled_bandwidths) for rows in self.class_rows_]
        scale = self.bandwidth_factor * compute_equivalent_bandwidth(self.kernel)
        self.bandwidths_ = scale * np.array(bandwidths)
        return self

    def predict_proba(self, x: Floats) -> Floats:
        """Compute the posterior class probabilities of the rows `x`.

        A row outside the support of every kernel gets the priors.
        """
        power = KERNEL_POWERS[self.kernel]
        log_odds = np.column_stack(
            [
                _compute_log_kernel_sums(
                    np.ascontiguousarray(x / h), np.ascontiguousarray((rows / h).T), power
                )
                - np.log(h).sum()
                for rows, h in zip(self.class_rows_, self.bandwidths_, strict=True)
            ]
        )
        log_odds[np.isneginf(log_odds).all(axis=1)] = np.log(self.priors_)
        odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


def compute_equivalent_bandwidth(kernel: str) -> float:
    """Compute the bandwidth at which `kernel` smooths as much as the Gaussian at bandwidth 1."""
    if (power := KERNEL_POWERS[kernel]) < 0:
        return 1.0
    roughness, variance = beta(0.5, 2 * power + 1) / beta(0.5, power + 1) ** 2, 1 / (2 * power + 3)
    return float((2 * math.sqrt(math.pi) * roughness / variance**2) ** 0.2)


def _compute_bandwidths(x: Floats, default_bandwidths: Floats) -> Floats:
    """Compute each column's Sheather-Jones bandwidth, or use its default if it is constant."""
    bandwidths = default_bandwidths.copy()
    for column_index, values in enumerate(x.T):
        try:
            sample = Sample.from_values(values)
        except InputError:  # The column has fewer than 2 distinct values.
            continue
        bandwidths[column_index] = sample.to_data_scale(compute_sheather_jones_bandwidth(sample))
    return bandwidths


@jit_compile
def _compute_log_kernel_sums(points: Floats, centers: Floats, power: int) -> Floats:
    """Compute the log of the sum of unnormalised kernels of bandwidth 1 at each row of `points`.

    `centers` has a row for each feature, and a column for each kernel.
    """
    log_sums, terms = np.empty(len(points)), np.empty(centers.shape[1])
    for i in range(len(points)):
        terms[:] = 0.0 if power < 0 else 1.0
        for feature_index in range(len(centers)):
            feature_centers, coordinate = centers[feature_index], points[i, feature_index]
            if power < 0:
                for j in range(len(terms)):
                    terms[j] += (feature_centers[j] - coordinate) ** 2
            else:
                for j in range(len(terms)):
                    terms[j] *= max(1.0 - (feature_centers[j] - coordinate) ** 2, 0.0)
        if power < 0:
            log_sums[i] = _compute_log_gaussian_sum(terms)
        else:
            log_sums[i] = _compute_log_power_sum(terms, power)
    return log_sums


@jit_compile
def _compute_log_gaussian_sum(squared_distances: Floats) -> float:
    """Compute the log of the sum of exp(-d / 2) over the `squared_distances` d."""
    total = offset = 0.0
    for _ in range(2):
        for j in range(len(squared_distances)):
            total += exp(0.5 * (offset - squared_distances[j]))
        if total > _UNDERFLOW_THRESHOLD:
            break
        # Every kernel is distant, so sum again relative to the nearest one, to avoid underflow.
        total, offset = 0.0, squared_distances.min()
    return math.log(total) - 0.5 * offset


@jit_compile
def _compute_log_power_sum(products: Floats, power: int) -> float:
    """Compute the log of the sum of the positive `products`, each raised to a `power` of 0 to 3."""
    total = 0.0
    for j in range(len(products)):
        p = products[j]
        total += (p if power > 0 else p > 0) * (p if power > 1 else 1.0) * (p if power > 2 else 1.0)
    return math.log(total) if total > 0 else -math.inf
