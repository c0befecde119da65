"""The base class of all densities, whether known or estimated."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats
from densitylab.utils.validation import check_integer, to_float_array

MAX_DRAWS = 10**8
# Hooks are called on blocks of this many points, so that their temporaries fit in the CPU cache.
_BLOCK_SIZE = 2**16
_MAX_ITERATIONS = 200
_MAX_NEWTON_ITERATIONS = 8


class Density(ABC):
    """A probability distribution on the real line.

    Attributes
    ----------
    support : tuple of float
        The lower and upper ends of an interval that contains all the mass. The default is
        ``(-inf, inf)``.
    info : mapping
        The parameters that the estimator selected, in data units. The default is empty.
    atoms : mapping of float to float
        The location of each point mass, in data units, and its probability. The default is empty.

    See Also
    --------
    Fitted : The subclass that `densitylab.fit` returns.

    Notes
    -----
    The methods form three groups:

    - `pdf`, `logpdf`, `cdf`, `ppf` and `sample` are for users. They validate their arguments, and
      handle any shape, NaN and infinity.
    - The hooks ``_pdf``, ``_logpdf``, ``_cdf``, ``_ppf`` and ``_draw`` are for subclasses. A
      subclass must implement ``_pdf`` and ``_cdf``, and should override any other hook for which it
      has a formula. The first four take a flat, writeable array of finite floats, which they must
      not modify, and return a float array of the same length.
    - `evaluate_pdf`, `evaluate_logpdf`, `evaluate_cdf`, `evaluate_ppf` and `draw_values` call the
      hooks without validation. They are for estimators and for densities that wrap other
      densities, whose arrays are already valid.

    Examples
    --------
    Define the density 2x on [0, 1]. The other methods follow from its pdf and cdf.

    >>> import numpy as np
    >>> import densitylab as dl
    >>> class Triangular(dl.Density):
    ...     support = (0.0, 1.0)
    ...
    ...     def _pdf(self, z):
    ...         return np.where((z >= 0) & (z <= 1), 2 * z, 0.0)
    ...
    ...     def _cdf(self, z):
    ...         return np.clip(z, 0, 1) ** 2
    >>> density = Triangular()
    >>> density.pdf([0.25, 2.0])
    array([0.5, 0. ])
    >>> density.ppf([0.25, 0.81]).round(6)
    array([0.5, 0.9])
    """

    support: tuple[float, float] = (-math.inf, math.inf)
    info: Mapping[str, Any] = {}
    atoms: Mapping[float, float] = {}

    def pdf(self, t: ArrayLike) -> Any:
        """Evaluate the probability density function.

        Parameters
        ----------
        t : array_like
            The evaluation points, of any shape.

        Returns
        -------
        float or ndarray
            The density, in the shape of `t`. It is 0 at ±inf and NaN at NaN. It excludes the
            `atoms`, so it integrates to 1 minus the total point mass.

        Raises
        ------
        InputError
            If `t` is not numeric.

        Examples
        --------
        >>> import densitylab as dl
        >>> density = dl.fit([0, 1, 1, 4], "histogram", bounds=(0, 4), bins=2)
        >>> density.pdf([1, 3, 5]).round(3)
        array([0.375, 0.125, 0.   ])
        """
        return _apply_elementwise(self._pdf, t, 0.0, 0.0)

    def logpdf(self, t: ArrayLike) -> Any:
        """Evaluate the natural logarithm of the probability density function.

        Parameters
        ----------
        t : array_like
            The evaluation points, of any shape.

        Returns
        -------
        float or ndarray
            The log density, in the shape of `t`. It is -inf where the density is 0, and NaN at NaN.

        Raises
        ------
        InputError
            If `t` is not numeric.

        Examples
        --------
        The log density of a kernel estimate stays finite where the density underflows.

        >>> import densitylab as dl
        >>> density = dl.fit([-1, 0], "kde", bandwidth=1)
        >>> float(density.pdf(50)), round(density.logpdf(50))
        (0.0, -1252)
        """
        return _apply_elementwise(self._logpdf, t, -math.inf, -math.inf)

    def cdf(self, t: ArrayLike) -> Any:
        """Evaluate the cumulative distribution function.

        Parameters
        ----------
        t : array_like
            The evaluation points, of any shape.

        Returns
        -------
        float or ndarray
            The probability of a value at or below `t`, including the `atoms`, in the shape of `t`.
            It is NaN at NaN.

        Raises
        ------
        InputError
            If `t` is not numeric.

        Examples
        --------
        >>> import densitylab as dl
        >>> density = dl.fit([0, 1, 1, 4], "histogram", bounds=(0, 4), bins=2)
        >>> density.cdf([0, 2, 4]).round(3)
        array([0.  , 0.75, 1.  ])
        """
        return _apply_elementwise(lambda z: np.clip(self._cdf(z), 0.0, 1.0), t, 0.0, 1.0)

    def ppf(self, p: ArrayLike) -> Any:
        """Evaluate the quantile function, which is the inverse of `cdf`.

        Parameters
        ----------
        p : array_like
            Probabilities from 0 to 1, of any shape.

        Returns
        -------
        float or ndarray
            The quantiles, in the shape of `p`. The probabilities 0 and 1 give the ends of
            `support`, and NaN gives NaN.

        Raises
        ------
        InputError
            If `p` is not numeric, or has a value outside [0, 1].

        Examples
        --------
        >>> import densitylab as dl
        >>> density = dl.fit([0, 1, 1, 4], "histogram", bounds=(0, 4), bins=2)
        >>> density.ppf([0.375, 0.75, 1]).round(3)
        array([1., 2., 4.])
        """
        p = to_float_array(p, "p")
        if np.any(is_invalid := (p < 0) | (p > 1)):
            raise InputError(f"p must be between 0 and 1; got {p[is_invalid][0]}")
        # 0 and 1 are encoded as infinities, which `_apply_elementwise` maps to the support's ends.
        encoded = np.where(p == 0, -math.inf, np.where(p == 1, math.inf, p))
        return _apply_elementwise(self._ppf, encoded, *self.support)

    def sample(self, size: int, seed: int | np.random.Generator | None = None) -> Floats:
        """Draw independent random values from the distribution.

        Parameters
        ----------
        size : int
            The number of values, from 0 to 100,000,000.
        seed : int or numpy.random.Generator, optional
            A non-negative seed, or the generator to draw from. By default each call gives
            different values.

        Returns
        -------
        ndarray of shape (size,)
            The random values.

        Raises
        ------
        InputError
            If `size` or `seed` is invalid.

        Examples
        --------
        >>> import densitylab as dl
        >>> density = dl.fit([0, 1, 1, 4], "histogram", bounds=(0, 4), bins=2)
        >>> values = density.sample(100_000, seed=1)
        >>> print((values < 2).mean().round(2))
        0.75
        """
        size = check_integer("size", size, 0, MAX_DRAWS)
        if isinstance(seed, np.random.Generator):
            return self._draw(size, seed)
        seed = seed if seed is None else check_integer("seed", seed, 0)
        return self._draw(size, np.random.default_rng(seed))

    def evaluate_pdf(self, z: Floats) -> Floats:
        """Evaluate `pdf` without validation; `z` must be a flat array of finite floats."""
        return self._pdf(z)

    def evaluate_logpdf(self, z: Floats) -> Floats:
        """Evaluate `logpdf` without validation; `z` must be a flat array of finite floats."""
        return self._logpdf(z)

    def evaluate_cdf(self, z: Floats) -> Floats:
        """Evaluate `cdf` without validation; `z` must be a flat array of finite floats.

        The result is not clipped, so rounding error can take it slightly outside [0, 1].
        """
        return self._cdf(z)

    def evaluate_ppf(self, p: Floats) -> Floats:
        """Evaluate `ppf` without validation; `p` must be a flat array of floats in (0, 1)."""
        return self._ppf(p)

    def draw_values(self, size: int, rng: np.random.Generator) -> Floats:
        """Draw `size` values from `rng` as `sample` does, but without validation."""
        return self._draw(size, rng)

    @abstractmethod
    def _pdf(self, z: Floats) -> Floats:
        """Compute the density at `z`."""

    @abstractmethod
    def _cdf(self, z: Floats) -> Floats:
        """Compute the cumulative distribution function at `z`."""

    def _logpdf(self, z: Floats) -> Floats:
        """Compute the log density at `z`, by default as the logarithm of `_pdf`."""
        with np.errstate(divide="ignore"):
            return np.log(self._pdf(z))

    def _ppf(self, p: Floats) -> Floats:
        """Compute the quantiles at `p`, by default with a safeguarded Newton's method.

        `_cdf_table` gives the initial brackets. Bisection replaces a step that leaves its bracket.
        """
        points, cdf_values = self._cdf_table
        p = np.clip(p, np.nextafter(cdf_values[0], 1), cdf_values[-1])
        indices = np.searchsorted(cdf_values, p)
        low, high = points[indices - 1], points[indices]
        cdf_low = cdf_values[indices - 1]
        z = low + (high - low) * ((p - cdf_low) / (cdf_values[indices] - cdf_low))
        quantiles, active_indices = z.copy(), np.arange(len(p))
        tolerance = np.maximum(1e-11 * np.minimum(p, 1 - p), 4e-16 * p)
        for iteration in range(_MAX_ITERATIONS):
            residual = self._cdf(z) - p[active_indices]
            low, high = np.where(residual < 0, z, low), np.where(residual < 0, high, z)
            is_active = np.abs(residual) > tolerance[active_indices]
            is_active &= high - low > 1e-15 * np.abs(z)
            if not is_active.any():
                break
            active_indices = active_indices[is_active]
            z, residual, low, high = (array[is_active] for array in (z, residual, low, high))
            with np.errstate(divide="ignore", over="ignore"):
                z = z - residual / self._pdf(z)
            is_accepted = (low < z) & (z < high) & (iteration < _MAX_NEWTON_ITERATIONS)
            quantiles[active_indices] = z = np.where(is_accepted, z, 0.5 * (low + high))
        return quantiles

    def _draw(self, size: int, rng: np.random.Generator) -> Floats:
        """Draw `size` values from `rng`, by default with inverse transform sampling."""
        return _apply_in_blocks(self._ppf, rng.uniform(np.finfo(np.float64).tiny, 1.0, size))

    @cached_property
    def _cdf_table(self) -> tuple[Floats, Floats]:
        """Points that span many orders of magnitude, and the cdf at them, to bracket quantiles."""
        points = np.clip(np.sinh(np.linspace(-1, 1, 2001) ** 3 * 40), *self.support)
        return points, np.maximum.accumulate(self._cdf(points))


def _apply_elementwise(
    hook: Callable[[Floats], Floats], t: ArrayLike, lower_limit: float, upper_limit: float
) -> Any:
    """Apply `hook` to the finite entries of `t`, keeping its shape.

    -inf gives `lower_limit`, +inf gives `upper_limit`, and NaN gives NaN.
    """
    points = to_float_array(t, "t")
    flat = points.ravel()
    is_finite = np.isfinite(flat)
    # The second branch copies a read-only array, for which numba would compile each function again.
    if flat.flags.writeable and is_finite.all():
        values = _apply_in_blocks(hook, flat)
    else:
        values = np.where(np.isnan(flat), math.nan, np.where(flat < 0, lower_limit, upper_limit))
        values[is_finite] = _apply_in_blocks(hook, flat[is_finite])
    return values.reshape(points.shape)[()]


def _apply_in_blocks(hook: Callable[[Floats], Floats], points: Floats) -> Floats:
    """Apply `hook` to `points`, at most `_BLOCK_SIZE` at a time."""
    if len(points) <= _BLOCK_SIZE:
        return hook(points)
    values = np.empty(len(points))
    for start in range(0, len(points), _BLOCK_SIZE):
        values[start : start + _BLOCK_SIZE] = hook(points[start : start + _BLOCK_SIZE])
    return values
