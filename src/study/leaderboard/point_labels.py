"""Greedy placement of labels in a dense scatter plot, with as few overlaps as possible."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from densitylab.utils.typing import Floats
from study.report import style

# Lengths are in typographic points.
_MARKER_RADIUS = 2.6
_LABEL_PADDING = 1.2
_NEIGHBOUR_RADIUS = 25
# The candidate positions of a label. Beyond the first distance, it gets a leader line.
_DISTANCES = (4, 9, 15, 22, 30)
_DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (0.7, 0.7), (0.7, -0.7), (-0.7, 0.7), (-0.7, -0.7))
_TEXT_STYLE: dict[str, Any] = {"fontsize": 6.5, "parse_math": False, "ha": "center", "va": "center"}
_LEADER_STYLE = {
    "arrowstyle": "-",
    "color": style.MUTED_COLOUR,
    "linewidth": 0.4,
    "shrinkA": 0,
    "shrinkB": 2.5,
}


def label_points(ax: Axes, x: Floats, y: Floats, labels: Sequence[str]) -> None:
    """Annotate the markers at (`x`, `y`) with `labels`. The layout of `ax` must be final.

    The markers with the most neighbours are labelled first. Each label takes the nearest candidate
    position with the lowest cost, which counts overlaps, corners outside `ax`, and line crossings.
    """
    pixels_per_point = ax.figure.dpi / 72
    markers = ax.transData.transform(np.column_stack([x, y]))
    marker_boxes = [Bbox([xy, xy]).padded(_MARKER_RADIUS * pixels_per_point) for xy in markers]
    label_boxes: list[Bbox] = []
    leader_lines: list[Path] = []
    marker_distances = np.linalg.norm(markers[:, None] - markers, axis=2)
    neighbour_counts = (marker_distances < _NEIGHBOUR_RADIUS * pixels_per_point).sum(axis=1)
    for i in np.argsort(-neighbour_counts, kind="stable"):
        temporary_text = ax.text(x[i], y[i], labels[i], **_TEXT_STYLE)
        half_size = np.divide(temporary_text.get_window_extent().size, 2)
        temporary_text.remove()
        positions = [
            markers[i]
            + np.multiply(direction, distance * pixels_per_point)
            + np.sign(direction) * half_size
            for distance in _DISTANCES
            for direction in _DIRECTIONS
        ]
        boxes = [Bbox([position - half_size, position + half_size]) for position in positions]
        lines = [Path([markers[i], position]) for position in positions]
        obstacles = marker_boxes + label_boxes
        costs = [
            2 * (box.count_overlaps(obstacles) + 4 - ax.bbox.count_contains(box.corners()))
            + sum(line.intersects_bbox(label_box) for label_box in label_boxes)
            + sum(leader_line.intersects_bbox(box) for leader_line in leader_lines)
            for box, line in zip(boxes, lines, strict=True)
        ]
        best_index = int(np.argmin(costs))
        is_at_first_distance = best_index < len(_DIRECTIONS)
        label_boxes.append(boxes[best_index].padded(_LABEL_PADDING * pixels_per_point))
        leader_lines.append(lines[best_index])
        ax.annotate(
            labels[i],
            (x[i], y[i]),
            tuple((positions[best_index] - markers[i]) / pixels_per_point),
            textcoords="offset points",
            arrowprops=None if is_at_first_distance else _LEADER_STYLE,
            bbox={"pad": 0, "facecolor": "white", "edgecolor": "none"},
            in_layout=False,
            zorder=1.5,  # above the reference line, and below the markers
            **_TEXT_STYLE,
        )
