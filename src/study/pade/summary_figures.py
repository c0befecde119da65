"""The figures that summarise many replications: reference values, and sensitivity to options."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter

from study.pade.labels import ONE_POINT, PADE_METHODS
from study.pade.metrics import COMPARABLE_SCORES
from study.pade.summaries import average_over_sizes
from study.report import style, theme

_OPTION_LABELS = {
    "order": "$D$ in $[D{-}1/D]$,\nboth sides",
    "mirrored_order": "$D$ in $[D{-}3/D]$,\nmirrored side",
    "shift": "shift, with no\norigin at 0",
    "mirrored_shift": "mirrored shift",
    "steepness": "steepness $k$",
}
_FILLED_MARKER: dict[str, Any] = {
    "marker": "D",
    "markersize": 2.6,
    "color": style.FOREGROUND_COLOUR,
    "linestyle": "",
    "markeredgewidth": 0.6,
}
_OPEN_MARKER: dict[str, Any] = _FILLED_MARKER | {"markerfacecolor": "white"}


def plot_reference_values(quantiles: pd.DataFrame) -> Figure:
    """Plot the reference values on our sampling distributions, by metric and density.

    `quantiles` is the table pade_placed.csv. Thick bars span the central 50% of the replications,
    and thin bars the central 95%.
    """
    densities, methods = (list(quantiles[column].unique()) for column in ("density", "method"))
    metrics, sizes = list(COMPARABLE_SCORES), sorted(quantiles["n"].unique(), reverse=True)
    figure = theme.create_figure(height=0.6 + 1.05 * len(metrics))
    axes = figure.subplots(len(metrics), len(densities), sharex=True, squeeze=False)
    for (metric, density), rows in quantiles.groupby(["metric", "density"]):
        ax = axes[metrics.index(metric), densities.index(density)]
        method_offsets = (rows["method"].map(methods.index) + 1) / (len(methods) + 1)
        x = rows["n"].map(sizes.index) + method_offsets
        colours = [style.get_method_colour(method) for method in rows["method"]]
        ax.vlines(x, rows["q025"], rows["q975"], colours, linewidth=0.7)
        ax.vlines(x, rows["q25"], rows["q75"], colours, linewidth=3)
        is_inside = rows["printed"].between(rows["q025"], rows["q975"])
        ax.plot(x[is_inside], rows["printed"][is_inside], **_FILLED_MARKER)
        ax.plot(x[~is_inside], rows["printed"][~is_inside], **_OPEN_MARKER)
        ax.set_xticks(np.arange(len(sizes)) + 0.5, map(str, sizes))
        ax.locator_params("y", nbins=4)
        ax.ticklabel_format(axis="y", useOffset=False)
    for ax, density in zip(axes[0], densities, strict=True):
        ax.set_title(style.format_density_title(density))
    _label_rows(axes, metrics)
    figure.supxlabel("sample size", fontsize=8)
    handles = [
        *(_make_method_handle(method, linewidth=3) for method in methods),
        Line2D([], [], **_FILLED_MARKER, label="printed"),
        Line2D([], [], **_OPEN_MARKER, label="printed, outside 95%"),
    ]
    _add_legend(figure, handles)
    return figure


def plot_sensitivity(summary: pd.DataFrame) -> Figure:
    """Plot the L1 error, averaged over the sample sizes, against the value of each option.

    `summary` is the table pade_sensitivity.csv, whose first method is the baseline.
    """
    errors = average_over_sizes(summary, "L1")
    densities, baseline = list(errors["density"].unique()), errors["method"].iloc[0]
    figure = theme.create_figure(height=0.8 + 1.15 * len(densities))
    axes = figure.subplots(
        len(densities), len(_OPTION_LABELS), sharex="col", sharey="row", squeeze=False
    )
    for row_axes, density in zip(axes, densities, strict=True):
        rows = errors[errors["density"] == density]
        default_errors = rows[rows["option"].isna()].set_index("method")["mean"]
        for ax, option in zip(row_axes, _OPTION_LABELS, strict=True):
            ax.axhline(default_errors[baseline], color=style.get_method_colour(baseline), lw=0.7)
            for method, variants in rows[rows["option"] == option].groupby("method"):
                _plot_variants(ax, method, variants.sort_values("value"), default_errors[method])
            _configure_scales(ax, option)
    for ax, label in zip(axes[-1], _OPTION_LABELS.values(), strict=True):
        ax.set_xlabel(label)
    _label_rows(axes, map(style.format_density_title, densities))
    figure.supylabel("mean L1", fontsize=8)
    handles = [
        *map(_make_method_handle, (*PADE_METHODS, baseline)),
        Line2D([], [], color=style.FOREGROUND_COLOUR, lw=0.6, linestyle=":", label="best reading"),
    ]
    _add_legend(figure, handles)
    return figure


def _plot_variants(ax: Axes, method: str, variants: pd.DataFrame, default_error: float) -> None:
    """Plot the errors of `variants` with two standard errors, and a line at `default_error`."""
    colour = style.get_method_colour(method)
    ax.axhline(default_error, color=colour, linewidth=0.6, linestyle=":")
    x, means = variants["value"], variants["mean"]
    lower, upper = means - 2 * variants["se"], means + 2 * variants["se"]
    ax.fill_between(x, lower, upper, color=colour, alpha=0.25, linewidth=0)
    face_colour = "white" if method == ONE_POINT else colour
    ax.plot(x, means, color=colour, marker="o", ms=2.6, mfc=face_colour, mew=0.6, lw=0.9)


def _configure_scales(ax: Axes, option: str) -> None:
    """Use a logarithmic y axis, and a logarithmic x axis unless `option` is an order."""
    ax.set_yscale("log")
    ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 4)))
    if option.endswith("order"):
        ax.locator_params("x", nbins=6, integer=True, steps=[1, 2, 4])
    else:
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(LogLocator(numticks=9))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(FormatStrFormatter("%g"))
        axis.set_minor_formatter(NullFormatter())


def _label_rows(axes: np.ndarray, labels: Iterable[str]) -> None:
    """Set aligned y `labels` on the first column of `axes`."""
    for ax, label in zip(axes[:, 0], labels, strict=True):
        ax.set_ylabel(label)
    axes[0, 0].figure.align_ylabels(axes[:, 0])


def _make_method_handle(method: str, linewidth: float = 1.1) -> Line2D:
    """Make the legend handle of `method`."""
    colour, label = style.get_method_colour(method), style.get_method_label(method)
    return Line2D([], [], color=colour, lw=linewidth, label=label)


def _add_legend(figure: Figure, handles: list[Line2D]) -> None:
    """Add a one-row legend above `figure`. Its labels are not parsed as mathematics."""
    legend = figure.legend(
        handles=handles,
        loc="outside upper center",
        ncols=len(handles),
        columnspacing=1.2,
        handlelength=1.4,
        handletextpad=0.5,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
