"""Quantised histogram-based smoothing (QHBS): a histogram smoothed by a Gaussian kernel."""

import numpy as np

from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.numerics.compile import jit_compile
from densitylab.shapes.kernel_sum import KernelSum, reflect_kernels
from densitylab.utils.typing import Floats
from densitylab.utils.validation import check_integer, check_number

MAX_BINS = 1000
# Edges are lowered by this fraction of a bin, so that floating-point errors do not decide the bin
# of a value on an edge.
_EDGE_TOLERANCE = 1e-6


def fit(sample: Sample, bins: int = 20, smoothing: float = 1.25) -> Density:
    r"""Fit a histogram, and replace each bin by a Gaussian kernel at its center.

    Parameters
    ----------
    sample : Sample
        The sorted, weighted observations in standard units.
    bins : int, default 20
        The number of equal bins over the range of the data, from 1 to 1000.
    smoothing : float, default 1.25
        The standard deviation of the kernel in bin widths, from 0.5 to 1000. Below 0.5, the
        estimate would have a peak at each bin.

    Returns
    -------
    Density
        The estimate in standard units. Its `info` has the keys

        ``bins``
            The number of bins.
        ``bin_width``
            The width of the bins, in data units.
        ``bandwidth``
            The standard deviation of the kernel, in data units.

    Raises
    ------
    InputError
        If `bins` is not an integer from 1 to 1000, or `smoothing` is not a number from 0.5 to 1000.

    Notes
    -----
    With bin centers :math:`c_j`, bin proportions :math:`p_j`, and :math:`h` equal to `smoothing`
    times the bin width,

    .. math:: \hat f(x) = \sum_j \frac{p_j}{h} \phi\left(\frac{x - c_j}{h}\right).

    Kernels are reflected about any bounds. The method is a baseline in [1]_, which does not specify
    the smoother; the Gaussian kernel is this library's choice.

    References
    ----------
    .. [1] H. R. Aghamiri, S. A. Hosseini, J. R. Green and B. J. Oommen, "Nonparametric Probability
       Density Function Estimation Using the Padé Approximation", Algorithms, 18(2), 88, 2025.

    Examples
    --------
    The waiting times of Old Faithful span 53 minutes, and have modes near 54 and 80:

    >>> import densitylab as dl
    >>> from densitylab import datasets
    >>> density = dl.fit(datasets.old_faithful()["waiting"], "qhbs")
    >>> round(density.info["bin_width"], 2), round(density.info["bandwidth"], 2)
    (2.65, 3.31)
    >>> density.pdf([54, 67, 80]).round(3)
    array([0.02 , 0.01 , 0.038])
    """
    bins = check_integer("bins", bins, 1, MAX_BINS)
    width = float(sample.z[-1] - sample.z[0]) / bins
    h = check_number("smoothing", smoothing, 0.5, MAX_BINS) * width
    weights, centers = _compute_nonempty_bins(sample.z, sample.w, bins, width)
    density = KernelSum(*reflect_kernels(sample, weights, centers, np.full(len(centers), h)))
    density.info = {
        "bins": bins,
        "bin_width": sample.to_data_scale(width),
        "bandwidth": sample.to_data_scale(h),
    }
    return density


@jit_compile
def _compute_nonempty_bins(
    z: Floats, w: Floats, bin_count: int, width: float
) -> tuple[Floats, Floats]:
    """Return the weight and the center of each non-empty bin, for bins that start at `z[0]`."""
    weights, centers, count, i = np.empty(bin_count), np.empty(bin_count), 0, 0
    for j in range(bin_count):
        upper_edge = z[0] + (j + 1 - _EDGE_TOLERANCE) * width if j + 1 < bin_count else np.inf
        bin_weight = 0.0
        while i < len(z) and z[i] < upper_edge:
            bin_weight += w[i]
            i += 1
        if bin_weight > 0:
            weights[count], centers[count] = bin_weight, z[0] + (j + 0.5) * width
            count += 1
    return weights[:count], centers[:count]
