"""The figures of coverage and width against x. Their input, `pointwise`, is bands_along.csv."""

from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from study.bands.design import MIXTURE_BANDS, parse_band_label
from study.bands.styles import KIND_STYLES
from study.bands.trials import CONFIDENCE_LEVEL
from study.report import style, theme

_MIXTURE_LEGEND = {band: KIND_STYLES[parse_band_label(band)[1]].title for band in MIXTURE_BANDS}
_HISTOGRAM_LEGEND = {
    "histogram post means": "Post, for the bin's mean",
    "histogram wald means": "Corrected, for the bin's mean",
    "histogram interpolated": "Interpolated, for the density",
}
_MIXTURE_MIN_COVERAGE = 0.4  # This is the lower limit of the coverage axis.

# The density and the sample size of each panel, by row and column.
type _Layout = list[list[tuple[str, int]]]


def plot_first_density_coverage(pointwise: pd.DataFrame) -> Figure:
    """Plot the mixture's bands on the first density, at every sample size."""
    layout = [[(pointwise["density"].iloc[0], n) for n in sorted(pointwise["n"].unique())]]
    return _plot_panels(pointwise, layout, _MIXTURE_LEGEND, _MIXTURE_MIN_COVERAGE)


def plot_mixture_coverage(pointwise: pd.DataFrame) -> Figure:
    """Plot the mixture's bands on the densities after the first, or on the first if it is alone."""
    densities = list(pointwise["density"].unique())
    layout = _make_extreme_size_layout(pointwise, densities[1:] or densities)
    return _plot_panels(pointwise, layout, _MIXTURE_LEGEND, _MIXTURE_MIN_COVERAGE)


def plot_histogram_coverage(pointwise: pd.DataFrame) -> Figure:
    """Plot the histogram's bands on every density."""
    layout = _make_extreme_size_layout(pointwise, list(pointwise["density"].unique()))
    return _plot_panels(pointwise, layout, _HISTOGRAM_LEGEND, min_coverage=0)


def _make_extreme_size_layout(pointwise: pd.DataFrame, densities: Sequence[str]) -> _Layout:
    """Make a row of `densities` for the smallest sample size, and one for the largest."""
    sizes = sorted({pointwise["n"].min(), pointwise["n"].max()})
    return [[(density, n) for density in densities] for n in sizes]


def _plot_panels(
    pointwise: pd.DataFrame, layout: _Layout, legend_labels: Mapping[str, str], min_coverage: float
) -> Figure:
    """Plot coverage above width in each panel of `layout`, for the bands in `legend_labels`."""
    figure = theme.create_figure(height=0.4 + 2.3 * len(layout))
    subfigures = figure.subfigures(len(layout), squeeze=False)[:, 0]
    for subfigure, panels in zip(subfigures, layout, strict=True):
        axes = subfigure.subplots(2, len(panels), sharex="col", sharey="row", squeeze=False)
        for (coverage_ax, width_ax), (density, n) in zip(axes.T, panels, strict=True):
            cell = pointwise[(pointwise["density"] == density) & (pointwise["n"] == n)]
            _plot_cell(coverage_ax, width_ax, cell, legend_labels)
            coverage_ax.set_title(f"{style.format_density_title(density)}\n$n$ = {n}", fontsize=7)
        coverage_ax, width_ax = axes[:, 0]
        coverage_ax.set(ylabel="coverage", ylim=(min_coverage, 1.02))
        width_ax.set(
            ylabel="width / peak", yscale="log", ylim=(0.002, 30), yticks=[0.01, 0.1, 1, 10]
        )
        width_ax.minorticks_off()
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(legend_labels))
    return figure


def _plot_cell(
    coverage_ax: Axes, width_ax: Axes, cell: pd.DataFrame, legend_labels: Mapping[str, str]
) -> None:
    """Plot the bands of one density and sample size. Widths are relative to the maximum pdf."""
    max_pdf = cell["truth"].max()
    x_unit, x_label = (1000, "1,000 km/s") if cell["density"].iloc[0] == "galaxies" else (1, "$x$")
    for band, label in legend_labels.items():
        _, kind = parse_band_label(band)
        curve, colour = cell[cell["method"] == band], KIND_STYLES[kind].colour
        x, coverage, se = curve["x"] / x_unit, curve["coverage"], curve["se"]
        coverage_ax.fill_between(x, coverage - se, coverage + se, color=colour, alpha=0.2, lw=0)
        coverage_ax.plot(x, coverage, color=colour, linewidth=0.8, label=label)
        width_ax.plot(x, curve["width"] / max_pdf, color=colour, linewidth=0.8)
    coverage_ax.axhline(CONFIDENCE_LEVEL, color=style.FOREGROUND_COLOUR, lw=0.5, linestyle=":")
    relative_pdf = curve["truth"] / max_pdf  # Every band has the same grid and true density.
    width_ax.fill_between(x, 1e-9, relative_pdf, color=style.MUTED_COLOUR, alpha=0.2, linewidth=0)
    width_ax.set_xlabel(x_label, labelpad=2)
