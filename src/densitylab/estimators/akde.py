"""Silverman's adaptive kernel density estimator, whose kernels widen where the data are sparse."""

import numpy as np

from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.numerics.compile import jit_compile
from densitylab.numerics.special import exp, log
from densitylab.shapes.kernel_sum import KernelSum, compute_kernel_nodes, reflect_kernels
from densitylab.shapes.normal_mixture import NormalMixture, compute_mixture_pdf
from densitylab.utils.typing import Floats
from densitylab.utils.validation import check_number

# Up to this many nodes, a direct sum over all pairs is faster than an interpolation table.
_MAX_DIRECT_NODE_COUNT = 1000


def fit(sample: Sample, sensitivity: float = 0.5, binned: bool = True) -> Density:
    r"""Fit a Gaussian kernel density estimate with a separate bandwidth for each observation.

    Parameters
    ----------
    sample : Sample
        The sorted, weighted observations in standard units.
    sensitivity : float, default 0.5
        The exponent :math:`\nu` of the local bandwidths, from 0 (a fixed bandwidth) to 1.
    binned : bool, default True
        Whether to compress the sample to weighted nodes and to interpolate the estimate. If False,
        the sums run over every pair of observations, in quadratic time.

    Returns
    -------
    Density
        The estimate in standard units. Its `info` has the keys

        ``bandwidth``
            The pilot bandwidth :math:`h`, in data units.
        ``sensitivity``
            The exponent :math:`\nu`.

    Raises
    ------
    InputError
        If `sensitivity` is not a number from 0 to 1.

    Notes
    -----
    The pilot :math:`\tilde f` is the kernel estimate with bandwidth :math:`h = s (4 / (3n))^{1/5}`,
    for standard deviation :math:`s` and effective sample size :math:`n`. With weights :math:`w_i`
    and :math:`q` the weighted geometric mean of the :math:`\tilde f(x_i)`, the estimate [1]_ is

    .. math::

        \hat f(x) = \sum_i \frac{w_i}{h_i} \phi\left(\frac{x - x_i}{h_i}\right), \qquad
        h_i = h \left(\tilde f(x_i) / q\right)^{-\nu}.

    The kernels of both estimates are reflected about any bounds.

    References
    ----------
    .. [1] B. W. Silverman, "Density Estimation for Statistics and Data Analysis", Chapman and Hall,
       1986.

    Examples
    --------
    Compared with a fixed bandwidth, the estimate has a higher peak and heavier tails:

    >>> import densitylab as dl
    >>> from densitylab import datasets
    >>> velocities = datasets.galaxies() / 1000
    >>> dl.fit(velocities, "akde", sensitivity=0).pdf([21, 40]).round(3)
    array([0.117, 0.   ])
    >>> dl.fit(velocities, "akde").pdf([21, 40]).round(3)
    array([0.133, 0.001])
    """
    sensitivity = check_number("sensitivity", sensitivity, 0, 1)
    h = (4 / (3 * sample.n)) ** 0.2
    nodes, weights = compute_kernel_nodes(sample, h) if binned else (sample.z, sample.w)
    pilot_kernels = reflect_kernels(sample, weights, nodes, np.full(len(nodes), h))
    if binned and len(nodes) > _MAX_DIRECT_NODE_COUNT:
        pilot_pdf = KernelSum(*pilot_kernels).evaluate_pdf(nodes)
    else:
        pilot_pdf = compute_mixture_pdf(nodes, *pilot_kernels)
    bandwidths = _compute_local_bandwidths(pilot_pdf, weights, h, sensitivity)
    kernels = reflect_kernels(sample, weights, nodes, bandwidths)
    density = KernelSum(*kernels) if binned else NormalMixture(*kernels)
    density.info = {"bandwidth": sample.to_data_scale(h), "sensitivity": sensitivity}
    return density


@jit_compile
def _compute_local_bandwidths(
    pilot_pdf: Floats, weights: Floats, h: float, sensitivity: float
) -> Floats:
    """Compute `h` (`pilot_pdf` / q)^-`sensitivity`, where q is its weighted geometric mean."""
    # The array holds the log of the pilot until the second loop overwrites it.
    bandwidths, log_q = np.empty(len(pilot_pdf)), 0.0
    for j in range(len(pilot_pdf)):
        bandwidths[j] = log(pilot_pdf[j])
        log_q += weights[j] * bandwidths[j]
    for j in range(len(pilot_pdf)):
        bandwidths[j] = h * exp(sensitivity * (log_q - bandwidths[j]))
    return bandwidths
