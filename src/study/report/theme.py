"""The seaborn theme of every figure, and functions to create and save a figure."""

from pathlib import Path

import seaborn as sns
from matplotlib.figure import Figure

TEXT_WIDTH = 6.4  # inches, as in the paper, so that text is printed at the font sizes set here

# These override seaborn's style "ticks".
_RC_PARAMS = {
    # Matplotlib includes this font, so a figure is the same on every machine.
    "font.sans-serif": ["DejaVu Sans"],
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.labelsize": 8,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "legend.fontsize": 7,
    "legend.title_fontsize": 8,
    "legend.frameon": False,
    "text.color": "black",
    "axes.labelcolor": "black",
    "axes.edgecolor": "black",
    "axes.linewidth": 0.6,
    "axes.axisbelow": "line",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": "black",
    "ytick.color": "black",
    "xtick.major.size": 3.5,
    "ytick.major.size": 3.5,
    "xtick.minor.size": 2,
    "ytick.minor.size": 2,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "xtick.minor.width": 0.6,
    "ytick.minor.width": 0.6,
    "grid.color": "#b0b0b0",
    "grid.linewidth": 0.8,
    "lines.linewidth": 1.1,
    "lines.solid_capstyle": "projecting",
    "patch.edgecolor": "black",
    "patch.force_edgecolor": False,
    "image.cmap": "viridis",
    "figure.constrained_layout.use": True,
    "pdf.fonttype": 42,
}


def apply_theme() -> None:
    """Set matplotlib's global parameters to the paper's theme."""
    sns.set_theme(style="ticks", palette="tab10", color_codes=False, rc=_RC_PARAMS)


def create_figure(height: float, width: float = TEXT_WIDTH) -> Figure:
    """Apply the theme, and create an empty figure of `height` and `width` in inches."""
    apply_theme()
    return Figure(figsize=(width, height))


def save_figure(figure: Figure, path: Path) -> None:
    """Write `figure` to `path` without a creation date, so that the file is reproducible."""
    path.parent.mkdir(parents=True, exist_ok=True)
    metadata = {"CreationDate": None} if path.suffix == ".pdf" else None
    figure.savefig(path, dpi=200, metadata=metadata)
