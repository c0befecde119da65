"""Delta-method confidence bands for a Gaussian mixture, from analytic derivatives.

The parameters are the k means, the k standard deviations and the first k - 1 mixing weights, in
that order. The number of components k is treated as known.
"""

import numpy as np

from densitylab.bands import Limits, compute_critical_value
from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.shapes.normal_mixture import NormalMixture
from densitylab.shapes.truncated import Truncated
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats

_BLOCK_SIZE = 8192  # Rows are processed in blocks of this size to bound the memory use.
_MIN_EIGENVALUE = 1e-10  # This applies to the information matrix scaled to a unit diagonal.
_CLIP_LIMIT = 1e30  # Standardised distances are clipped so that their fourth powers are finite.


class SingularHessian(InputError):
    r"""The Hessian of a Gaussian mixture's log-likelihood is singular or indefinite at the fit.

    The band kinds "delta" and "log-delta" of the method "gmm" raise this error when a component
    is redundant or is fitted to too few distinct values. Use ``kind="bootstrap"``, or fit fewer
    components.

    See Also
    --------
    densitylab.InputError : The base class, which is a `ValueError`.

    Notes
    -----
    The delta method approximates the variance of the estimate at a point :math:`t` by

    .. math:: \nabla_\theta f(t)^\top (-H)^{-1} \nabla_\theta f(t),

    where :math:`H` is the Hessian of the log-likelihood with respect to the parameters
    :math:`\theta`. This requires :math:`-H` to be positive definite. The error is raised unless
    :math:`-H` has a positive diagonal and, after scaling to a unit diagonal, all its eigenvalues
    exceed :math:`10^{-10}`.

    References
    ----------
    .. [1] BioStatMatt, "Delta Method Confidence Bands for Gaussian Mixture Density (Can Behave
       Badly)", blog post, 9 October 2015.

    Examples
    --------
    The second component is fitted to a single outlier, so the delta method does not apply:

    >>> import numpy as np
    >>> import densitylab as dl
    >>> from densitylab.bands.delta import SingularHessian
    >>> x = np.append(np.random.default_rng(0).normal(size=100), 50.0)
    >>> density = dl.fit(x, "gmm", components=2)
    >>> try:
    ...     band = density.band(0.0, kind="delta")
    ... except SingularHessian:
    ...     band = density.band(0.0, kind="bootstrap", resamples=39)
    >>> band.kind
    'bootstrap'
    """


def compute_delta_limits(sample: Sample, estimate: Density, z: Floats, level: float) -> Limits:
    """Compute Wald limits for the density at `z`. The lower limit can be negative."""
    f = estimate.evaluate_pdf(z)
    half_width = f * _compute_log_half_width(sample, estimate, z, level)
    return f - half_width, f + half_width


def compute_log_delta_limits(sample: Sample, estimate: Density, z: Floats, level: float) -> Limits:
    """Compute Wald limits for the log density at `z`, and exponentiate them.

    Far from the data, the upper limit can be infinite.
    """
    log_f = estimate.evaluate_logpdf(z)
    half_width = _compute_log_half_width(sample, estimate, z, level)
    with np.errstate(over="ignore"):
        return np.exp(log_f - half_width), np.exp(log_f + half_width)


def _compute_log_half_width(sample: Sample, estimate: Density, z: Floats, level: float) -> Floats:
    """Compute the critical value for `level` times the standard error of the log density at `z`."""
    mixture = estimate.base_density if isinstance(estimate, Truncated) else estimate
    assert isinstance(mixture, NormalMixture)
    parameters = (mixture.weights, mixture.means, mixture.sds)
    cache_key = ("delta", *(values.tobytes() for values in parameters))
    covariance_root = sample.get_or_compute(
        cache_key, lambda: _compute_covariance_root(sample, mixture)
    )
    mass_score = _compute_mass_score(mixture, estimate) if isinstance(estimate, Truncated) else 0.0
    standard_errors = np.empty(len(z))
    for start in range(0, len(z), _BLOCK_SIZE):
        block = slice(start, start + _BLOCK_SIZE)
        responsibilities, u = _compute_responsibilities(mixture, z[block])
        scores = _compute_scores(mixture, responsibilities, u) - mass_score
        standard_errors[block] = np.linalg.norm(scores @ covariance_root, axis=1)
    return compute_critical_value(level) * standard_errors


