"""The elements of a density plot, each plotted from arrays onto matplotlib axes."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from densitylab.utils.typing import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D
    from matplotlib.typing import ColorType

_MAX_RUG_TICK_COUNT = 2000
_MAX_ATOM_COUNT = 10
_MAX_Y_LIMIT_FACTOR = 1.6


def plot_pdf(ax: "Axes", x: Floats, pdf_values: Floats, style: Mapping[str, Any]) -> "Line2D":
    """Plot `pdf_values` against `x` with the line properties in `style`, on a y axis from 0."""
    (curve,) = ax.plot(x, pdf_values, **style)
    curve.sticky_edges.y.append(0.0)
    ax.update_datalim([(x[0], 0.0)])
    ax.set_ylabel("density")
    return curve


def plot_band(
    ax: "Axes", x: Floats, lower: Floats, upper: Floats, level: float, color: "ColorType"
) -> None:
    """Shade the confidence band from `lower` to `upper`, and label it with its `level`."""
    limits, label = ax.dataLim.frozen(), f"{100 * level:g}% band"
    ax.fill_between(x, lower, upper, color=color, alpha=0.2, lw=0, label=label)
    # Where data are sparse, `upper` can far exceed the curve, so its effect on the axis is capped.
    y_max = np.clip(upper.max(), limits.y1, _MAX_Y_LIMIT_FACTOR * limits.y1)
    ax.dataLim.intervaly = limits.y0, y_max


def plot_rug(ax: "Axes", x: Floats, low: float, high: float) -> None:
    """Mark the ascending observations `x` from `low` to `high`, and count the others in a title."""
    visible = x[np.searchsorted(x, low) : np.searchsorted(x, high, "right")]
    stride = len(visible) // _MAX_RUG_TICK_COUNT + 1
    ticks = np.unique(np.append(visible[::stride], visible[-1:]))
    transform = ax.get_xaxis_transform()
    ax.vlines(ticks, 0, 0.025, transform=transform, color="black", linewidth=0.5, alpha=0.6)
    if hidden_count := len(x) - len(visible):
        title = f"{hidden_count:,} of {len(x):,} values out of view"
        ax.set_title(title, loc="right", fontsize="small")


def plot_atoms(ax: "Axes", atoms: Mapping[float, float], low: float, high: float) -> None:
    """Plot a labelled vertical line at each of the largest `atoms` from `low` to `high`."""
    transform = ax.get_xaxis_transform()
    for location in sorted(atoms, key=atoms.__getitem__, reverse=True)[:_MAX_ATOM_COUNT]:
        if low <= location <= high:
            ax.axvline(location, color="black", linewidth=0.8, linestyle="--")
            label = f"{atoms[location]:.1%} at {location:g} "
            ax.text(location, 0.98, label, transform=transform, rotation=90, ha="right", va="top")
