"""The result of `densitylab.fit`: an estimate in data units, with its sample and its options."""

from collections.abc import Mapping
from functools import partial
from textwrap import shorten
from typing import TYPE_CHECKING, Any, override

import numpy as np
from numpy.typing import ArrayLike

from densitylab import plotting
from densitylab.bands.bootstrap import ProgressCallback
from densitylab.bands.estimator import Band, BandEstimator, get_band_kinds
from densitylab.core.density import Density
from densitylab.core.sample import Sample, standardise_values
from densitylab.estimators import estimate_density
from densitylab.shapes.atoms import WithAtoms
from densitylab.utils.errors import InputError
from densitylab.utils.formatting import format_value
from densitylab.utils.typing import Floats
from densitylab.utils.validation import check_integer

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

MAX_GRID_POINTS = 10**7
PICKLE_FORMAT = 1
# The keys of the sample in pickle format 1, which must not change, and the field that each stores.
_SAMPLE_FIELDS_BY_PICKLE_KEY = {
    "x": "x",
    "w": "w",
    "n": "n",
    "mean": "mean",
    "center": "center",
    "scale": "scale",
    "limits": "data_bounds",
    "seed": "seed",
}
_PLOT_POINT_COUNT = 1000
# A plot omits values that lie outside the central 90% interval by this many times its width,
# because they would compress the rest of the curve.
_OUTLIER_FENCE_FACTOR = 10


