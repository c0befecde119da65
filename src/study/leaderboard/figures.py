"""The leaderboard's two figures: ranks, and error against CPU time."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FormatStrFormatter, MaxNLocator, NullFormatter, NullLocator

from study.leaderboard.labels import get_method_label
from study.leaderboard.point_labels import label_points
from study.leaderboard.rankings import DENSITY_SETS, METRICS, Rankings
from study.report import style, theme

_PEER_COLOUR = "#555555"


def plot_ranks(rankings: Rankings) -> Figure:
    """Plot each method's mean rank over the cells, with a bar for the interquartile range.

    There is a panel for each density set and metric. The methods are sorted by the first panel.
    """
    ranks = rankings.compute_ranks()
    first_panel = ranks[(ranks["set"] == "benchmark") & (ranks["metric"] == "L1")]
    methods = list(first_panel.groupby("method")["rank"].mean().sort_values(kind="stable").index)
    figure = theme.create_figure(height=0.75 + 0.125 * len(methods))
    panels = [(set_name, metric) for set_name in DENSITY_SETS for metric in METRICS]
    axes = figure.subplots(1, len(panels), sharex=True, sharey=True)
    for ax, (set_name, metric) in zip(axes, panels, strict=True):
        cells = ranks[(ranks["set"] == set_name) & (ranks["metric"] == metric)]
        for method, method_ranks in cells.groupby("method")["rank"]:
            y, marker_style = methods.index(method), _get_method_style(method, rankings)
            quartiles = method_ranks.quantile([0.25, 0.75])
            ax.plot(quartiles, [y, y], color=marker_style["color"], linewidth=1.3)
            ax.plot(method_ranks.mean(), y, **marker_style)
        title = f"{DENSITY_SETS[set_name]}, {metric}"
        ax.set(title=title, xlabel="rank", xlim=(0, len(methods) + 1))
        ax.set_xticks([1, *range(5, len(methods) + 1, 5)])
        ax.grid(axis="y", color="#ececec", linewidth=0.5)
        ax.tick_params(axis="y", length=0)
    axes[0].set_yticks(range(len(methods)), map(get_method_label, methods), parse_math=False)
    axes[0].set_ylim(len(methods) - 0.4, -0.6)
    _add_legend(figure)
    return figure


def plot_error_against_time(rankings: Rankings, times: pd.DataFrame) -> Figure:
    """Plot each method's pooled L1 ratio on the benchmark against its mean CPU time.

    `times` is leaderboard_times.csv. The panels show the smallest and the largest sample size.
    """
    ratios = rankings.pool_ratios("n").loc["benchmark", "L1"]["ratio"].reset_index()
    points = times.merge(ratios).dropna(subset=["seconds", "ratio"]).query("seconds > 0")
    sizes = sorted({times["n"].min(), times["n"].max()})
    figure = theme.create_figure(height=0.3 + 2.5 * len(sizes))
    axes = figure.subplots(len(sizes), 1, squeeze=False)[:, 0]
    panels = [points[points["n"] == n] for n in sizes]
    for ax, n, panel in zip(axes, sizes, panels, strict=True):
        ax.axhline(1, color=style.MUTED_COLOUR, linewidth=0.5, linestyle=":", zorder=1)
        for point in panel.itertuples():
            ax.plot(1000 * point.seconds, point.ratio, **_get_method_style(point.method, rankings))
        ax.set(xscale="log", yscale="log", title=f"n = {n:,}", ylabel="L1 over that of auto")
        ax.margins(0.08, 0.1)
        ax.yaxis.set(major_locator=MaxNLocator(7, steps=[1, 2, 5, 10]), minor_locator=NullLocator())
        for axis in (ax.xaxis, ax.yaxis):
            axis.set(major_formatter=FormatStrFormatter("%g"), minor_formatter=NullFormatter())
    axes[-1].set_xlabel("processor time of a fit and its evaluation at the sample (ms)")
    _add_legend(figure)
    figure.draw_without_rendering()  # Label placement needs the final layout.
    for ax, panel in zip(axes, panels, strict=True):
        labels = [get_method_label(method) for method in panel["method"]]
        label_points(ax, 1000 * panel["seconds"].to_numpy(), panel["ratio"].to_numpy(), labels)
    return figure


def _get_method_style(method: str, rankings: Rankings) -> dict[str, Any]:
    """Get the keyword arguments of ``plot`` for the marker of `method`."""
    is_peer = method in rankings.peers
    return _make_marker_style(_PEER_COLOUR if is_peer else style.get_method_colour(method), is_peer)


def _make_marker_style(colour: str, is_peer: bool) -> dict[str, Any]:
    """Make the keyword arguments of ``plot`` for a peer's open square, or for a filled circle."""
    shape = (
        {"marker": "s", "markersize": 3.6, "markerfacecolor": "white"}
        if is_peer
        else {"marker": "o", "markersize": 4.4}
    )
    edge = {"markeredgecolor": style.FOREGROUND_COLOUR, "markeredgewidth": 0.5}
    return {"color": colour, "linestyle": "", **edge, **shape}


def _add_legend(figure: Figure) -> None:
    """Add the legend for the two marker shapes."""
    handles = [
        Line2D([], [], **_make_marker_style(style.MUTED_COLOUR, is_peer))
        for is_peer in (False, True)
    ]
    figure.legend(handles, ["this study", "other packages"], loc="outside upper right", ncols=2)
