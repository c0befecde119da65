"""The Gaussian kernel density estimator with a fixed bandwidth.

This module is also the template for a new method. Copy it to `estimators/<name>.py`, and
`densitylab.fit(x, "<name>")` finds it without any registration. The module must define `fit`, which

- takes a `Sample`, followed by the method's options with their defaults;
- validates each option, and raises `InputError` for an invalid one;
- honours the weights `sample.w`, and uses the effective size `sample.n` in its tuning rules;
- returns a `Density` in the standard units of `sample.z`, with its `info` in data units.

The caller validates the data, truncates the result to the bounds, converts it to data units and
provides bootstrap bands. `tests/library/test_contract.py` tests every module in this directory.
"""

import numpy as np

from densitylab.bandwidth.rules import compute_sheather_jones_bandwidth, compute_silverman_bandwidth
from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.shapes.kernel_sum import KernelSum, compute_kernel_nodes, reflect_kernels
from densitylab.utils.errors import InputError
from densitylab.utils.validation import check_number

_BANDWIDTH_RULES = {
    "sheather-jones": compute_sheather_jones_bandwidth,
    "silverman": compute_silverman_bandwidth,
}
# The range of a numeric bandwidth, in standard units.
_MIN_BANDWIDTH = 1e-30
_MAX_BANDWIDTH = 1e6


def fit(sample: Sample, bandwidth: str | float = "sheather-jones") -> Density:
    r"""Fit a Gaussian kernel density estimate with a fixed bandwidth.

    Parameters
    ----------
    sample : Sample
        The sorted, weighted observations in standard units.
    bandwidth : {"sheather-jones", "silverman"} or float, default "sheather-jones"
        The standard deviation of the kernel in data units, or the rule that selects it: the plug-in
        rule of Sheather and Jones [1]_, or Silverman's rule of thumb [2]_.

    Returns
    -------
    Density
        The estimate in standard units. Its `info` has the key

        ``bandwidth``
            The standard deviation of the kernel, in data units.

    Raises
    ------
    InputError
        If `bandwidth` is neither the name of a rule nor a number from 1e-30 to 1e6 times the
        standard deviation of the data.

    Notes
    -----
    With weights :math:`w_i` that sum to 1 and the standard normal density :math:`\phi`,

    .. math:: \hat f(x) = \sum_i \frac{w_i}{h} \phi\left(\frac{x - x_i}{h}\right).

    Silverman's rule is :math:`h = 0.9 \min(s, \mathrm{IQR} / 1.34) n^{-1/5}`, for standard
    deviation :math:`s` and effective sample size :math:`n`. The Sheather-Jones bandwidth has a
    lower limit of half the median gap between distinct values, so that rounded data do not produce
    a spike at each value. Kernels are reflected about any bounds, which reduces boundary bias.

    References
    ----------
    .. [1] S. J. Sheather and M. C. Jones, "A Reliable Data-Based Bandwidth Selection Method for
       Kernel Density Estimation", Journal of the Royal Statistical Society Series B, 53, 683-690,
       1991.
    .. [2] B. W. Silverman, "Density Estimation for Statistics and Data Analysis", Chapman and Hall,
       1986.

    Examples
    --------
    The waiting times of Old Faithful have modes near 54 and 80 minutes:

    >>> import densitylab as dl
    >>> from densitylab import datasets
    >>> waiting = datasets.old_faithful()["waiting"]
    >>> density = dl.fit(waiting, "kde")
    >>> density.pdf([54, 67, 80]).round(3)
    array([0.022, 0.009, 0.041])
    >>> round(density.info["bandwidth"], 1)
    2.5

    Silverman's rule selects a larger bandwidth for these bimodal data:

    >>> round(dl.fit(waiting, "kde", bandwidth="silverman").info["bandwidth"], 1)
    4.0

    At the edge of a uniform density, the estimate is halved unless the bounds are given:

    >>> import numpy as np
    >>> x = np.linspace(0, 1, 1001)
    >>> dl.fit(x, "kde", bandwidth=0.05).pdf([0, 0.5]).round(1)
    array([0.5, 1. ])
    >>> dl.fit(x, "kde", bounds=(0, 1), bandwidth=0.05).pdf([0, 0.5]).round(1)
    array([1., 1.])
    """
    h = _resolve_bandwidth(sample, bandwidth)
    # A few weighted nodes replace the rows of `sample.z` and `sample.w`, which speeds up the sum.
    nodes, weights = compute_kernel_nodes(sample, h)
    # The caller's truncation alone would leave the estimate too low near a bound.
    weights, means, sds = reflect_kernels(sample, weights, nodes, np.full(len(nodes), h))
    density = KernelSum(weights, means, sds)
    # The caller converts the density to data units, but not its `info`.
    density.info = {"bandwidth": sample.to_data_scale(h)}
    return density


def _resolve_bandwidth(sample: Sample, bandwidth: str | float) -> float:
    """Validate the option `bandwidth`, and return the bandwidth in standard units."""
    if isinstance(bandwidth, str):
        if bandwidth not in _BANDWIDTH_RULES:
            rule_names = ", ".join(map(repr, _BANDWIDTH_RULES))
            raise InputError(f"bandwidth must be {rule_names} or a number; got {bandwidth!r}")
        return _BANDWIDTH_RULES[bandwidth](sample)
    # Users give numeric options in data units.
    minimum, maximum = sample.to_data_scale(_MIN_BANDWIDTH), sample.to_data_scale(_MAX_BANDWIDTH)
    return check_number("bandwidth", bandwidth, minimum, maximum) / sample.scale
