"""The ψ goodness-of-fit test of a fitted mixture f*, calibrated by a parametric bootstrap.

ψ is the sample mean of f̂ / f*, minus 1. Here f̂(x) = f*(x) ĝ(F*(x)), where ĝ is the Gaussian kernel
estimate of the density of F*(X), reflected at 0 and 1. Its bandwidth on the data's scale is thus
proportional to 1 / f*, so that a single value in a tail cannot decide the test. With c_j the sample
mean of cos(πj F*(X)) and h the bandwidth of ĝ, ψ = 2 Σ exp(-(πjh)² / 2) c_j².
"""

import math
from typing import NamedTuple

import numpy as np

from densitylab.core.sample import Sample
from densitylab.mixture.em import MEAN, SD, WEIGHT, Nodes, run_em
from densitylab.mixture.grouping import (
    Grouping,
    compute_cell_weights,
    group_mixture,
    make_cell_edges,
)
from densitylab.numerics.compile import jit_compile
from densitylab.preprocessing.spacing import apply_sheppard_correction, move_edges_off_ties
from densitylab.shapes.normal_mixture import compute_mixture_cdf
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats
from densitylab.utils.validation import check_integer, check_number

MAX_RESAMPLES = 100_000
_MIN_BANDWIDTH = 0.005  # Reached near n = 18,000; the cost of a resample is constant beyond that.
_CELLS_PER_BANDWIDTH = 2
_MIN_CELL_COUNT = 32
_BATCH_SIZE = 25  # The number of resamples drawn at a time.
_REFIT_TOLERANCE = 0.01  # In total log-likelihood.
_MAX_REFIT_CYCLES = 100


class TestResult(NamedTuple):
    """The result of one ψ test. The field names are the keys of an entry of `info["tests"]`."""

    components: int
    psi: float
    p_value: float
    resamples: int  # The number of resamples that were needed for the decision.


def check_test_options(alpha: object, resamples: object) -> tuple[float, int]:
    """Return `alpha` and `resamples` as numbers, or raise `InputError` if they are invalid."""
    significance_level = check_number("alpha", alpha, 0, 0.5)
    resample_count = check_integer("resamples", resamples, 1, MAX_RESAMPLES)
    if not _compute_required_exceedances(significance_level, resample_count):
        raise InputError(
            f"alpha must be at least 1 / (resamples + 1) = {1 / (resample_count + 1):.3g}, or the "
            f"test can never reject; got alpha={significance_level:g}, resamples={resample_count}"
        )
    return significance_level, resample_count


def run_psi_test(
    sample: Sample,
    fitted_mixture: Floats,
    rounding_step: float,
    min_sd: float,
    alpha: float,
    resamples: int,
) -> TestResult:
    """Test a mixture, fitted with no sd below `min_sd`, on a sample rounded to `rounding_step`.

    Each resample is refitted by EM, starting from the mixture. An exceedance is a resample whose ψ
    is at least the sample's. Resampling stops once there are enough exceedances that the p-value
    must be above `alpha`, so the decision equals that of the full run. The p-value is then the
    proportion of exceedances so far, which is imprecise but still valid.
    """
    mixture = apply_sheppard_correction(sample.z, fitted_mixture, rounding_step).copy()
    mixture[SD] = np.maximum(mixture[SD], 1e-12 * np.abs(mixture[MEAN]))  # Keeps edges distinct.
    h = _compute_bandwidth(sample.n)
    edges = make_cell_edges(mixture, max(round(_CELLS_PER_BANDWIDTH / h), _MIN_CELL_COUNT))
    edges = np.unique(move_edges_off_ties(sample.z, edges, rounding_step))
    grouping, cell_probabilities = group_mixture(mixture, edges, min_sd)
    cell_weights, observation_weights = compute_cell_weights(sample, edges)
    observed_psi = _compute_psi(cell_weights, edges, mixture, h)

    # A cell whose observations have large weights gets fewer draws, each with the same weight.
    expected_counts = cell_probabilities / observation_weights
    resample_size = max(round(expected_counts.sum()), 2)
    draw_probabilities = expected_counts / expected_counts.sum()
    rng = np.random.default_rng([sample.seed, mixture.shape[1]])
    required_count = _compute_required_exceedances(alpha, resamples)
    tolerance = _REFIT_TOLERANCE / sample.n
    exceedance_count = used_count = 0
    while exceedance_count < required_count and used_count < resamples:
        batch_size = min(_BATCH_SIZE, resamples - used_count)
        batch = observation_weights * rng.multinomial(resample_size, draw_probabilities, batch_size)
        batch_exceedance_count, batch_used_count = _count_exceedances(
            observed_psi, required_count - exceedance_count, batch, grouping, mixture, h, tolerance
        )
        exceedance_count += batch_exceedance_count
        used_count += batch_used_count
    p_value = max((exceedance_count + 1) / (resamples + 1), exceedance_count / used_count)
    return TestResult(mixture.shape[1], observed_psi, p_value, used_count)


