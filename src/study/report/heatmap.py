"""Heatmaps with text and outlines in their cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable

_OUTLINE_COLOUR = "#E65100"  # contrasts with both ends of a yellow-to-blue scale
_MAX_DARK_LUMINANCE = 0.26  # text on a cell with at most this relative luminance is white


class AnnotatedHeatmap:
    """A heatmap of `values` on `ax`, coloured by `colour_scale`, with row 0 at the top."""

    def __init__(
        self,
        ax: Axes,
        values: np.ndarray,
        colour_scale: ScalarMappable,
        row_labels: Sequence[str],
        column_labels: Sequence[Any],
    ) -> None:
        self._ax, self._cell_colours = ax, colour_scale.to_rgba(values)
        sns.heatmap(
            values,
            cmap=colour_scale.cmap,
            norm=colour_scale.norm,
            linewidths=0.4,
            cbar=False,
            xticklabels=False,
            yticklabels=False,
            ax=ax,
        )
        # The labels are set here, since seaborn would parse dollar signs in them as mathematics.
        ax.set_xticks(
            np.arange(len(column_labels)) + 0.5, map(str, column_labels), parse_math=False
        )
        ax.set_yticks(np.arange(len(row_labels)) + 0.5, row_labels, parse_math=False)
        ax.tick_params(length=0)

    def annotate_cell(
        self, row: int, column: int, text: str, y_offset: float = 0.52, **text_options: Any
    ) -> None:
        """Write `text` in a cell, at the fraction `y_offset` of its height from the top."""
        colour = self._choose_text_colour(row, column)
        text_options = {"fontsize": 6.5, "color": colour, **text_options}
        annotation = self._ax.text(
            column + 0.5,
            row + y_offset,
            text,
            ha="center",
            va="center",
            parse_math=False,
            **text_options,
        )
        annotation.set_in_layout(False)

    def outline_cell(self, row: int, column: int, **line_options: Any) -> None:
        """Add a rectangle just inside the border of a cell."""
        left, right, top, bottom = column + 0.04, column + 0.96, row + 0.06, row + 0.94
        corners = [left, right, right, left], [top, top, bottom, bottom]
        self._ax.fill(*corners, fill=False, edgecolor=_OUTLINE_COLOUR, **line_options)

    def _choose_text_colour(self, row: int, column: int) -> str:
        """Choose black or white, whichever is more legible on the colour of a cell."""
        red, green, blue, _ = self._cell_colours[row, column]
        luminance = 0.2126 * red**2.2 + 0.7152 * green**2.2 + 0.0722 * blue**2.2
        return "black" if luminance > _MAX_DARK_LUMINANCE else "white"