def _compute_covariance_root(sample: Sample, mixture: NormalMixture) -> Floats:
    """Compute a matrix R such that R Rᵀ is the covariance of the parameters of `mixture`."""
    parameter_count = 3 * len(mixture.sds) - 1
    # These are the sums of the scores' outer products, weighted by w and by w², and of ∇²f / f.
    outer_sum = squared_weight_outer_sum = curvature = np.zeros((parameter_count, parameter_count))
    for start in range(0, len(sample.z), _BLOCK_SIZE):
        block = slice(start, start + _BLOCK_SIZE)
        w = sample.w[block, None]
        responsibilities, u = _compute_responsibilities(mixture, sample.z[block])
        scores = _compute_scores(mixture, responsibilities, u)
        outer_sum = outer_sum + scores.T @ (w * scores)
        squared_weight_outer_sum = squared_weight_outer_sum + scores.T @ (w * w * scores)
        curvature = curvature + _compute_curvature(mixture, w * responsibilities, u)
    root = _compute_inverse_root(outer_sum - curvature)
    if np.ptp(sample.w) == 0:
        return root / np.sqrt(sample.n)
    # In directions where large scores coincide with large weights, the effective size is below
    # Kish's. The variance factors equal 1 / n for equal weights, and give the usual sandwich
    # estimator if the model is correct.
    eigenvalues, eigenvectors = np.linalg.eigh(root.T @ outer_sum @ root)
    whitening = root @ (eigenvectors / np.sqrt(np.maximum(eigenvalues, _MIN_EIGENVALUE)))
    factors, directions = np.linalg.eigh(whitening.T @ squared_weight_outer_sum @ whitening)
    return root @ eigenvectors @ directions * np.sqrt(np.maximum(factors, sample.w.min()))


def _compute_inverse_root(information: Floats) -> Floats:
    """Compute R such that R Rᵀ is the inverse of `information`, or raise `SingularHessian`."""
    if np.all(np.diag(information) > 0):
        scaling = np.diag(information) ** -0.5
        eigenvalues, eigenvectors = np.linalg.eigh(scaling[:, None] * information * scaling)
        if eigenvalues[0] > _MIN_EIGENVALUE:
            return scaling[:, None] * eigenvectors / np.sqrt(eigenvalues)
    raise SingularHessian(
        "the delta method requires a negative definite Hessian; that of the mixture with "
        f"components={(len(information) + 1) // 3} is singular or indefinite, because a component "
        'is redundant or is fitted to too few distinct values. Use kind="bootstrap", or fewer '
        "components"
    )


def _standardise_by_component(mixture: NormalMixture, z: Floats) -> Floats:
    """Compute u = (z - mean) / sd, with a row for each point and a column for each component."""
    return np.clip((z[:, None] - mixture.means) / mixture.sds, -_CLIP_LIMIT, _CLIP_LIMIT)


def _compute_responsibilities(mixture: NormalMixture, z: Floats) -> tuple[Floats, Floats]:
    """Compute each component's posterior probability at `z`, and the standardised distances u."""
    u = _standardise_by_component(mixture, z)
    terms = np.log(mixture.weights / mixture.sds) - 0.5 * u * u
    terms = np.exp(terms - terms.max(axis=1, keepdims=True))
    return terms / terms.sum(axis=1, keepdims=True), u


def _compute_scores(mixture: NormalMixture, responsibilities: Floats, u: Floats) -> Floats:
    """Compute the gradient of the log density in the parameters, with a row for each point."""
    per_weight, per_sd = responsibilities / mixture.weights, responsibilities / mixture.sds
    return np.hstack([per_sd * u, per_sd * (u * u - 1), per_weight[:, :-1] - per_weight[:, -1:]])


def _compute_curvature(
    mixture: NormalMixture, weighted_responsibilities: Floats, u: Floats
) -> Floats:
    """Compute the weighted sum over the points of ∇²f / f, where f is the pdf of `mixture`."""
    weights, sds, k = mixture.weights, mixture.sds, len(mixture.sds)
    u_squared = u * u
    polynomials = (u, u_squared - 1, u * (u_squared - 3), u_squared * (u_squared - 5) + 2)
    linear, quadratic, cubic, quartic = (
        (weighted_responsibilities * polynomial).sum(axis=0) for polynomial in polynomials
    )
    mean_sd_block = np.diag(cubic / sds**2)
    component_block = np.block(
        [[np.diag(quadratic / sds**2), mean_sd_block], [mean_sd_block, np.diag(quartic / sds**2)]]
    )
    # The last mixing weight is 1 minus the sum of the others.
    weight_jacobian = np.vstack([np.eye(k - 1), -np.ones(k - 1)])
    cross_block = np.vstack(
        [weight_jacobian * (sums / (weights * sds))[:, None] for sums in (linear, quadratic)]
    )
    return np.block([[component_block, cross_block], [cross_block.T, np.zeros((k - 1, k - 1))]])


def _compute_mass_score(mixture: NormalMixture, estimate: Truncated) -> Floats:
    """Compute the gradient of the log of the mass within the bounds that normalises `estimate`."""
    from scipy.special import ndtr  # Deferred because the import is slow.

    u = _standardise_by_component(mixture, np.array(estimate.support))
    pdf_terms, cdf_values = mixture.weights / mixture.sds * np.exp(-0.5 * u * u), ndtr(u)
    pdf_terms /= np.sqrt(2 * np.pi)
    cdf_gradients = np.hstack([-pdf_terms, -pdf_terms * u, cdf_values[:, :-1] - cdf_values[:, -1:]])
    return (cdf_gradients[1] - cdf_gradients[0]) / estimate.mass