def _compute_bandwidth(n: float) -> float:
    """Return the bandwidth of ĝ. The rate suits a test; the constant comes from pilot samples."""
    return max(0.25 * n**-0.4, _MIN_BANDWIDTH)


def _compute_required_exceedances(alpha: float, resamples: int) -> int:
    """Return the smallest count g for which (g + 1) / (resamples + 1) exceeds `alpha`."""
    count = max(int(alpha * (resamples + 1)) - 1, 0)  # Rounding may put the product off by one.
    while (count + 1) / (resamples + 1) <= alpha:
        count += 1
    return count


@jit_compile
def _count_exceedances(
    observed_psi: float,
    max_count: int,
    batch: Floats,
    grouping: Grouping,
    mixture: Floats,
    h: float,
    tolerance: float,
) -> tuple[int, int]:
    """Count the resamples whose ψ is at least `observed_psi`, stopping at `max_count`.

    Each row of `batch` holds the cell weights of one resample, and is normalised in place. Returns
    the count, and the number of rows that were used.
    """
    edges, (z, conditional_weights, min_sds), cell_indices = grouping
    w, exceedance_count = np.empty(len(z)), 0
    for row in range(len(batch)):
        cell_weights, total_weight = batch[row], 0.0
        for cell in range(len(cell_weights)):
            total_weight += cell_weights[cell]
        for cell in range(len(cell_weights)):
            cell_weights[cell] /= total_weight
        for i in range(len(z)):
            w[i] = conditional_weights[i] * cell_weights[cell_indices[i]]
        refitted = run_em(Nodes(z, w, min_sds), mixture, tolerance, _MAX_REFIT_CYCLES)[0]
        exceedance_count += _compute_psi(cell_weights, edges, refitted, h) >= observed_psi
        if exceedance_count == max_count:
            return exceedance_count, row + 1
    return exceedance_count, len(batch)


@jit_compile
def _compute_psi(cell_weights: Floats, edges: Floats, mixture: Floats, h: float) -> float:
    """Compute ψ for a sample with these `cell_weights`, distributed as f* within each cell."""
    m = len(cell_weights)
    cdf_values = compute_mixture_cdf(edges, mixture[WEIGHT], mixture[MEAN], mixture[SD])
    # The mean of cos(πju) over a cell is cos(ja) sin(jb) / (jb), and both factors have recurrences.
    cos_a, cos_b, cosine, sine = np.empty(m), np.empty(m), np.empty(m), np.empty(m)
    previous_cosine, previous_sine = np.empty(m), np.zeros(m)
    for i in range(m):
        low, high = cdf_values[i - 1] if i > 0 else 0.0, cdf_values[i] if i < m - 1 else 1.0
        a, b = 0.5 * math.pi * (low + high), max(0.5 * math.pi * (high - low), 1e-12)
        cos_a[i], cos_b[i] = math.cos(a), math.cos(b)
        previous_cosine[i], cosine[i], sine[i] = 1.0, cos_a[i], cell_weights[i] * math.sin(b) / b
    psi = 0.0
    for j in range(1, int(1.3 / h) + 2):  # The damping factor of later terms is below 3e-4.
        moment = 0.0
        for i in range(m):
            moment += cosine[i] * sine[i]
            previous_cosine[i], cosine[i] = cosine[i], 2 * cos_a[i] * cosine[i] - previous_cosine[i]
            previous_sine[i], sine[i] = sine[i], 2 * cos_b[i] * sine[i] - previous_sine[i]
        psi += 2 * math.exp(-0.5 * (math.pi * j * h) ** 2) * (moment / j) ** 2
    return psi
