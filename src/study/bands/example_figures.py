"""The figures of the two posts' worked examples."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from study.bands.styles import KIND_STYLES
from study.report import style, theme

_BLUE, _RED = KIND_STYLES["wald"].colour, KIND_STYLES["post"].colour

# The rows of band_examples.csv, by the name of their curve.
type Curves = Mapping[str, pd.DataFrame]


def plot_introduction(curves: Curves) -> Figure:
    """Plot the histogram post's introductory examples: heights, arrival times and coin tosses."""
    figure = theme.create_figure(height=1.6)
    height_ax, arrival_ax, coin_ax = figure.subplots(1, 3)
    for name, colour in (("general", _BLUE), ("malnourished", _RED)):
        _plot_bars(height_ax, curves[f"{name} histogram"], colour)
        _plot_line(height_ax, curves[name], colour, label=name.capitalize())
    height_ax.set(xlabel="height (cm)", ylabel="density", ylim=(0, 1.3 * height_ax.get_ylim()[1]))
    height_ax.legend(loc="upper left", handlelength=1, borderaxespad=0)

    _plot_bars(arrival_ax, curves["arrivals histogram"], _BLUE)
    _plot_line(arrival_ax, curves["arrivals"], _BLUE)
    arrival_ax.set(xlabel="minutes to the next customer", ylabel="density", ylim=(0, None))

    _plot_bars(coin_ax, curves["heads histogram"], _BLUE)
    _plot_line(coin_ax, curves["heads"], _BLUE, marker="o", ms=2.5, linestyle="", clip_on=False)
    coin_ax.set(xlabel="heads in ten tosses", ylabel="probability", ylim=(0, None))
    coin_ax.set_xticks(range(0, 11, 2))
    return figure


def plot_faithful(curves: Curves) -> Figure:
    """Plot the histograms of Old Faithful's waiting times, their risk, and their bands."""
    figure = theme.create_figure(height=3.4)
    histogram_axes, (risk_ax, wald_ax, default_ax) = figure.subplots(2, 3)
    for ax, letter, bin_count in zip(histogram_axes, "abc", (10, 50, 80), strict=True):
        _plot_bars(ax, curves[f"{bin_count} bins"], style.get_method_colour("histogram"), 0.8)
        ax.set_title(f"({letter}) {bin_count} bins")

    _plot_risks(risk_ax, curves["risk"], curves["risk on whole minutes"])

    _plot_band(wald_ax, curves["50 bins"], _BLUE, label="Corrected")
    for limit, label in (("lower", "As in the post"), ("upper", None)):
        _plot_line(wald_ax, curves["post"].eval(f"y = {limit}"), _RED, linewidth=0.4, label=label)
    _plot_line(wald_ax, curves["50 bins"], linewidth=0.5)
    wald_ax.set_title("(e) 50 bins, pointwise band")

    title, colour = KIND_STYLES["interpolated"]
    _plot_band(default_ax, curves["simultaneous"], style.MUTED_COLOUR, label="Simultaneous")
    _plot_band(default_ax, curves["interpolated"], colour, label=title, alpha=0.5)
    _plot_line(default_ax, curves["interpolated"])
    default_ax.set_title("(f) The chosen bins")

    for ax in (*histogram_axes, wald_ax, default_ax):
        max_y = 0.125 if ax is wald_ax else 0.09
        ax.set(xlabel="waiting time (minutes)", ylabel="density", ylim=(0, max_y))
    for ax in (wald_ax, default_ax):
        ax.legend(loc="upper left", handlelength=1, borderaxespad=0.2)
    return figure


def plot_galaxies(curves: Curves) -> Figure:
    """Plot the mixture that is fitted to the galaxies, with a panel for each of three bands."""
    figure = theme.create_figure(height=1.9)
    axes = figure.subplots(1, 3, sharey=True)
    velocities = curves["galaxies"]["x"] / 1000
    for ax, kind in zip(axes, ("delta", "log-delta", "bootstrap"), strict=True):
        title, colour = KIND_STYLES[kind]
        curve = curves[kind][["y", "lower", "upper"]].clip(upper=1e-2) * 1000
        curve["x"] = curves[kind]["x"] / 1000
        _plot_band(ax, curve, colour, alpha=0.45)
        _plot_line(ax, curve)
        ax.axhline(0, color=style.FOREGROUND_COLOUR, linewidth=0.4, linestyle=":")
        ax.vlines(velocities, -0.05, -0.03, color=style.FOREGROUND_COLOUR, linewidth=0.3)
        ax.set(title=title, xlabel="velocity (1,000 km/s)", ylim=(-0.05, 0.45))
    axes[0].set_ylabel("density")
    return figure


def _plot_risks(ax: Axes, all_widths: pd.DataFrame, integer_widths: pd.DataFrame) -> None:
    """Plot both curves of risk against bin count, and circle the minimum of `integer_widths`."""
    _plot_line(ax, all_widths, style.MUTED_COLOUR, label="Any width")
    _plot_line(ax, integer_widths, _BLUE, marker="o", markersize=2, label="Whole minutes")
    minimum = integer_widths.loc[integer_widths["y"].idxmin()]
    ax.plot(minimum["x"], minimum["y"], "o", color=style.FOREGROUND_COLOUR, fillstyle="none")
    ax.set(title="(d) Leave-one-out risk", xlabel="bins", ylabel="$J(h)$", xscale="log")
    ax.set_ylim(-0.036, -0.017)
    ax.set_xticks([1, 10, 100], ["1", "10", "100"])
    ax.legend(loc="lower left")


def _plot_bars(ax: Axes, curve: pd.DataFrame, colour: str, alpha: float = 0.3) -> None:
    """Fill the area under a histogram's `curve`."""
    ax.fill_between(curve["x"], curve["y"], color=colour, alpha=alpha, linewidth=0)


def _plot_band(ax: Axes, curve: pd.DataFrame, colour: str, **overrides: Any) -> None:
    """Fill the area between the limits of `curve`. `overrides` go to ``fill_between``."""
    fill_style = {"color": colour, "alpha": 0.35, "linewidth": 0, **overrides}
    ax.fill_between(curve["x"], curve["lower"], curve["upper"], **fill_style)


def _plot_line(
    ax: Axes, curve: pd.DataFrame, colour: str = style.FOREGROUND_COLOUR, **overrides: Any
) -> None:
    """Plot `curve` as a line. `overrides` go to ``plot``."""
    line_style = {"color": colour, "linewidth": 0.8, **overrides}
    ax.plot(curve["x"], curve["y"], **line_style)
