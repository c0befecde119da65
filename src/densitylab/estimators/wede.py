"""The Haar wavelet density estimator with hard thresholding (WEDE)."""

import math

import numpy as np

from densitylab.bandwidth.alignment import align_bins
from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.numerics.compile import jit_compile
from densitylab.numerics.search import find_insertion_index
from densitylab.shapes.piecewise_constant import PiecewiseConstant
from densitylab.utils.typing import Floats
from densitylab.utils.validation import check_number

# Edges are lowered by this fraction of a finest bin, so that floating-point errors do not decide
# the bin of a rounded value on an edge.
_EDGE_TOLERANCE = 1e-4
_MAX_DETAIL_LEVELS = 16


def fit(sample: Sample, coarse_width: float = 3.0, clip: bool = True) -> Density:
    r"""Fit a coarse histogram, and refine each bin whose two halves differ significantly.

    Parameters
    ----------
    sample : Sample
        The sorted, weighted observations in standard units.
    coarse_width : float, default 3.0
        The width of the coarsest bins, from 0.01 to 100, in units of :math:`n^{-1/3}` standard
        deviations. It determines both the level :math:`L` and the factor :math:`\tau`.
    clip : bool, default True
        Whether to set negative values to 0 and renormalise. If False, they are kept as in the
        published formula; the result is then not a density, and only its `pdf` is meaningful.

    Returns
    -------
    Density
        The estimate in standard units. Its `info` has the keys

        ``coarsest_level``, ``finest_level``
            The levels :math:`L` and :math:`J`.
        ``tau``
            The resolution factor :math:`\tau`, in (1/2, 1].
        ``coarse_width``
            The width of the coarsest bins, in data units.
        ``threshold``
            The threshold :math:`\lambda`, for coefficients in data units.

    Raises
    ------
    InputError
        If `coarse_width` is not a number from 0.01 to 100.

    Notes
    -----
    This is the estimator of Donoho et al. and of Hall and Patil, as described in [1]_. Level
    :math:`j` has bins of width :math:`1 / (\tau 2^j)` in standard units. With :math:`\hat f_L` the
    histogram at level :math:`L`, and :math:`\hat\beta_{jk}` the weighted sample mean of the Haar
    wavelet :math:`\psi_{jk}`,

    .. math::

        \hat f(x) = \hat f_L(x) + \sum_{j=L}^{J-1} \sum_k
        \hat\beta_{jk} \, 1\{|\hat\beta_{jk}| > \lambda\} \, \psi_{jk}(x), \qquad
        \lambda = \sigma \sqrt{2 \log n}.

    :math:`J` is the first level whose bins are at most :math:`4 \log(n + 1) / n` wide, and is at
    most :math:`L + 16`. A coefficient at :math:`x` has variance :math:`f(x) / n`, so
    :math:`n \sigma^2` is the median of :math:`\hat f_L` over the observations. The usual median
    absolute coefficient would be 0, because most fine bins are empty.

    References
    ----------
    .. [1] T. Ruzgas, G. Stankevičius, B. Narijauskaitė and J. Arnastauskaitė Zencevičienė,
       "Comparative Evaluation of Nonparametric Density Estimators for Gaussian Mixture Models with
       Clustering Support", Axioms, 14(8), 551, 2025.

    Examples
    --------
    The estimate resolves a density that jumps from 0.75 to 0.25 at x = 1:

    >>> import numpy as np
    >>> import densitylab as dl
    >>> x = np.concatenate([np.linspace(0, 1, 3000), np.linspace(1, 2, 1000)])
    >>> dl.fit(x, "wede", bounds=(0, 2)).pdf([0.5, 0.9, 1.1, 1.5]).round(2)
    array([0.75, 0.75, 0.25, 0.25])
    """
    n = sample.n
    width = check_number("coarse_width", coarse_width, 0.01, 100) * n ** (-1 / 3)
    origin, width = align_bins(sample, width, sample.mean)
    level_count = math.ceil(math.log2(width * n / (4 * math.log(n + 1))))
    level_count = min(max(level_count, 0), _MAX_DETAIL_LEVELS)
    min_pdf = 0.0 if clip else -math.inf
    edges, pdf_values, threshold = _compute_thresholded_series(
        sample.z, sample.w, n, origin, width, level_count, sample.upper, min_pdf
    )
    density = PiecewiseConstant(edges, pdf_values)
    coarsest_level = math.ceil(-math.log2(width))
    density.info = {
        "coarsest_level": coarsest_level,
        "finest_level": coarsest_level + level_count,
        "tau": 2.0**-coarsest_level / width,
        "coarse_width": sample.to_data_scale(width),
        "threshold": threshold / math.sqrt(sample.scale),
    }
    return density


