"""The study's figures: the cluster counts, and the effect of each clustering on the errors."""

import math

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from study.clusters.analysis import compute_effect_signs, pool_clustering_ratios
from study.densities.marron_wand import MIXTURES
from study.report import style, theme
from study.report.heatmap import AnnotatedHeatmap
from study.report.percent_change import format_percent_change

# The label, colour and line style of each clustering.
_LINE_STYLES = {
    "bic": ("EM, BIC", style.FOREGROUND_COLOUR, "-"),
    "psi": ("EM, ψ test", "#CC3311", "-"),
    "shares": ("EM, shares", style.MUTED_COLOUR, "-"),
    "kmeans": ("k-means, own", "#0077BB", "-"),
    "kmeans-told": ("k-means, told", "#0077BB", "--"),
    "hierarchical": ("Ward, own", "#DDAA33", "-"),
    "hierarchical-told": ("Ward, told", "#DDAA33", "--"),
}


def plot_cluster_counts(counts: pd.DataFrame) -> Figure:
    """Plot the mean cluster count against the sample size, with a panel for each density."""
    column_count = 5
    row_count = math.ceil(counts["density"].nunique() / column_count)
    figure = theme.create_figure(height=0.5 + 0.85 * row_count)
    for index, (density, cells) in enumerate(counts.groupby("density", sort=False)):
        ax = figure.add_subplot(row_count, column_count, index + 1)
        for clustering in ("hierarchical", "kmeans", "bic", "psi"):
            rows = cells[cells["method"] == clustering]
            _plot_curve(ax, clustering, rows["n"], rows["mean"], rows["se"])
        if density in MIXTURES:
            true_count = len(MIXTURES[density])
            ax.axhline(
                true_count,
                color=style.MUTED_COLOUR,
                linewidth=0.7,
                linestyle=":",
                label="true number",
            )
        _set_size_axis(ax, sorted(cells["n"].unique()), tick_step=3)
        ax.set_title(style.format_density_title(density), fontsize=6.5, pad=2)
        ax.set(ylim=(0.5, 9.5), yticks=[1, 3, 5, 7, 9])
        row, column = divmod(index, column_count)
        ax.tick_params(labelleft=column == 0, labelbottom=row == row_count - 1)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    figure.supxlabel("sample size", fontsize=8)
    figure.supylabel("mean number of clusters", fontsize=8)
    return figure


def plot_error_changes(ratios: pd.DataFrame) -> Figure:
    """Plot each clustering's change in mean MAE from the baseline, by density and by size."""
    figure = theme.create_figure(height=max(0.55 + 0.145 * ratios["density"].nunique(), 2.2))
    density_ax, size_ax = figure.subplots(
        1, 2, width_ratios=[1.25, 1], gridspec_kw={"wspace": 0.06}
    )
    _plot_changes_by_density(density_ax, pool_clustering_ratios(ratios, ["density"]))
    for clustering, rows in pool_clustering_ratios(ratios, ["n"]).groupby("clustering", sort=False):
        _plot_curve(size_ax, clustering, rows["n"], 100 * (rows["ratio"] - 1), 100 * rows["se"])
    size_ax.axhline(0, color=style.FOREGROUND_COLOUR, linewidth=0.6)
    _set_size_axis(size_ax, sorted(ratios["n"].unique()), tick_step=1)
    size_ax.set(xlabel="sample size", ylabel="change in mean MAE (%)")
    size_ax.legend(loc="best")
    return figure


def _plot_changes_by_density(ax: Axes, pooled: pd.DataFrame) -> None:
    """Plot a heatmap of `pooled` ratios, with a row per density and a column per clustering."""
    densities, clusterings = list(pooled["density"].unique()), list(pooled["clustering"].unique())
    ratios = pooled.pivot(index="density", columns="clustering", values="ratio")
    heatmap = AnnotatedHeatmap(
        ax,
        ratios.loc[densities, clusterings].to_numpy(),
        ScalarMappable(LogNorm(1 / 2, 2), "RdBu_r"),
        [style.format_density_title(density) for density in densities],
        [_LINE_STYLES[clustering][0].replace(", ", "\n") for clustering in clusterings],
    )
    ax.tick_params(axis="x", labelsize=6)
    for cell, sign in zip(pooled.itertuples(), compute_effect_signs(pooled), strict=True):
        row, column = densities.index(cell.density), clusterings.index(cell.clustering)
        text = format_percent_change(cell.ratio, is_significant=bool(sign))
        heatmap.annotate_cell(row, column, text)


def _plot_curve(ax: Axes, clustering: str, n: pd.Series, mean: pd.Series, se: pd.Series) -> None:
    """Plot the `mean` of `clustering` against `n`, with a band of one standard error."""
    label, colour, line_style = _LINE_STYLES[clustering]
    line_width = 1.6 if clustering == "bic" else 0.9
    ax.fill_between(n, mean - se, mean + se, color=colour, alpha=0.15, linewidth=0)
    ax.plot(n, mean, line_style, color=colour, label=label, linewidth=line_width)


def _set_size_axis(ax: Axes, sizes: list[int], tick_step: int) -> None:
    """Make the x axis logarithmic, with ticks at ``sizes[::tick_step]``."""
    ticks = sizes[::tick_step]
    ax.set_xscale("log")
    ax.set_xticks(ticks, map(str, ticks))
    ax.minorticks_off()
