"""The trial that draws one sample, and records where each band covers the true density."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, ClassVar

import numpy as np

from densitylab import Density, Fitted, Sample
from densitylab.bands.delta import SingularHessian
from densitylab.shapes.normal_mixture import NormalMixture
from densitylab.utils.typing import Floats
from study.bands.uncorrected_wald import compute_uncorrected_wald_limits
from study.densities import get_true_density

CONFIDENCE_LEVEL = 0.95
GRID_POINT_COUNT, QUANTILE_COUNT = 61, 20
OVERALL_METRICS = ("coverage", "width", "everywhere", "resamples", "failed_resamples")
GRID_COVERAGE_METRICS = [f"coverage {index}" for index in range(GRID_POINT_COUNT)]
GRID_WIDTH_METRICS = [f"width {index}" for index in range(GRID_POINT_COUNT)]
# An infinite width is stored as this value. Widths are summarised by medians, which ignore it.
_MAX_WIDTH = 1e30


@cache
def make_grid(density: str) -> Floats:
    """Make the uniform grid on which the pointwise coverage of `density` is reported."""
    lower, upper = get_true_density(density).ppf([0.002, 0.998])
    return np.linspace(lower, upper, GRID_POINT_COUNT)


class CoverageTrial:
    """A trial that measures the coverage and the width of a band.

    Its options are:

    ``kind``, ``resamples``
        The band kind, and the number of bootstrap resamples.
    ``true_component_count``
        Whether the fitted mixture is given the true number of components.
    ``bin_means``
        Whether the target is the true density's mean over each bin, instead of its value.

    Its metrics are:

    ``singular``
        1 if the Hessian is singular. There is then no band, and all other metrics are 0.
    ``coverage``, ``width``
        Over equally spaced quantiles of the true density, the proportion that is covered and the
        median ratio of the band's width to the true density.
    ``everywhere``
        Whether the band covers every point, or with ``bin_means`` every bin.
    ``resamples``, ``failed_resamples``
        The numbers of resamples that were drawn, and that could not be fitted.
    ``coverage <index>``, ``width <index>``
        The coverage and the absolute width at one point of `make_grid`.
    """

    metrics: ClassVar[Sequence[str]] = (
        "singular",
        *OVERALL_METRICS,
        *GRID_COVERAGE_METRICS,
        *GRID_WIDTH_METRICS,
    )

    def __init__(self, density: str, n: int, rng: np.random.Generator) -> None:
        self.true_density = get_true_density(density)
        x = self.true_density.sample(n, rng)
        self.sample = Sample.from_values(x, seed=int(rng.integers(2**32)))
        self.points = np.concatenate([make_grid(density), _compute_quantile_points(density)])
        self._fit_cache: dict[tuple[str, bool], Fitted] = {}

    def score(self, method: str, options: Mapping[str, Any]) -> Sequence[float]:
        """Compute the band of `method` that `options` specify, and the values of `metrics`."""
        fit, t = self._get_fit(method, options.get("true_component_count", False)), self.points
        true_pdf_values = targets = self.true_density.pdf(t)
        if options.get("bin_means"):
            edges = np.array(fit.info["edges"])
            t = np.concatenate([t, (edges[1:] + edges[:-1]) / 2])
            targets = _compute_bin_means(self.true_density, edges, t)
        kind, resample_count = options["kind"], options.get("resamples")
        try:
            band = (
                compute_uncorrected_wald_limits(fit, t, CONFIDENCE_LEVEL)
                if kind == "post"
                else fit.band(t, CONFIDENCE_LEVEL, kind, resamples=resample_count)
            )
        except SingularHessian:
            return [1.0] + [0.0] * (len(self.metrics) - 1)
        lower, upper = band
        is_covered = (lower <= targets) & (targets <= upper)
        widths = np.minimum(upper - lower, _MAX_WIDTH)
        # The points `t` are the grid, the quantiles and, with `bin_means`, the bin centres.
        quantile_slice = slice(GRID_POINT_COUNT, len(self.points))
        is_bin_covered = is_covered[len(self.points) :]
        return [
            0.0,
            is_covered[quantile_slice].mean(),
            np.median(widths[quantile_slice] / true_pdf_values[quantile_slice]),
            (is_bin_covered if len(is_bin_covered) else is_covered).all(),
            getattr(band, "resamples", 0),
            getattr(band, "failures", 0),
            *is_covered[:GRID_POINT_COUNT],
            *widths[:GRID_POINT_COUNT],
        ]

    def _get_fit(self, method: str, use_true_component_count: bool) -> Fitted:
        """Return the fit of `method`. It is cached, so that band kinds share its refits."""
        key = method, use_true_component_count
        if key not in self._fit_cache:
            options = {}
            if use_true_component_count:
                assert isinstance(self.true_density, NormalMixture)
                options["components"] = len(self.true_density.weights)
            self._fit_cache[key] = Fitted(self.sample, method, options)
        return self._fit_cache[key]


@cache
def _compute_quantile_points(density: str) -> Floats:
    """Compute the equally spaced quantiles of `density` over which coverage is averaged."""
    return get_true_density(density).ppf((np.arange(QUANTILE_COUNT) + 0.5) / QUANTILE_COUNT)


def _compute_bin_means(true_density: Density, edges: Floats, t: Floats) -> Floats:
    """Compute the mean of `true_density` over each point's bin, or its pdf outside `edges`."""
    means = np.diff(true_density.cdf(edges)) / np.diff(edges)
    bin_indices = np.clip(edges.searchsorted(t, side="right") - 1, 0, len(means) - 1)
    return np.where((t < edges[0]) | (t > edges[-1]), true_density.pdf(t), means[bin_indices])
