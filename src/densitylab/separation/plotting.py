"""The scatter plot of a separation."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from densitylab.utils.typing import Floats, Ints

_BOUNDARY_GRID_SIZE = 400


def plot_separation(
    ax: Axes,
    points: Floats,
    predict: Callable[[Floats], Ints],
    centers: Floats,
    column_names: Sequence[str] | None,
) -> None:
    """Plot `points` coloured by label, the boundaries of `predict`, and the labels at `centers`.

    Extreme outliers are omitted, and the title gives their number.
    """
    labels = predict(points)
    lower, upper = _compute_axis_limits(points, labels)
    is_visible = np.all((points >= lower) & (points <= upper), axis=1)
    palette = colormaps["tab10"]
    marker_size = float(np.clip(4000 / len(points), 2, 16))
    ax.scatter(
        points[is_visible, 0],
        points[is_visible, 1],
        s=marker_size,
        c=palette(labels[is_visible] % palette.N),
        linewidths=0,
    )
    grid_x, grid_y = np.meshgrid(*np.linspace(lower, upper, _BOUNDARY_GRID_SIZE).T)
    grid_labels = predict(np.column_stack([grid_x.ravel(), grid_y.ravel()])).reshape(grid_x.shape)
    for label in np.unique(grid_labels)[1:]:
        ax.contour(grid_x, grid_y, grid_labels == label, [0.5], colors="0.2", linewidths=0.8)
    bbox = {"boxstyle": "circle,pad=0.2", "facecolor": "white", "edgecolor": "0.2"}
    for label, (x, y) in enumerate(centers):
        ax.text(x, y, str(label), ha="center", va="center", fontsize="small", bbox=bbox)
    ax.set(xlim=(lower[0], upper[0]), ylim=(lower[1], upper[1]))
    if column_names:
        ax.set_xlabel(column_names[0], parse_math=False, usetex=False)
        ax.set_ylabel(column_names[1], parse_math=False, usetex=False)
    if hidden_count := int((~is_visible).sum()):
        title = f"{hidden_count:,} of {len(points):,} points out of view"
        ax.set_title(title, loc="right", size="small")


def _compute_axis_limits(points: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """Compute limits that include the central 80% of every group, and all points near those."""
    quantiles = np.vstack(
        [np.quantile(points[labels == label], [0.1, 0.9], axis=0) for label in set(labels)]
    )
    lower, upper = quantiles.min(axis=0), quantiles.max(axis=0)
    max_distance = 2 * (upper - lower)
    is_inlier = np.all((points >= lower - max_distance) & (points <= upper + max_distance), axis=1)
    visible_points = np.vstack([points[is_inlier], lower, upper])
    lower, upper = visible_points.min(axis=0), visible_points.max(axis=0)
    constant_column_margin = np.where(lower == 0, 1, 0.05 * np.abs(lower))
    margin = np.where(upper > lower, 0.05 * (upper - lower), constant_column_margin)
    return lower - margin, upper + margin
