"""The local spline estimator S₂,₀: a histogram smoothed by quadratic B-splines."""

import math

import numpy as np

from densitylab.bandwidth.alignment import align_bins
from densitylab.bandwidth.rules import compute_sheather_jones_bandwidth
from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.numerics.compile import jit_compile
from densitylab.preprocessing.rounding import detect_rounding_lattice
from densitylab.shapes.kernel_sum import reflect_kernels
from densitylab.shapes.spline_sum import SplineSum
from densitylab.utils.typing import Floats
from densitylab.utils.validation import check_number

# Edges are lowered by this fraction of a bin, so that floating-point errors do not decide the bin
# of a value on an edge.
_EDGE_TOLERANCE = 1e-6
# Without a nearby bound, an edge is at z = 0, the middle observation. An outlier could move the
# mean too far from the other values.
_DEFAULT_EDGE = 0.0


def fit(sample: Sample, bin_width: float | None = None) -> Density:
    r"""Fit a histogram, and replace each bin by a quadratic B-spline at its center.

    Parameters
    ----------
    sample : Sample
        The sorted, weighted observations in standard units.
    bin_width : float, optional
        The width of the bins, in data units. The default is :math:`\sqrt 3` times the
        Sheather-Jones bandwidth [1]_, adjusted to an integer number of steps if the data are
        rounded, or else so that an integer number of bins fits between two nearby bounds.

    Returns
    -------
    Density
        The estimate in standard units. Its `info` has the keys

        ``bin_width``
            The width of the bins, in data units.
        ``bin_edge``
            One of the bin edges, in data units.

    Raises
    ------
    InputError
        If `bin_width` is not a number from 1e-30 to 1e6 times the standard deviation of the data.

    Notes
    -----
    With bin width :math:`h`, bin centers :math:`c_j`, bin proportions :math:`p_j`, and the
    quadratic B-spline :math:`B` on :math:`[-3/2, 3/2]`,

    .. math:: \hat f(x) = \sum_j \frac{p_j}{h} B\left(\frac{x - c_j}{h}\right).

    Binning and the spline together smooth each observation with variance :math:`h^2 / 3`, hence the
    factor :math:`\sqrt 3`. Splines are reflected about any bounds. This is the one-dimensional form
    of the surface that `densitylab.separate` fits.

    References
    ----------
    .. [1] S. J. Sheather and M. C. Jones, "A Reliable Data-Based Bandwidth Selection Method for
       Kernel Density Estimation", Journal of the Royal Statistical Society Series B, 53, 683-690,
       1991.

    Examples
    --------
    The waiting times of Old Faithful are rounded to minutes, so the bin width is an integer. Unlike
    a Gaussian kernel estimate, the result has bounded support:

    >>> import densitylab as dl
    >>> from densitylab import datasets
    >>> density = dl.fit(datasets.old_faithful()["waiting"], "spline")
    >>> round(density.info["bin_width"], 3)
    4.0
    >>> density.ppf([0, 1]).round(1)
    array([ 37.5, 101.5])
    """
    if bin_width is None:
        origin, width = _select_default_bins(sample)
    else:
        width = check_number("bin_width", bin_width, 1e-30 * sample.scale, 1e6 * sample.scale)
        width /= sample.scale
        origin, _ = align_bins(sample, width, _DEFAULT_EDGE)
    centers, masses = _compute_nonempty_bins(sample.z, sample.w, origin, width, sample.upper)
    if sample.bounded:
        masses, centers, _ = reflect_kernels(sample, masses, centers, np.full(len(centers), width))
        order = np.argsort(centers)
        centers, masses = centers[order], masses[order]
    density = SplineSum(centers, masses, width)
    density.info = {
        "bin_width": sample.to_data_scale(width),
        "bin_edge": sample.to_data_location(origin),
    }
    return density


def _select_default_bins(sample: Sample) -> tuple[float, float]:
    """Return one bin edge and the default bin width, in standard units."""
    width = math.sqrt(3) * compute_sheather_jones_bandwidth(sample)
    # Without ties, any rounding step is far smaller than a bin.
    if np.any(sample.z[1:] == sample.z[:-1]):
        step, lattice_origin = detect_rounding_lattice(sample)
        if step:
            return lattice_origin - step / 2, step * max(round(width / step), 1)
    return align_bins(sample, width, _DEFAULT_EDGE)


@jit_compile(exact=True)
def _compute_nonempty_bins(
    z: Floats, w: Floats, origin: float, width: float, upper: float
) -> tuple[Floats, Floats]:
    """Return the center and the mass of each non-empty bin, without visiting the empty ones.

    A value on the bound `upper` belongs to the bin below it.
    """
    centers, masses, count = np.empty(len(z)), np.zeros(len(z)), 0
    for i in range(len(z)):
        offset = min(z[i] - origin, upper - origin - 2 * _EDGE_TOLERANCE * width)
        center = origin + (np.floor(offset / width + _EDGE_TOLERANCE) + 0.5) * width
        if count == 0 or center > centers[count - 1]:
            centers[count] = center
            count += 1
        masses[count - 1] += w[i]
    return centers[:count].copy(), masses[:count].copy()
