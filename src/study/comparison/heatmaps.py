"""The figure for each density: the MAE and MAPE of every method at every sample size.

The heatmaps have their own module and rule, so that an edit to `figures` does not redraw them.
"""

import math

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullLocator

from study.engine.ranking import HEAVY_TAILED_METRICS
from study.report import style, theme
from study.report.heatmap import AnnotatedHeatmap


def plot_heatmap(cells: pd.DataFrame) -> Figure:
    """Plot `cells`, one density's rows in a result of `rank_methods`, with a panel per metric."""
    figure = theme.create_figure(height=0.62 + 0.265 * cells["method"].nunique())
    mae_ax, mape_ax = figure.subplots(1, 2)
    _plot_panel(mae_ax, cells[cells["metric"] == "MAE"], "MAE: mean, ± standard error")
    _plot_panel(mape_ax, cells[cells["metric"] == "MAPE"], "MAPE: median, (mean)")
    mape_ax.tick_params(labelleft=False)
    return figure


def _plot_panel(ax: Axes, cells: pd.DataFrame, title: str) -> None:
    """Plot one metric's `cells`. Outlines mark the best method and its ties; † marks failures."""
    methods, sizes = list(cells["method"].unique()), sorted(cells["n"].unique())
    scores = cells.pivot(index="method", columns="n", values="score").loc[methods, sizes]
    norm = LogNorm(cells["score"].min(), 1.001 * cells["score"].max())
    colour_scale = ScalarMappable(norm, "YlGnBu")
    row_labels = [style.get_method_label(method) for method in methods]
    heatmap = AnnotatedHeatmap(ax, scores.to_numpy(), colour_scale, row_labels, sizes)
    for cell in cells.itertuples():
        row, column = methods.index(cell.method), sizes.index(cell.n)
        score_text = _format_number(cell.score, 3) + ("†" if cell.failures > 0 else "")
        if cell.metric in HEAVY_TAILED_METRICS:
            secondary_text = f"({_format_number(cell.mean, 3)})"
        else:
            secondary_text = f"±{_format_number(cell.se, 1)}"
        weight = "bold" if cell.best else "normal"
        heatmap.annotate_cell(row, column, score_text, 0.34, fontweight=weight, fontsize=7.2)
        heatmap.annotate_cell(row, column, secondary_text, 0.75, fontsize=6.2)
        if cell.best:
            heatmap.outline_cell(row, column, linewidth=1.1, linestyle="-")
        elif cell.tied:
            heatmap.outline_cell(row, column, linewidth=0.8, linestyle=(0, (2, 1.5)))
    ax.set_title(title, pad=3)
    ax.set_xlabel("sample size", labelpad=2)

    colour_bar = ax.figure.colorbar(
        colour_scale, ax=ax, location="bottom", aspect=50, pad=0.01, fraction=0.03
    )
    colour_axis = colour_bar.ax.xaxis
    colour_axis.set(major_locator=LogLocator(subs=(1, 2, 3, 5)), minor_locator=NullLocator())
    colour_axis.set_major_formatter(FormatStrFormatter("%g"))
    colour_bar.ax.tick_params(labelsize=6.5, length=2, pad=1)
    colour_bar.outline.set_visible(False)


def _format_number(value: float, significant_digits: int) -> str:
    """Format `value` to fit in a cell: with at most four decimals, and without a leading zero."""
    if not 1e-4 <= value < 1e5:
        return f"{value:.0e}".replace("e+0", "e").replace("e-0", "e-")
    decimal_count = min(max(significant_digits - 1 - math.floor(math.log10(value)), 0), 4)
    return f"{value:.{decimal_count}f}".removeprefix("0")
