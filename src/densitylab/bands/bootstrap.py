"""The percentile bootstrap, which refits a method, including its tuning, to resamples."""

import logging
import math
import pickle
from collections.abc import Callable, Iterator

import numpy as np

from densitylab.bands import Limits
from densitylab.bands.resampling import FIT_ERRORS, select_resampler
from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats

DEFAULT_RESAMPLES = 999
MAX_RESAMPLES = 100_000
MAX_EVALUATIONS = 10**9  # This limits the product of the resample count and the point count.
_MAX_BLOCK_VALUES = 2**23  # The pdf values that are in memory at one time take at most 64 MB.
_MAX_CACHE_BYTES = 2**28  # Replicates that need more memory are recomputed on each use.

# The arguments are the name of the stage, the completed step count and the total step count.
type ProgressCallback = Callable[[str, int, int], object]

_logger = logging.getLogger("densitylab")


def resolve_resample_count(resamples: int | None, level: float, point_count: int) -> int:
    """Return `resamples`, or the default for `level` if it is None.

    Raise `InputError` if the count is too small for `level` or too large for `point_count`.
    """
    min_count = _compute_min_resample_count(level)
    resample_count = resamples or min(max(DEFAULT_RESAMPLES, min_count), MAX_RESAMPLES)
    if resample_count < min_count:
        raise InputError(
            f"resamples must be at least {min_count:,} for level={level}; got {resample_count:,}"
        )
    if resample_count * point_count > MAX_EVALUATIONS:
        raise InputError(
            f"resamples times the size of t must be at most {MAX_EVALUATIONS:,}; got "
            f"{resample_count:,} resamples and {point_count:,} points. "
            "Use fewer points and interpolate"
        )
    return resample_count


def _compute_min_resample_count(level: float) -> int:
    """Compute the smallest number of replicates whose minimum and maximum attain `level`."""
    return math.ceil(2 / (1 - level) - 1 - 1e-6)


class BootstrapReplicates:
    """The densities that `fit` returns for `resample_count` resamples of `sample`.

    The replicates are determined by `seed`, so they can be recomputed if they are too large to
    cache.
    """

    def __init__(
        self,
        sample: Sample,
        estimate: Density,
        fit: Callable[[Sample], Density],
        resample_count: int,
        seed: int,
    ) -> None:
        self.fit, self.resample_count, self.seed = fit, resample_count, seed
        self.failure_count, self._last_error_message = 0, ""
        self._resampler = select_resampler(sample, estimate, fit)
        self._cached_replicates: list[Density] | None = None

    def compute_percentile_limits(
        self, x: Floats, level: float, progress: ProgressCallback | None
    ) -> Limits:
        """Compute the (1 ± `level`) / 2 quantiles of the replicates' pdfs at each point of `x`."""
        limits, block_size = np.empty((2, len(x))), _MAX_BLOCK_VALUES // self.resample_count
        for start in range(0, len(x), block_size):
            points = x[start : start + block_size]
            pdf_values, replicate_count = np.empty((self.resample_count, len(points))), 0
            for replicate in self._cached_replicates or self._generate_replicates(progress):
                pdf_values[replicate_count] = replicate.evaluate_pdf(points)
                replicate_count += 1
            if replicate_count < (min_count := _compute_min_resample_count(level)):
                raise InputError(
                    f"level={level} requires at least {min_count:,} successful resamples; "
                    f"{self._describe_failures()}"
                )
            limits[:, start : start + block_size] = np.quantile(
                pdf_values[:replicate_count],
                [(1 - level) / 2, (1 + level) / 2],
                axis=0,
                overwrite_input=True,
                method="weibull",  # At level 0.95, this takes the 25th of 999 values from each end.
            )
            if progress and len(x) > block_size:
                progress("evaluating", start + len(points), len(x))
        return limits[0], limits[1]

    def _generate_replicates(self, progress: ProgressCallback | None) -> Iterator[Density]:
        """Yield each successful refit, count the failures, and cache the refits if possible."""
        rng = np.random.default_rng(self.seed)
        replicates: list[Density] = []
        failure_count, is_cacheable = 0, None
        for completed_count in range(1, self.resample_count + 1):
            try:
                replicate = self.fit(self._resampler.draw_resample(rng))
            except FIT_ERRORS as error:
                failure_count, self._last_error_message = failure_count + 1, str(error)
            else:
                if is_cacheable is None:
                    estimated_bytes = len(pickle.dumps(replicate)) * self.resample_count
                    is_cacheable = estimated_bytes <= _MAX_CACHE_BYTES
                if is_cacheable:
                    replicates.append(replicate)
                yield replicate
            if progress:
                progress("refitting", completed_count, self.resample_count)
        has_unreported_failures = failure_count != self.failure_count
        self.failure_count, self._cached_replicates = failure_count, replicates
        if has_unreported_failures:
            _logger.warning("the band excludes failed resamples: %s", self._describe_failures())

    def _describe_failures(self) -> str:
        """Format the failure count and the last error for a message."""
        return (
            f"the fit failed on {self.failure_count:,} of {self.resample_count:,} resamples "
            f"(last error: {self._last_error_message})"
        )
