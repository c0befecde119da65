"""The sample that every estimator receives: sorted, weighted, bounded and in standard units."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats

# Values count as equal if their relative difference is at most this.
_EQUALITY_TOLERANCE = 4 * np.finfo(np.float64).eps
# Standardised values are clipped to this magnitude, so that their squares and cubes stay finite.
_CLIP_LIMIT = 1e100


@dataclass(eq=False)
class Sample:
    r"""Sorted, weighted observations, in data units and in standard units.

    An estimator's `fit` receives a `Sample`, and returns a `Density` in its standard units.
    Construct one with `from_values`. Estimators share it, so they must not modify it.

    Parameters
    ----------
    x : ndarray
        The observations in data units, ascending.
    z : ndarray
        The observations in standard units, ``(x - center) / scale``.
    w : ndarray
        The weights, which are positive and sum to 1.
    n : float
        Kish's effective sample size, which tuning rules use. For equal weights it is ``len(z)``.
    mean : float
        The weighted mean of `z`.
    lower, upper : float
        The bounds in standard units. An open side is infinite.
    center : float
        The origin of the standard units: the middle observation, ``x[len(x) // 2]``.
    scale : float
        The weighted standard deviation of `x`.
    data_bounds : tuple of float
        The bounds in data units, exactly as they were given. An open side is infinite.
    seed : int, default 0
        The seed for estimators that draw random numbers.
    _cache : dict, optional
        The results that estimators share through `get_or_compute`. By default it is empty.

    Notes
    -----
    With :math:`\bar x = \sum_i w_i x_i`, the effective size and the scale are

    .. math::

        n = \frac{1}{\sum_i w_i^2}, \qquad
        s = \sqrt{\frac{n}{n - 1} \sum_i w_i (x_i - \bar x)^2}.

    The center is not the mean, because subtracting a mean that an extreme outlier dominates would
    lose the differences between the other values to rounding error.

    Examples
    --------
    >>> import numpy as np
    >>> import densitylab as dl
    >>> sample = dl.Sample.from_values(np.array([30.0, 10.0, 20.0]))
    >>> sample.z.round(6), sample.center, round(sample.scale, 6)
    (array([-1.,  0.,  1.]), 20.0, 10.0)
    >>> round(sample.to_data_location(0.5), 6), round(sample.to_data_scale(0.5), 6)
    (25.0, 5.0)
    """

    x: Floats
    z: Floats
    w: Floats
    n: float
    mean: float
    lower: float
    upper: float
    center: float
    scale: float
    data_bounds: tuple[float, float]
    seed: int = 0
    _cache: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def from_values(
        cls,
        x: Floats,
        weights: Floats | None = None,
        bounds: tuple[float, float] = (-math.inf, math.inf),
        seed: int = 0,
    ) -> Self:
        """Sort and standardise observations.

        Unlike `densitylab.fit`, this does not check the requirements on the parameters.

        Parameters
        ----------
        x : ndarray
            A flat array of finite floats within `bounds`, in any order. It is not modified.
        weights : ndarray, optional
            One positive float for each value. It is not modified. By default the weights are equal.
        bounds : tuple of float, default (-inf, inf)
            The lower and upper bounds in data units.
        seed : int, default 0
            The seed for estimators that draw random numbers.

        Returns
        -------
        Sample
            The standardised sample.

        Raises
        ------
        InputError
            If `x` has fewer than 2 distinct values with non-negligible weight, or its range is not
            between 1e-300 and 1e300.

        Examples
        --------
        >>> import numpy as np
        >>> import densitylab as dl
        >>> sample = dl.Sample.from_values(np.array([4.0, 1.0, 2.0]), np.array([2.0, 1.0, 1.0]))
        >>> sample.x, sample.w, round(sample.n, 2)
        (array([1., 2., 4.]), array([0.25, 0.25, 0.5 ]), 2.67)
        """
        if weights is None:
            x = np.sort(x)
            return cls._from_sorted(x, x, np.ones(len(x)), bounds, seed)
        order = np.argsort(x)
        x = x[order]
        return cls._from_sorted(x, x, weights[order] / weights.max(), bounds, seed)

    @classmethod
    def _from_sorted(
        cls, x: Floats, values: Floats, w: Floats, bounds: tuple[float, float], seed: int
    ) -> Self:
        """Standardise `values`, which are `x` in the units of `bounds`. Normalise `w` in place."""
        if len(x) < 2:
            raise InputError(f"x must have at least 2 values; got {len(x)}")
        first, last = float(values[0]), float(values[-1])
        if last - first <= _EQUALITY_TOLERANCE * max(-first, last):
            raise InputError(f"x must have at least 2 distinct values; all values equal {x[0]}")
        if not 1e-300 < last - first < 1e300:
            raise InputError(
                f"the range of x must be between 1e-300 and 1e300; got {last - first:g}. "
                "Change the units"
            )
        center, scale, mean, n = _compute_moments(values, w)
        if scale == 0.0:
            raise InputError(
                "x must have at least 2 distinct values with non-negligible weight; "
                f"nearly all the weight is on the value {x[w.argmax()]}"
            )
        # Tuning rules compare n with integers, and the result must not depend on rounding error.
        n = float(round(n)) if abs(n - round(n)) < 1e-10 * n else n
        lower, upper = ((bound - center) / scale for bound in bounds)
        z = standardise_values(values, center, scale)
        return cls(x, z, w, n, mean, lower, upper, center, scale, bounds, seed)

    @property
    def bounded(self) -> bool:
        """Whether at least one bound is finite."""
        return self.lower > -math.inf or self.upper < math.inf

    def to_data_location(self, z: Any) -> Any:
        """Convert a location, such as a mean or a bin edge, from standard units to data units.

        Parameters
        ----------
        z : float or ndarray
            The location in standard units.

        Returns
        -------
        float or ndarray
            ``center + scale * z``.
        """
        return self.center + self.scale * z

    def to_data_scale(self, z: Any) -> Any:
        """Convert a distance, such as a bandwidth, from standard units to data units.

        Parameters
        ----------
        z : float or ndarray
            The distance in standard units.

        Returns
        -------
        float or ndarray
            ``scale * z``.
        """
        return self.scale * z

    def select_rows(self, rows: NDArray[np.bool_] | slice) -> tuple[Self, float, float]:
        """Make a subsample of some rows, with standard units of its own.

        Parameters
        ----------
        rows : ndarray of bool, or slice
            The rows of the sorted sample to select.

        Returns
        -------
        subsample : Sample
            The selected rows. Its data units, bounds and seed are those of this sample.
        center, scale : float
            The subsample's center and scale in the standard units of this sample.

        Raises
        ------
        InputError
            If the rows have fewer than 2 distinct values with non-negligible weight.
        """
        return self.make_subsample(self.x[rows], self.z[rows], self.w[rows].copy())

    def make_subsample(self, x: Floats, z: Floats, w: Floats) -> tuple[Self, float, float]:
        """Make a subsample as `select_rows` does, from any ascending values within the bounds.

        Parameters
        ----------
        x : ndarray
            The values in data units.
        z : ndarray
            The same values in the standard units of this sample.
        w : ndarray
            Their positive weights, which are normalised in place.

        Returns
        -------
        subsample : Sample
            The values. Its data units, bounds and seed are those of this sample.
        center, scale : float
            The subsample's center and scale in the standard units of this sample.

        Raises
        ------
        InputError
            If there are fewer than 2 distinct values with non-negligible weight.
        """
        subsample = self._from_sorted(x, z, w, (self.lower, self.upper), self.seed)
        center, scale = subsample.center, subsample.scale
        subsample.center, subsample.scale = self.to_data_location(center), self.to_data_scale(scale)
        subsample.data_bounds = self.data_bounds
        return subsample, center, scale

    def get_or_compute[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Get a result that is cached on this sample, computing it on first use.

        Estimators use this to share intermediate results, such as a fitted mixture.

        Parameters
        ----------
        key : hashable
            The cache key. It must identify both the computation and its options.
        compute : callable
            Called without arguments if `key` is not cached. If it raises, nothing is cached.

        Returns
        -------
        object
            The result of the first `compute` for `key`. It is shared, and must not be modified.

        Examples
        --------
        >>> import numpy as np
        >>> import densitylab as dl
        >>> sample = dl.Sample.from_values(np.array([1.0, 2.0, 4.0]))
        >>> gaps = sample.get_or_compute("gaps", lambda: np.diff(sample.x))
        >>> sample.get_or_compute("gaps", lambda: np.diff(sample.x)) is gaps
        True
        """
        if key not in self._cache:
            self._cache[key] = compute()
        result: T = self._cache[key]
        return result

    def copy_with_own_cache(self) -> Self:
        """Make a shallow copy whose new cache entries are freed with it.

        Returns
        -------
        Sample
            A sample that shares the arrays of this one and the results that are already cached.
        """
        return replace(self, _cache=dict(self._cache))


@jit_compile(exact=True)
def standardise_values(x: Floats, center: float, scale: float) -> Floats:
    """Compute ``(x - center) / scale``, clipped to ±`_CLIP_LIMIT`.

    Observations and query points both use this function and so get the same rounding error. A
    query at an observation therefore lands exactly on a bin edge that was placed there.
    """
    z = np.empty(len(x))
    for i in range(len(x)):
        z[i] = min(max((x[i] - center) / scale, -_CLIP_LIMIT), _CLIP_LIMIT)
    return z


@jit_inline
def _compute_relative_offset(x: float, center: float, data_range: float) -> float:
    """Compute ``(x - center) / data_range``.

    This is a separate function so that the compiler may reorder the caller's sums, but still
    subtracts `center` first.
    """
    return (x - center) * (1.0 / data_range)


@jit_compile
def _compute_moments(x: Floats, w: Floats) -> tuple[float, float, float, float]:
    """Compute the center, the scale, the mean of z and the effective size; normalise `w` in place.

    If the weighted variance is negligible, the scale is 0 and `w` is unchanged.
    """
    center, data_range = x[len(x) // 2], x[-1] - x[0]
    total_weight = total_squared_weight = mean = sum_of_squares = 0.0
    for i in range(len(x)):
        total_weight += w[i]
        total_squared_weight += w[i] * w[i]
        mean += w[i] * _compute_relative_offset(x[i], center, data_range)
    mean /= total_weight
    for i in range(len(x)):
        sum_of_squares += w[i] * (_compute_relative_offset(x[i], center, data_range) - mean) ** 2
    n = total_weight * total_weight / total_squared_weight
    if n < 1.0 + 1e-6 or sum_of_squares < 1e-24 * total_weight:
        return center, 0.0, 0.0, n
    scale = data_range * math.sqrt(sum_of_squares / total_weight * n / (n - 1.0))
    for i in range(len(x)):
        w[i] /= total_weight
    return center, scale, mean * data_range / scale, n