class Fitted(Density):
    """A density that a method estimated from one sample, in data units.

    `densitylab.fit` validates its arguments and constructs this class. It has all the methods of
    `Density`, and adds confidence bands, tables and plots.

    Parameters
    ----------
    data : Sample
        The validated sample.
    method : str
        The name of the method to run.
    options : mapping
        The method's options.
    dropped_count : int, default 0
        The number of rows that were dropped from the sample for a missing value or weight.

    Attributes
    ----------
    info : dict
        The keys ``method``, ``n``, ``effective_n`` and ``dropped``, as `densitylab.fit` describes
        them, followed by the parameters that the method selected, in data units.
    atoms : mapping of float to float
        The location and the probability of each point mass that the method detected.
    support : tuple of float
        The lower and upper ends of an interval that contains all the mass.
    data : Sample
        The sample. ``data.x`` holds the sorted observations.
    method : str
        The name of the method.
    options : dict
        The options that were passed to the method.
    estimate : Density
        The underlying density, in data units.

    Notes
    -----
    A pickle stores the sample, the method and its options, and loading it repeats the fit. It
    therefore loads in later releases, with their version of the method, and **it contains the
    data**. To store only the curve, use `to_frame`.

    Examples
    --------
    >>> import pickle
    >>> import densitylab as dl
    >>> density = dl.fit([1, 2, 4, 8], "kde", bandwidth=0.5)
    >>> density
    <kde density of 4 values: bandwidth 0.5>
    >>> density.info["method"], density.info["n"]
    ('kde', 4)
    >>> print(pickle.loads(pickle.dumps(density)).pdf(3) == density.pdf(3))
    True
    """

    def __init__(
        self, data: Sample, method: str, options: Mapping[str, Any], dropped_count: int = 0
    ) -> None:
        self.data, self.method, self.options = data, method, dict(options)
        fit = partial(estimate_density, method=method, options=self.options)
        self.estimate = estimate = fit(data)
        self.support, self.atoms = estimate.support, estimate.atoms
        self._band_estimator = BandEstimator(data, method, fit, estimate)
        self.info = {
            "method": method,
            "n": len(data.z),
            "effective_n": data.n,
            "dropped": dropped_count,
            **estimate.info,
        }

    @property
    def method_info(self) -> dict[str, Any]:
        """The method's own entries of `info`, except those that are None or an empty list."""
        return {key: value for key, value in self.estimate.info.items() if value not in ([], None)}

    @property
    def band_kinds(self) -> list[str]:
        """The kinds of `band` that the method supports, with its default first."""
        return get_band_kinds(self.method)

    def band(
        self,
        t: ArrayLike,
        level: float = 0.95,
        kind: str | None = None,
        *,
        resamples: int | None = None,
        seed: int | None = None,
        progress: ProgressCallback | None = None,
    ) -> Band:
        """Compute lower and upper confidence limits for the density.

        Parameters
        ----------
        t : array_like
            The evaluation points, of any shape.
        level : float, default 0.95
            The confidence level, strictly between 0 and 1: the proportion of samples in which the
            limits at a point should contain the true density.
        kind : str, optional
            One of `band_kinds`. The default is the first, which the method recommends.
        resamples : int, optional
            The number of bootstrap resamples, for the kinds ``"bootstrap"`` and ``"percentile"``.
            The default is 999, or more if `level` requires it.
        seed : int, optional
            The seed for resampling. The default is the seed of the fit.
        progress : callable, optional
            Called during resampling as ``progress(stage, done, total)``, where `stage` is
            ``"refitting"`` or ``"evaluating"``.

        Returns
        -------
        Band
            The tuple ``(lower, upper)``, each in the shape of `t` and 0 outside the bounds. It also
            has the attributes `lower`, `upper`, `kind`, `level`, `resamples` and `failures`, the
            number of resamples on which the method failed.

        Raises
        ------
        InputError
            If an argument is invalid, or the method fails on too many resamples.
        densitylab.bands.delta.SingularHessian
            If `kind` is ``"delta"`` or ``"log-delta"`` and the information matrix is singular.

        Notes
        -----
        Every kind except ``"simultaneous"`` is pointwise: `level` applies to each point separately.
        The limits are for `pdf`, so `atoms` get none. The latest bootstrap replicates are cached,
        and later calls with the same `resamples` and `seed` reuse them.

        Examples
        --------
        The band contains the true density at 0, which is 0.399.

        >>> import numpy as np
        >>> import densitylab as dl
        >>> density = dl.fit(np.random.default_rng(0).normal(size=500), "kde")
        >>> band = density.band(0.0, resamples=199)
        >>> print(band.kind, band.lower < 0.399 < band.upper)
        bootstrap True
        """
        return self._band_estimator.compute_band(t, level, kind, resamples, seed, progress)

    def to_frame(self, points: int = 512) -> "pd.DataFrame":
        """Tabulate the density on a grid that covers the data and 99.8% of the mass.

        Parameters
        ----------
        points : int, default 512
            The number of grid points, from 2 to 10,000,000.

        Returns
        -------
        pandas.DataFrame
            The columns ``x``, ``pdf`` and ``cdf``, in ascending order of ``x``.

        Raises
        ------
        InputError
            If `points` is invalid.

        Notes
        -----
        The grid is evenly spaced, unless one step would hold more than
        ``max(0.05, 40 / points)`` of the continuous mass, as with an extreme outlier. Half the
        points are then placed at quantiles, and duplicates are removed, so there may be fewer rows.

        Examples
        --------
        >>> import densitylab as dl
        >>> density = dl.fit([0, 1, 1, 4], "histogram", bounds=(0, 4), bins=2)
        >>> density.to_frame(points=4).round(3)
               x    pdf    cdf
        0  0.000  0.375  0.000
        1  1.333  0.375  0.500
        2  2.667  0.125  0.833
        3  4.000  0.125  1.000
        """
        import pandas as pd

        point_count = check_integer("points", points, 2, MAX_GRID_POINTS)
        x = np.linspace(*self._compute_grid_range(), point_count)
        if np.diff(self._continuous_part.cdf(x)).max() > max(0.05, 40 / point_count):
            x = self._make_quantile_grid(x[0], x[-1], point_count)
        return pd.DataFrame({"x": x, "pdf": self.pdf(x), "cdf": self.cdf(x)})

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        band: float | None = 0.95,
        data: bool = True,
        progress: ProgressCallback | None = None,
        **line_style: Any,
    ) -> "Axes":
        """Plot the density, its confidence band and the observations.

        Extreme outliers are left outside the x range, and a title on the right counts them.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            The axes to plot on. The default is pyplot's current axes.
        band : float, bool or None, default 0.95
            The confidence level of the band, which is of the default kind. True means 0.95, and
            None or False omits the band.
        data : bool, default True
            Whether to mark the observations with a rug, and the `atoms` with vertical lines.
        progress : callable, optional
            The progress callback, as for the method `band`.
        **line_style
            Properties of the curve, which are passed to `matplotlib.axes.Axes.plot`.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were plotted on.

        Raises
        ------
        InputError
            If `band` is not a valid level, or the band cannot be computed.

        Examples
        --------
        >>> from matplotlib.figure import Figure
        >>> import densitylab as dl
        >>> from densitylab import datasets
        >>> density = dl.fit(datasets.old_faithful()["waiting"], "histogram")
        >>> ax = density.plot(Figure().subplots(), band=0.9, color="black")
        >>> ax.get_legend_handles_labels()[1]
        ['histogram', '90% band']
        """
        if ax is None:
            import matplotlib.pyplot as plt

            ax = plt.gca()
        low, high = self._compute_plot_range()
        x = self._make_quantile_grid(low, high, _PLOT_POINT_COUNT)
        curve = plotting.plot_pdf(ax, x, self.pdf(x), {"label": self.method, **line_style})
        if band:
            level = 0.95 if band is True else band
            lower, upper = self.band(x, level, progress=progress)
            plotting.plot_band(ax, x, lower, upper, level, curve.get_color())
        if data:
            plotting.plot_rug(ax, self.data.x, low, high)
            plotting.plot_atoms(ax, self.atoms, low, high)
        return ax

    @override
    def _pdf(self, z: Floats) -> Floats:
        return self.estimate.evaluate_pdf(z)

    @override
    def _logpdf(self, z: Floats) -> Floats:
        return self.estimate.evaluate_logpdf(z)

    @override
    def _cdf(self, z: Floats) -> Floats:
        return self.estimate.evaluate_cdf(z)

    @override
    def _ppf(self, p: Floats) -> Floats:
        return self.estimate.evaluate_ppf(p)

    @override
    def _draw(self, size: int, rng: np.random.Generator) -> Floats:
        return self.estimate.draw_values(size, rng)

    @property
    def _continuous_part(self) -> Density:
        """The estimate without its atoms, with unit mass."""
        estimate = self.estimate
        return estimate.continuous_part if isinstance(estimate, WithAtoms) else estimate

    def _compute_grid_range(self) -> tuple[float, float]:
        """Compute an interval that contains the observations and 99.8% of the mass."""
        low, high = self.ppf([0.001, 0.999])
        return min(low, self.data.x[0]), max(high, self.data.x[-1])

    def _compute_plot_range(self) -> tuple[float, float]:
        """Compute the grid range, narrowed to exclude extreme outliers."""
        x, central_interval = self.data.x, self._continuous_part.ppf([0.05, 0.95])
        fences = central_interval + _OUTLIER_FENCE_FACTOR * np.diff(central_interval) * [-1, 1]
        inliers = np.append(x[slice(*np.searchsorted(x, fences))], central_interval)
        margin = 0.25 * np.ptp(inliers)
        low, high = self._compute_grid_range()
        return max(low, inliers.min() - margin), min(high, inliers.max() + margin)

    def _make_quantile_grid(self, low: float, high: float, max_point_count: int) -> Floats:
        """Make a grid from `low` to `high`: half evenly spaced, and half at equal cdf steps."""
        quantile_count = max_point_count // 2
        probabilities = np.linspace(self.cdf(low), self.cdf(high), quantile_count + 2)[1:-1]
        uniform_grid = np.linspace(low, high, max_point_count - quantile_count)
        return np.union1d(uniform_grid, np.clip(self.ppf(probabilities), low, high))

    def __repr__(self) -> str:
        summary = shorten(format_value(self.method_info), 120, placeholder=" …")
        return f"<{self.method} density of {len(self.data.z):,} values{summary and ': '}{summary}>"

    def __reduce__(self) -> tuple[Any, ...]:
        data = {key: getattr(self.data, name) for key, name in _SAMPLE_FIELDS_BY_PICKLE_KEY.items()}
        return unpickle, (PICKLE_FORMAT, data, self.method, self.options, self.info["dropped"])


def unpickle(
    version: int, data: dict[str, Any], method: str, options: dict[str, Any], dropped_count: int
) -> Fitted:
    """Restore a pickled fit by rebuilding its sample from `data` and running `method` again.

    Stored pickles refer to ``densitylab.fitted.unpickle``, so its name and module must not change.
    """
    if version != PICKLE_FORMAT:
        raise InputError(
            f"the pickle has format version {version}, but this release reads only version "
            f"{PICKLE_FORMAT}; upgrade densitylab"
        )
    fields = {name: data[key] for key, name in _SAMPLE_FIELDS_BY_PICKLE_KEY.items()}
    center, scale = fields["center"], fields["scale"]
    lower, upper = ((bound - center) / scale for bound in fields["data_bounds"])
    # The arrays are copied because a loader such as joblib can return read-only memory maps.
    z = standardise_values(np.array(fields["x"]), center, scale)
    fields["w"] = np.array(fields["w"])
    return Fitted(Sample(z=z, lower=lower, upper=upper, **fields), method, options, dropped_count)
