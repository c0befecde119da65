"""Conversion of a sample with ties into one that a continuous density could have produced.

A value that is far more frequent than its neighbours is a point mass (an atom), and is removed.
Rounded values are jittered within their rounding intervals. All other ties are duplicates, and are
merged into one row with their total weight.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from densitylab.core.sample import Sample
from densitylab.preprocessing.rounding import EQUALITY_TOLERANCE, detect_rounding_step
from densitylab.shapes.log_linear import LogLinear
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats, Ints

# An atom has at least this many rows, and this many times the rows of its neighbours.
_MIN_ATOM_COUNT = 5
_MIN_ATOM_RATIO = 4
# A gap in which more than this many rows are expected is not empty by chance.
_MAX_MISSING_ROWS = 12
# Up to this fraction of the rows may duplicate another row without affecting a fit.
_MAX_TIE_FRACTION = 0.02


class ResolvedTies(NamedTuple):
    """The result of `resolve_ties`.

    Attributes
    ----------
    continuous_sample : Sample
        The sample without atoms and ties, standardised again.
    center, scale : float
        The center and scale of `continuous_sample`, in the standard units of the original sample.
    atoms : dict
        The probability of each atom, keyed by its location in data units.
    rounding_step : float
        The rounding step in data units, or 0 if none was detected.
    """

    continuous_sample: Sample
    center: float
    scale: float
    atoms: dict[float, float]
    rounding_step: float


def resolve_ties(sample: Sample) -> ResolvedTies:
    """Remove the atoms of `sample`, jitter its rounded values and merge its duplicates."""
    z, w = sample.z, sample.w
    has_few_ties = np.count_nonzero(z[1:] == z[:-1]) <= _MAX_TIE_FRACTION * len(z)
    if has_few_ties and not np.any(z[_MIN_ATOM_COUNT - 1 :] == z[: 1 - _MIN_ATOM_COUNT]):
        return ResolvedTies(sample, 0.0, 1.0, {}, 0.0)
    step = detect_rounding_step(sample)
    run_starts = np.flatnonzero(np.diff(z, prepend=-math.inf) > EQUALITY_TOLERANCE * step)
    counts = np.diff(run_starts, append=len(z))
    continuous_counts = _count_continuous_rows(counts, is_rounded=step > 0)
    masses = np.add.reduceat(w, run_starts)
    try:
        return _separate_atoms(sample, run_starts, counts, continuous_counts, masses, step)
    except InputError:  # Removing the atoms would leave fewer than 2 distinct values.
        return _separate_atoms(sample, run_starts, counts, counts, masses, step)


def _count_continuous_rows(counts: Ints, is_rounded: bool) -> Ints:
    """Count the rows that belong to no atom, given the total `counts` of the distinct values."""
    candidates = np.flatnonzero(counts >= _MIN_ATOM_COUNT)
    windows = sliding_window_view(np.pad(counts, 2), 5)[candidates]
    neighbour_counts = np.sort(windows[:, [0, 1, 3, 4]])
    # In unrounded data the largest neighbour is ignored, because it may be another atom.
    baseline = neighbour_counts[:, -1] if is_rounded else np.maximum(neighbour_counts[:, -2], 1)
    is_atom = counts[candidates] >= _MIN_ATOM_RATIO * baseline + math.log(len(counts))
    continuous_counts = counts.copy()
    continuous_counts[candidates[is_atom]] = (
        neighbour_counts[is_atom, -2:].sum(axis=1) // 2 if is_rounded else 0
    )
    return continuous_counts


def _separate_atoms(
    sample: Sample,
    run_starts: Ints,
    counts: Ints,
    continuous_counts: Ints,
    masses: Floats,
    step: float,
) -> ResolvedTies:
    """Split `sample` into atoms and a continuous sample, which is jittered if `step` is positive.

    Distinct value j starts at row `run_starts[j]`, has `counts[j]` rows and total weight
    `masses[j]`, and contributes `continuous_counts[j]` of its rows to the continuous sample.
    """
    continuous_fractions = continuous_counts / counts
    atom_indices = np.flatnonzero(continuous_counts < counts)
    atom_locations = sample.x[run_starts[atom_indices]]
    atom_masses = masses[atom_indices] * (1 - continuous_fractions[atom_indices])
    atoms = dict(zip(atom_locations.tolist(), atom_masses.tolist(), strict=True))
    is_retained = continuous_counts > 0
    z, w = sample.z[run_starts[is_retained]], (masses * continuous_fractions)[is_retained]
    if step and len(z) > 1:
        effective_counts = masses**2 / np.add.reduceat(sample.w**2, run_starts)
        row_counts = np.rint(effective_counts * continuous_fractions)[is_retained]
        z, w = _jitter_values(sample, z, w, row_counts.astype(np.int64).clip(1), step)
    continuous_sample, center, scale = sample.make_subsample(sample.to_data_location(z), z, w)
    return ResolvedTies(continuous_sample, center, scale, atoms, sample.to_data_scale(step))


def _jitter_values(
    sample: Sample, z: Floats, w: Floats, row_counts: Ints, step: float
) -> tuple[Floats, Floats]:
    """Replace each `z[j]` by `row_counts[j]` draws from its rounding interval, sharing `w[j]`.

    The draws follow a log-linear pilot density, whose slope comes from the adjacent values.
    """
    half_widths = np.pad(_compute_half_widths(z, row_counts, step), 1, "edge")
    lower = np.maximum(z - half_widths[:-1], sample.lower)
    upper = np.minimum(z + half_widths[1:], sample.upper)
    log_pdf_values = np.log(w / np.maximum(upper - lower, 1e-3 * step))
    end_nodes = np.nextafter([lower[0], upper[-1]], [-math.inf, math.inf])
    nodes = np.concatenate([end_nodes[:1], z, end_nodes[1:]])
    pilot = LogLinear(nodes, np.pad(log_pdf_values, 1, "edge"), (0.0, 0.0))
    probabilities = np.random.default_rng(sample.seed).uniform(
        np.repeat(pilot.evaluate_cdf(lower), row_counts),
        np.repeat(pilot.evaluate_cdf(upper), row_counts),
    )
    probabilities.sort()
    draws = np.clip(
        pilot.ppf(probabilities), np.repeat(lower, row_counts), np.repeat(upper, row_counts)
    )
    return np.maximum.accumulate(draws), np.repeat(w / row_counts, row_counts)


def _compute_half_widths(z: Floats, row_counts: Ints, step: float) -> Floats:
    """Compute how far the two adjacent rounding intervals extend into each gap of `z`.

    The default is half of `step`. Where consecutive gaps are equal and separate frequent values,
    it is half of the gap: the rounding is coarser there, as with rounding to significant digits.
    """
    gaps = np.diff(z)
    equals_previous = np.pad(np.abs(np.diff(gaps)) < step / 2, 1)
    is_regular = equals_previous[:-1] | equals_previous[1:]
    missing_rows = np.minimum(row_counts[:-1], row_counts[1:]) * (gaps / step - 1)
    is_coarser = (missing_rows > _MAX_MISSING_ROWS) & is_regular
    return np.where(is_coarser, gaps, np.minimum(gaps, step)) / 2
