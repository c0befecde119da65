"""A neural network, trained on simulated samples, that maps a histogram to a density."""

from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.network.estimate import predict_density


def fit(sample: Sample) -> Density:
    r"""Estimate a density with the trained network alone.

    Prefer the method ``auto``, which gives the same network two classical fits as further input,
    and also handles tied values and very large samples.

    Parameters
    ----------
    sample : Sample
        The observations, in standard units.

    Returns
    -------
    Density
        The estimate, in standard units. Its `info` has one key, ``shares``, which is always
        ``{"network": 1.0}``.

    Notes
    -----
    The sample is binned into 256 adaptive bins. The network, a one-dimensional U-Net [1]_,
    predicts the probability :math:`\hat p_j` of each. With the bin's center :math:`c_j` and its
    width :math:`h_j`,

    .. math:: \hat f(c_j) \propto \hat p_j / h_j.

    The log density is linear between the bin centers, and the tails decay as :math:`|x|^{-3}`.
    The network was trained on samples of up to 50,000 observations, and treats a larger sample as
    one of that size.

    References
    ----------
    .. [1] O. Ronneberger, P. Fischer and T. Brox, "U-Net: Convolutional Networks for Biomedical
       Image Segmentation", International Conference on Medical Image Computing and
       Computer-Assisted Intervention, pp. 234-241, 2015.

    Examples
    --------
    The exponential density is 0.368 at 1, and zero below its bound.

    >>> import numpy as np
    >>> import densitylab as dl
    >>> x = np.random.default_rng(0).exponential(size=5000)
    >>> density = dl.fit(x, "neural", bounds=(0, None))
    >>> density.pdf([-1.0, 1.0]).round(1).tolist()
    [0.0, 0.4]
    """
    return predict_density(sample, {})
