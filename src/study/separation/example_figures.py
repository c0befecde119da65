"""The figures of the worked examples: the method's six steps, and its rules on curved groups."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from densitylab.utils.typing import Floats
from study.report import theme
from study.report.style import FOREGROUND_COLOUR, MUTED_COLOUR

_GROUP_COLOURS = np.array(["#4477AA", "#EE7733", "#228833", "#AA3377", "#66CCEE", "#CCBB44"])
_VALLEY_COLOURS = ["#CC3311", "#332288", "#009988"]
_STEP_TITLES = [
    "(a) Histogram",
    "(b) Surface $S_{2,0}$",
    "(c) Significant maxima",
    "(d) Probes and valley points",
    "(e) Discriminant lines",
    "(f) Classification",
]


def plot_steps(steps: Mapping[str, Any]) -> Figure:
    """Plot one panel for each of the `steps` that `examples.compute_steps` returns."""
    points, x, y, surface, maxima = (
        np.array(steps[key]) for key in ("points", "x", "y", "surface", "maxima")
    )
    figure = theme.create_figure(height=4.5)
    axes = figure.subplots(2, 3, sharex=True, sharey=True).ravel()
    histogram_ax, surface_ax, maxima_ax, probes_ax, lines_ax, labels_ax = axes
    _plot_histogram(histogram_ax, np.array(steps["counts"]), np.array(steps["corner_and_sides"]))
    surface_ax.contourf(x, y, surface, np.linspace(0.02, 1, 15), cmap="YlGnBu")
    for ax in (maxima_ax, probes_ax, lines_ax):
        ax.contour(x, y, surface, np.linspace(0.05, 0.95, 7), colors=MUTED_COLOUR, linewidths=0.4)
        ax.plot(*maxima.T, "^", color=FOREGROUND_COLOUR, markersize=4, zorder=4)
    for index, valley in enumerate(steps["valleys"]):
        colour = _VALLEY_COLOURS[index % len(_VALLEY_COLOURS)]
        if index == 0:
            probes_ax.add_collection(
                LineCollection(valley["probes"], colors=colour, linewidths=0.3)
            )
        for ax in (probes_ax, lines_ax):
            ax.plot(*np.transpose(valley["points"]), "o", color=colour, markersize=1.8, zorder=3)
        line_points = _compute_line_points(np.array(valley["normal"]), valley["offset"])
        lines_ax.plot(*line_points[[0, -1]].T, color=colour, linewidth=0.9)
        is_boundary = _compute_boundary_mask(line_points, valley["between"], steps["valleys"])
        boundary_points = line_points[is_boundary]
        # Unlike the index [0, -1], this slice is also valid if there are no boundary points.
        endpoints = boundary_points[:: max(len(boundary_points) - 1, 1)]
        labels_ax.plot(*endpoints.T, color=FOREGROUND_COLOUR, linewidth=0.9)
    _plot_labelled_points(labels_ax, points, steps["labels"])
    for ax, title in zip(axes, _STEP_TITLES, strict=True):
        ax.set(xlim=x[[0, -1]], ylim=y[[0, -1]], xlabel="$x_1$", ylabel="$x_2$")
        ax.set_title(title, loc="left")
        ax.label_outer()
    return figure


def plot_curved_examples(examples: Mapping[str, Any]) -> Figure:
    """Plot the points of each shape in `examples`, labelled by lines and by basins."""
    figure = theme.create_figure(height=1.65)
    panels = [(shape, rule) for shape in examples for rule in ("lines", "basins")]
    for ax, (shape, rule) in zip(figure.subplots(1, len(panels)), panels, strict=True):
        _plot_labelled_points(ax, np.array(examples[shape]["points"]), examples[shape][rule])
        ax.set_title(f"{shape.capitalize()}, by {rule}")
        ax.set_aspect("equal", adjustable="datalim")
        ax.set_axis_off()
    return figure


def _plot_histogram(ax: Axes, counts: NDArray[np.integer], grid_vectors: Floats) -> None:
    """Plot the non-zero `counts`. `grid_vectors` holds the origin and a cell's two edge vectors."""
    origin, edge_vectors = grid_vectors[0], grid_vectors[1:]
    corner_indices = np.moveaxis(np.indices([size + 1 for size in counts.shape]), 0, -1)
    corners = origin + corner_indices @ edge_vectors
    ax.pcolor(*corners.transpose(2, 0, 1), np.ma.masked_equal(counts, 0), cmap="YlGnBu", vmin=0)


def _plot_labelled_points(ax: Axes, points: Floats, labels: ArrayLike) -> None:
    """Plot `points`, coloured by their `labels`."""
    colours = _GROUP_COLOURS[np.array(labels) % len(_GROUP_COLOURS)]
    ax.scatter(points[:, 0], points[:, 1], s=2, c=colours, linewidths=0)


def _compute_line_points(normal: Floats, offset: float) -> Floats:
    """Compute evenly spaced points with ``normal @ point == offset``, extending beyond the axes."""
    direction = normal[::-1] * [-1, 1]
    return offset * normal + np.outer(np.linspace(-40, 40, 4001), direction)


def _compute_boundary_mask(
    line_points: Floats, peak_pair: Sequence[int], valleys: Sequence[Mapping[str, Any]]
) -> NDArray[np.bool_]:
    """Mark the `line_points` of the discriminant of `peak_pair` that lie on a class boundary.

    A point is not on a boundary if the other discriminants exclude it from both peaks' regions.
    """
    is_excluded = {peak: np.zeros(len(line_points), bool) for peak in peak_pair}
    for valley in valleys:
        # The signed distance is positive on the side of the valley's first peak.
        signed_distances = line_points @ valley["normal"] - valley["offset"]
        far_side_masks = (signed_distances < 0, signed_distances > 0)
        for peak, is_on_far_side in zip(valley["between"], far_side_masks, strict=True):
            if peak in is_excluded and set(valley["between"]) != set(peak_pair):
                is_excluded[peak] |= is_on_far_side
    return ~(is_excluded[peak_pair[0]] & is_excluded[peak_pair[1]])
