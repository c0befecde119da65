"""The comparison's figures over the whole design.

To add a figure:

1. Write a ``plot_...`` function here that returns a figure made by `theme.create_figure`.
2. Save it with one line in workflow/scripts/plot_comparison.py.
3. Name its file in the outputs of the rule ``plot_comparison`` in workflow/rules/comparison.smk,
   and write its caption in workflow/report/comparison/.

``make paper`` then draws it from the published summaries, without simulating.
"""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, LogNorm, Normalize
from matplotlib.figure import Figure

from study.densities import get_true_density
from study.report import style, theme
from study.report.heatmap import AnnotatedHeatmap
from study.report.percent_change import format_percent_change


def plot_densities(density_names: Sequence[str]) -> Figure:
    """Plot each true density in a panel of its own."""
    column_count = 5
    row_count = math.ceil(len(density_names) / column_count)
    figure = theme.create_figure(height=0.95 * row_count)
    for index, name in enumerate(density_names):
        density = get_true_density(name)
        lower, upper = density.ppf([0.002, 0.998])
        x = np.linspace(min(lower, -3.3), max(upper, 3.3), 2001)
        ax = figure.add_subplot(row_count, column_count, index + 1)
        ax.plot(x, density.pdf(x), color=style.FOREGROUND_COLOUR, linewidth=0.7)
        ax.set_title(style.format_density_title(name), fontsize=7)
        ax.set(xlim=(x[0], x[-1]), ylim=(0, None))
        ax.locator_params(nbins=4, steps=[1, 2, 10])
    return figure


def plot_winners(ranked: pd.DataFrame) -> Figure:
    """Plot the best method in each cell of `ranked`, a result of `rank_methods`; * marks a tie."""
    densities, sizes = list(ranked["density"].unique()), sorted(ranked["n"].unique())
    row_labels = [style.format_density_title(density) for density in densities]
    figure = theme.create_figure(height=0.6 + 0.19 * len(densities))
    titles = {"MAE": "Lowest mean MAE", "MAPE": "Lowest median MAPE"}
    for ax, (metric, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        cells = ranked[ranked["metric"] == metric]
        winners = cells[cells["best"]].pivot(index="density", columns="n", values="method")
        winners = winners.loc[densities].to_numpy()
        has_tie = cells.groupby(["density", "n"])["tied"].any()
        methods, method_indices = np.unique(winners, return_inverse=True)
        palette = ListedColormap([style.get_method_colour(method) for method in methods])
        colour_scale = ScalarMappable(Normalize(-0.5, len(methods) - 0.5), palette)
        heatmap = AnnotatedHeatmap(ax, method_indices, colour_scale, row_labels, sizes)
        for (row, column), method in np.ndenumerate(winners):
            tie_marker = "*" if has_tie[densities[row], sizes[column]] else ""
            text = style.get_method_label(str(method)) + tie_marker
            heatmap.annotate_cell(row, column, text, fontsize=5.6)
        ax.set(title=title, xlabel="sample size")
        ax.tick_params(labelleft=metric == "MAE")
    return figure


def plot_clustering_gain(gain: pd.DataFrame) -> Figure:
    """Plot the change in mean MAE in `gain`, a result of `compute_clustering_gain`, by method."""
    gain = gain[gain["metric"] == "MAE"]
    densities, sizes = list(gain["density"].unique()), sorted(gain["n"].unique())
    row_labels = [style.format_density_title(density) for density in densities]
    row_count = math.ceil(gain["method"].nunique() / 2)
    figure = theme.create_figure(height=0.4 + row_count * (0.4 + 0.15 * len(densities)))
    if not row_count:
        figure.text(0.5, 0.5, "No method was run both with and without clustering.", ha="center")
        return figure

    colour_scale = ScalarMappable(LogNorm(1 / 4, 4), "RdBu_r")
    for index, (method, cells) in enumerate(gain.groupby("method", sort=False)):
        ax = figure.add_subplot(row_count, 2, index + 1)
        ratios = cells.pivot(index="density", columns="n", values="ratio").loc[densities]
        heatmap = AnnotatedHeatmap(ax, ratios.to_numpy(), colour_scale, row_labels, sizes)
        for cell in cells.itertuples():
            text = format_percent_change(cell.ratio, is_significant=bool(cell.effect))
            heatmap.annotate_cell(densities.index(cell.density), sizes.index(cell.n), text)
        title = f"{style.get_method_label('c' + method)} against {style.get_method_label(method)}"
        ax.set_title(title, parse_math=False)
        ax.set_xlabel("sample size" if index // 2 == row_count - 1 else "")
        ax.tick_params(labelleft=index % 2 == 0)

    colour_bar = figure.colorbar(
        colour_scale, ax=figure.axes, aspect=45, pad=0.015, shrink=0.7, extend="both"
    )
    colour_bar.set_ticks([1 / 4, 1 / 2, 1, 2, 4], labels=["−75%", "−50%", "0", "+100%", "+300%"])
    colour_bar.set_label("change in mean MAE with clustering")
    colour_bar.minorticks_off()
    colour_bar.outline.set_visible(False)
    return figure
