"""The figures of fits to single samples: Figures 1 to 3 and 5 to 9 of the source paper.

Each function takes `curves`, one example's rows of pade_curves.csv.
"""

import math
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from study.pade.labels import ONE_POINT, PADE_METHODS, TWO_SIDED
from study.report import style, theme

# These sizes are in inches, for figures that the paper places side by side.
_THIRD_WIDTH, _HALF_WIDTH, _TWO_THIRDS_WIDTH = 2.0, 3.05, 4.2
_HEIGHT = 1.6
_BEST_READING_STYLE = {"color": style.FOREGROUND_COLOUR, "linestyle": "--", "linewidth": 0.8}


def plot_one_point_fits(curves: pd.DataFrame) -> Figure:
    """Plot the one-point estimate under the literal and the best reading (Figure 1)."""
    return _plot_readings(curves, ONE_POINT, _THIRD_WIDTH)


def plot_two_sided_fits(curves: pd.DataFrame) -> Figure:
    """Plot the two-sided estimate under the literal and the best reading (Figures 3 and 5)."""
    return _plot_readings(curves, TWO_SIDED, _HALF_WIDTH)


def plot_sides(curves: pd.DataFrame) -> Figure:
    """Plot the mirrored fit, the direct fit, and their splice at the mean (Figure 2)."""
    figure = theme.create_figure(_HEIGHT, _TWO_THIRDS_WIDTH)
    one_point_colour, two_sided_colour = map(style.get_method_colour, PADE_METHODS)
    panels = [
        ("mirrored", "(a) Mirrored fit", one_point_colour),
        ("literal pade1", "(b) Direct fit", one_point_colour),
        ("spliced", "(c) Spliced", two_sided_colour),
    ]
    for ax, (column, title, colour) in zip(figure.subplots(1, 3, sharey=True), panels, strict=True):
        _plot_panel(ax, curves, {column: {"color": colour}})
        ax.set_title(title)
    _configure_y_axis(figure, curves[[column for column, *_ in panels]])
    return figure


def plot_all_methods(curves: pd.DataFrame) -> Figure:
    """Plot every method's estimate, with a panel for each sample size (Figures 6 to 9)."""
    estimates = curves.drop(columns=["example", "n", "x", "truth"]).dropna(axis=1)
    line_styles = {
        method: {
            "color": style.get_method_colour(method),
            "label": style.get_method_label(method),
            "linewidth": 0.6,
        }
        for method in estimates
    }
    line_styles[ONE_POINT] |= {"linewidth": 1.2, "linestyle": (0, (3, 1))}
    line_styles[TWO_SIDED] |= {"linewidth": 1.2}
    figure = theme.create_figure(height=1.7)
    curves_by_size = curves.groupby("n", sort=False)
    axes = figure.subplots(1, len(curves_by_size), sharey=True, squeeze=False)[0]
    for ax, (n, panel_curves) in zip(axes, curves_by_size, strict=True):
        _plot_panel(ax, panel_curves, line_styles)
        ax.set_title(f"$n$ = {n}")
    legend = figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center")
    for text in legend.get_texts():
        text.set_parse_math(False)
    _configure_y_axis(figure, estimates, max_y=1.7 * curves["truth"].max())
    return figure


def _plot_readings(curves: pd.DataFrame, method: str, width: float) -> Figure:
    """Plot the estimate of `method` under two readings, in a figure of `width` inches."""
    figure = theme.create_figure(_HEIGHT, width)
    line_styles = {
        f"literal {method}": {"color": style.get_method_colour(method), "label": "literal"},
        method: {**_BEST_READING_STYLE, "label": "best"},
    }
    _plot_panel(figure.add_subplot(), curves, line_styles)
    figure.legend(loc="outside upper right", ncols=3, columnspacing=0.8, handlelength=1.4)
    _configure_y_axis(figure, curves[list(line_styles)], max_y=2 * curves["truth"].max())
    return figure


def _plot_panel(ax: Axes, curves: pd.DataFrame, line_styles: dict[str, Any]) -> None:
    """Shade the true density, and plot each column of `curves` that is a key of `line_styles`."""
    x = curves["x"]
    ax.fill_between(x, curves["truth"], color=style.MUTED_COLOUR, alpha=0.3, lw=0, label="truth")
    for column, line_style in line_styles.items():
        ax.plot(x, curves[column], **line_style)
    ax.set(xlabel="$x$", xlim=(x.min(), x.max()))
    ax.locator_params(nbins=5, steps=[1, 2, 2.5, 5, 10])


def _configure_y_axis(figure: Figure, estimates: pd.DataFrame, max_y: float = math.inf) -> None:
    """Label the shared y axis, and scale it to the true density and `estimates`.

    The upper limit is at most `max_y`, so that one spike cannot compress the other curves.
    """
    ax = figure.axes[0]
    max_true_pdf = ax.collections[0].get_datalim(ax.transData).ymax
    max_pdf = max(max_true_pdf, estimates.max(axis=None))
    ax.set(ylabel="density", ylim=(0, min(1.05 * max_pdf, max_y)))
