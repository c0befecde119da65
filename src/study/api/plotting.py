"""Functions that give your own figures the paper's theme, colours and labels."""

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from densitylab import Density
from study.leaderboard import labels
from study.report import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def apply_theme() -> None:
    """Set matplotlib's global parameters to the paper's theme.

    The theme sets the fonts and line widths, hides the top and right spines, and turns on the
    constrained layout. It applies to the figures that are created afterwards.

    Examples
    --------
    >>> import matplotlib as mpl
    >>> from study import api
    >>> with mpl.rc_context():
    ...     api.apply_theme()
    ...     print(mpl.rcParams["axes.spines.top"])
    False
    """
    from study.report import theme  # It imports seaborn, which is slow.

    theme.apply_theme()


def get_method_style(method: str) -> dict[str, str]:
    """Get the colour and the legend label that the paper uses for a method.

    Parameters
    ----------
    method : str
        The name of a method. An unknown name is its own label, and gets a colour that depends only
        on that name.

    Returns
    -------
    dict of str to str
        The keyword arguments ``color`` and ``label`` for matplotlib's plotting functions.

    Examples
    --------
    >>> from study import api
    >>> api.get_method_style("akde")
    {'color': '#88CCEE', 'label': 'AKDE'}
    """
    return {"color": style.get_method_colour(method), "label": labels.get_method_label(method)}


def get_density_title(density: str) -> str:
    """Get the title that the paper uses for a true density.

    Parameters
    ----------
    density : str
        The name of a density.

    Returns
    -------
    str
        The title, as plain text.

    Examples
    --------
    >>> from study import api
    >>> api.get_density_title("double_claw"), api.get_density_title("t3")
    ('Double claw', "Student's t")
    """
    return labels.get_density_title(density)


def plot_true_density(
    ax: "Axes", true_density: Density, grid: ArrayLike, label: str | None = "true density"
) -> None:
    """Plot a true density as a grey area, over which estimates can be drawn.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        The axes to plot on.
    true_density : Density
        The density, such as one from `get_true_density`.
    grid : array_like of shape (m,)
        The ascending points at which to evaluate it.
    label : str or None, default "true density"
        Its label in the legend. None omits it from the legend.

    Examples
    --------
    >>> import numpy as np
    >>> from matplotlib.figure import Figure
    >>> from study import api
    >>> ax = Figure().subplots()
    >>> api.plot_true_density(ax, api.get_true_density("claw"), np.linspace(-3, 3, 601))
    >>> ax.get_legend_handles_labels()[1]
    ['true density']
    """
    pdf_values = true_density.pdf(grid)
    ax.fill_between(
        grid, pdf_values, color=style.MUTED_COLOUR, alpha=0.25, linewidth=0, label=label
    )
