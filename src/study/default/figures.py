"""The figure of the default estimator's examples."""

import pandas as pd
from matplotlib.figure import Figure

from study.report import style, theme

# The title and the label of the x axis for each example.
_PANELS = {
    "eruptions": ("Old Faithful", "length of an eruption (minutes)"),
    "galaxies": ("Galaxies", "velocity (1,000 km/s)"),
    "simulated": ("Asymmetric bimodal", "x"),
}


def plot_examples(examples: pd.DataFrame) -> Figure:
    """Plot each estimate with its band and a rug of its observations, from default_examples.csv."""
    figure, colour = theme.create_figure(height=1.9), style.get_method_colour("auto")
    axes = figure.subplots(1, len(_PANELS))
    for ax, (name, (title, x_label)) in zip(axes, _PANELS.items(), strict=True):
        rows = examples[examples["example"] == name]
        curve, x = rows.dropna(subset="pdf"), rows["x"][rows["pdf"].isna()]
        ax.fill_between(curve["x"], curve["lower"], curve["upper"], color="0.85", linewidth=0)
        ax.plot(curve["x"], curve["pdf"], color=colour)
        ax.plot(curve["x"], curve["truth"], color="#CC3311", linestyle="--")
        ax.vlines(x, 0, 0.03, transform=ax.get_xaxis_transform(), color=colour, linewidth=0.3)
        ax.set(title=f"{title}, n = {len(x)}", xlabel=x_label, ylim=(0, None), xmargin=0)
    axes[0].set_ylabel("density")
    return figure
