"""The flow chart of the two-sided estimator: Figure 4 of the source paper."""

from itertools import pairwise

from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from study.pade.labels import ONE_POINT, TWO_SIDED
from study.report import style, theme

_BOX_WIDTH, _BOX_HEIGHT = 0.82, 0.74  # The boxes are centred on a grid with unit spacing.
_BOX_STYLE = "round,pad=0,rounding_size=0.04"
_ARROW_STYLE = {
    "arrowstyle": "-|>",
    "color": style.FOREGROUND_COLOUR,
    "lw": 0.6,
    "shrinkA": 0,
    "shrinkB": 0,
}
# The text of the first and the last box, by position.
_TERMINAL_BOXES = {
    (0, 0.0): "Sample\n$X_1,\\dots,X_n$",
    (5, 0.0): "Blend, clip,\nnormalise\n$(1-\\sigma)\\,l+\\sigma r$",
}
# The text of the first and the last step of each branch, by its y coordinate.
_BRANCHES = {
    0.5: ("Shift\n$Y=X-a$", "Invert\n$r(x)$"),
    -0.5: ("Mirror\n$Y=b-X$", "Invert\n$l(x)$"),
}


def plot_schematic() -> Figure:
    """Plot the flow chart, with a branch for the direct fit and one for the mirrored fit."""
    figure = theme.create_figure(height=1.3)
    ax = figure.add_subplot(xlim=(-0.45, 5.45), ylim=(-0.92, 0.92))
    ax.set_axis_off()
    boxes = dict(_TERMINAL_BOXES)
    for y, (first_step, last_step) in _BRANCHES.items():
        steps = [first_step, "Moments\nof $Y$", "Stable Padé\napproximant", last_step]
        branch_boxes = {(x, y): text for x, text in enumerate(steps, 1)}
        boxes |= branch_boxes
        for (x0, y0), (x1, y1) in pairwise([(0, 0.3 * y), *branch_boxes, (5, 0.3 * y)]):
            start, end = (x0 + _BOX_WIDTH / 2, y0), (x1 - _BOX_WIDTH / 2, y1)
            ax.annotate("", end, start, arrowprops=_ARROW_STYLE)
    for (x, y), text in boxes.items():
        is_terminal = (x, y) in _TERMINAL_BOXES
        height = 1.3 * _BOX_HEIGHT if is_terminal else _BOX_HEIGHT
        colour = style.get_method_colour(TWO_SIDED if is_terminal else ONE_POINT)
        corner = (x - _BOX_WIDTH / 2, y - height / 2)
        ax.add_patch(
            FancyBboxPatch(corner, _BOX_WIDTH, height, _BOX_STYLE, fc="white", ec=colour, lw=0.9)
        )
        ax.text(x, y, text, ha="center", va="center", fontsize=7.5, linespacing=1.3)
    return figure
