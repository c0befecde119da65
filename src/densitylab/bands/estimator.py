"""Validation of the arguments of `band`, and computation of the band in data units."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from densitylab.bands import Limits
from densitylab.bands.bias_correction import widen_for_bias
from densitylab.bands.bootstrap import (
    MAX_RESAMPLES,
    BootstrapReplicates,
    ProgressCallback,
    resolve_resample_count,
)
from densitylab.core.density import Density
from densitylab.core.registry import get_module_name
from densitylab.core.sample import Sample, standardise_values
from densitylab.shapes.atoms import WithAtoms
from densitylab.shapes.location_scale import LocationScale
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats
from densitylab.utils.validation import check_integer, check_number, to_float_array

_RESAMPLING_KINDS = ("bootstrap", "percentile")


def get_band_kinds(method: str) -> list[str]:
    """Return the band kinds that `method` supports, with its default first."""
    default_kind = _get_module_attribute(method, "DEFAULT_BAND", "bootstrap")
    declared_kinds = _get_module_attribute(method, "BANDS", {})
    return list(dict.fromkeys([default_kind, *declared_kinds, *_RESAMPLING_KINDS]))


def _get_module_attribute(method: str, name: str, default: Any) -> Any:
    """Return the attribute `name` of the module that defines `method`, or `default`."""
    return getattr(import_module(get_module_name(method)), name, default)


class Band(tuple[Any, Any]):
    """A confidence band: the tuple ``(lower, upper)``, with a record of how it was computed.

    The method ``band`` of a fitted density returns it. Both limits have the shape of the points
    at which the band was requested.

    Attributes
    ----------
    kind : str
        The band kind, such as "bootstrap".
    level : float
        The confidence level.
    resamples : int
        The number of bootstrap resamples, or 0 for a kind that does not resample.
    failures : int
        The number of resamples on which the method failed. The limits use the other resamples.

    Examples
    --------
    >>> import densitylab as dl
    >>> from densitylab import datasets
    >>> density = dl.fit(datasets.galaxies(), "kde")
    >>> band = density.band(20000.0, level=0.9, resamples=99)
    >>> band.kind, band.level, band.resamples, band.failures
    ('bootstrap', 0.9, 99, 0)
    >>> lower, upper = band
    >>> bool(lower < density.pdf(20000.0) < upper)
    True
    """

    kind: str
    level: float
    resamples: int
    failures: int

    @property
    def lower(self) -> Any:
        """The lower confidence limits."""
        return self[0]

    @property
    def upper(self) -> Any:
        """The upper confidence limits."""
        return self[1]


class BandEstimator:
    """The confidence bands of `estimate`, which is `fit(sample)` and is in data units.

    The most recent bootstrap replicates are cached, but are not pickled.
    """

    def __init__(
        self, sample: Sample, method: str, fit: Callable[[Sample], Density], estimate: Density
    ) -> None:
        self.sample, self.method, self.fit, self.estimate = sample, method, fit, estimate
        self._replicates: BootstrapReplicates | None = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_replicates": None}

    def compute_band(
        self,
        t: ArrayLike,
        level: float,
        kind: str | None,
        resamples: int | None,
        seed: int | None,
        progress: ProgressCallback | None,
    ) -> Band:
        """Validate the arguments and compute the band at `t`. `Fitted.band` documents them."""
        sample, kinds, points = self.sample, get_band_kinds(self.method), to_float_array(t, "t")
        kind = kinds[0] if kind is None else kind
        if not isinstance(kind, str) or kind not in kinds:
            raise InputError(
                f"kind must be one of {', '.join(kinds)} for method {self.method!r}; "
                f"got kind={kind!r}"
            )
        if (level := check_number("level", level, 0, 1)) in (0, 1):
            raise InputError(f"level must be strictly between 0 and 1; got {level:g}")
        seed = sample.seed if seed is None else check_integer("seed", seed, 0)
        if resamples is not None:
            resamples = check_integer("resamples", resamples, 1, MAX_RESAMPLES)

        lower_bound, upper_bound = sample.data_bounds
        in_bounds = np.isfinite(points) & (points >= lower_bound) & (points <= upper_bound)
        x = points[in_bounds]
        if kind in _RESAMPLING_KINDS:
            resample_count = resolve_resample_count(resamples, level, points.size)
            replicates = self._get_replicates(resample_count, seed)
            limits = replicates.compute_percentile_limits(x, level, progress)
            failure_count = replicates.failure_count
            if kind == "bootstrap":
                limits = widen_for_bias(limits, self.estimate, sample.x, sample.w, x, level)
        else:
            limits = self._compute_declared_limits(kind, x, level)
            resample_count = failure_count = 0
        band = Band(_expand_to_points(limit, points, in_bounds) for limit in limits)
        band.kind, band.level = kind, level
        band.resamples, band.failures = resample_count, failure_count
        return band

    def _compute_declared_limits(self, kind: str, x: Floats, level: float) -> Limits:
        """Compute the limits at `x`, in data units, for a `kind` in the method's `BANDS`."""
        density, continuous_mass = self.estimate, 1.0
        if isinstance(density, WithAtoms):
            continuous_mass, density = density.continuous_mass, density.continuous_part
        assert isinstance(density, LocationScale)
        sample = self.sample
        compute_limits = _get_module_attribute(self.method, "BANDS", {})[kind]
        z = standardise_values(x, density.center, density.scale)
        lower, upper = compute_limits(sample, density.standardised_density, z, level)
        with np.errstate(over="ignore"):
            return lower * continuous_mass / sample.scale, upper * continuous_mass / sample.scale

    def _get_replicates(self, resample_count: int, seed: int) -> BootstrapReplicates:
        """Return the cached replicates, replacing them if `resample_count` or `seed` differs."""
        replicates = self._replicates
        if not replicates or (replicates.resample_count, replicates.seed) != (resample_count, seed):
            replicates = self._replicates = BootstrapReplicates(
                self.sample, self.estimate, self.fit, resample_count, seed
            )
        return replicates


def _expand_to_points(limit: Floats, points: Floats, in_bounds: NDArray[np.bool_]) -> Any:
    """Expand `limit` to the shape of `points`, with 0 outside the bounds and NaN at NaN."""
    values = np.where(np.isnan(points), np.nan, 0.0)
    values[in_bounds] = limit
    return values[()]