@jit_compile
def _compute_thresholded_series(
    z: Floats,
    w: Floats,
    n: float,
    origin: float,
    width: float,
    level_count: int,
    upper: float,
    min_pdf: float,
) -> tuple[Floats, Floats, float]:
    """Return the edges and the pdf values of the estimate, and the threshold.

    The coarse bins have `width` and an edge at `origin`, and each is halved up to `level_count`
    times. Only non-empty bins are visited. Values are clipped from below at `min_pdf`.
    """
    # Coordinates are in coarse bins from the origin, so the coarse edges are the integers.
    tolerance = _EDGE_TOLERANCE * width / 2**level_count
    coordinates, cumulative_weights = np.empty(len(z)), np.zeros(len(z) + 1)
    for i in range(len(z)):
        coordinates[i] = (min(z[i], upper - 2 * tolerance) - origin + tolerance) / width
        cumulative_weights[i + 1] = cumulative_weights[i] + w[i]
    median_mass = _compute_median_bin_mass(coordinates, cumulative_weights)
    threshold = math.sqrt(median_mass / width * 2 * math.log(n) / n)

    # `[item][:0]` is an empty list whose type numba can infer.
    edges, values = [np.floor(coordinates[0])], [0.0][:0]
    # The bins to refine, depth first, as (level, left edge, pdf value, start row, stop row).
    stack, coarse_stop = [(0, 0.0, 0.0, 0, 0)][:0], 0
    while coarse_stop < len(z):
        left, coarse_start = np.floor(coordinates[coarse_stop]), coarse_stop
        coarse_stop = _find_row_above(coordinates, left + 1, coarse_start, len(z))
        if left > edges[-1]:
            edges.append(left)
            values.append(0.0)
        coarse_mass = cumulative_weights[coarse_stop] - cumulative_weights[coarse_start]
        stack.append((0, left, coarse_mass / width, coarse_start, coarse_stop))
        while stack:
            level, left, value, start, stop = stack.pop()
            size = 1.0 / (1 << level)
            mass = cumulative_weights[stop] - cumulative_weights[start]
            # A bin of this little mass has no significant coefficient at any finer level, even if
            # all of the mass is in one finest bin.
            if level == level_count or mass <= threshold * math.sqrt(
                2 * width / (1 << level_count)
            ):
                value = max(value, min_pdf)
                if len(values) and values[-1] == value:
                    edges[-1] = left + size
                else:
                    edges.append(left + size)
                    values.append(value)
                continue
            split = _find_row_above(coordinates, left + size / 2, start, stop)
            # This is the mass of the left half minus the mass of the right half.
            contrast = (
                2 * cumulative_weights[split] - cumulative_weights[start] - cumulative_weights[stop]
            )
            is_significant = abs(contrast) > threshold * math.sqrt(size * width)
            detail = contrast / (size * width) if is_significant else 0.0
            stack.append((level + 1, left + size / 2, value - detail, split, stop))
            stack.append((level + 1, left, value + detail, start, split))

    # Convert the edges to standard units, and normalise the values.
    z_edges, pdf_values, total_mass = np.empty(len(edges)), np.empty(len(values)), 0.0
    for j in range(len(edges)):
        z_edges[j] = origin + edges[j] * width - (2 * tolerance if j == 0 else tolerance)
    z_edges[-1] += 2 * tolerance
    for j in range(len(values)):
        total_mass += values[j] * (z_edges[j + 1] - z_edges[j])
    for j in range(len(values)):
        pdf_values[j] = values[j] / total_mass
    return z_edges, pdf_values, threshold


@jit_compile
def _find_row_above(coordinates: Floats, edge: float, start: int, stop: int) -> int:
    """Find the first row from `start` whose coordinate exceeds `edge`, or else return `stop`."""
    return start + find_insertion_index(coordinates[start:stop], edge, 0)


@jit_compile
def _compute_median_bin_mass(coordinates: Floats, cumulative_weights: Floats) -> float:
    """Compute the weighted median, over the observations, of the mass of their coarse bin."""
    masses, stop = [0.0][:0], 0
    while stop < len(coordinates):
        start, upper_edge = stop, np.floor(coordinates[stop]) + 1
        stop = _find_row_above(coordinates, upper_edge, start, len(coordinates))
        masses.append(cumulative_weights[stop] - cumulative_weights[start])
    lower, upper = 0.0, 1.0
    for _ in range(40):  # Bisection compiles much faster than a sort.
        midpoint, weight_below = 0.5 * (lower + upper), 0.0
        for mass in masses:
            weight_below += mass if mass <= midpoint else 0.0
        lower, upper = (lower, midpoint) if weight_below >= 0.4999 else (midpoint, upper)
    return upper
