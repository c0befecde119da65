"""The figure of the separation study's error rates, and the writer of all its figures."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from study.report import style, theme
from study.separation.example_figures import plot_curved_examples, plot_steps
from study.separation.labels import FACTOR_LABELS, METHOD_LABELS, format_level
from study.separation.summaries import read_summary

_PLOTTED_FACTORS = ["distance", "weight", "correlation", "scale", "outliers", "size"]
_METHOD_STYLES: dict[str, dict[str, Any]] = {
    "separate": {"color": style.get_method_colour("spline"), "marker": "o", "zorder": 5},
    "kmeans": {"color": "#EE7733", "marker": "s"},
    "em": {"color": style.get_method_colour("gmm"), "marker": "^"},
    "svm": {"color": "#332288", "marker": "v"},
    "bayes": {"color": style.FOREGROUND_COLOUR, "linestyle": ":"},
}


def write_separation_figures(
    summary_path: Path,
    examples_path: Path,
    steps_figure_path: Path,
    curved_figure_path: Path,
    errors_figure_path: Path,
) -> None:
    """Plot the results in `summary_path` and `examples_path`, and save the three figures."""
    examples = json.loads(examples_path.read_bytes())
    theme.save_figure(plot_steps(examples["steps"]), steps_figure_path)
    theme.save_figure(plot_curved_examples(examples["curved"]), curved_figure_path)
    theme.save_figure(plot_errors(read_summary(summary_path)), errors_figure_path)


def plot_errors(summary: pd.DataFrame) -> Figure:
    """Plot the misclassification rate against each factor, with bars of two standard errors.

    `summary` is the result of `study.separation.summaries.read_summary`.
    """
    figure = theme.create_figure(height=3.9)
    axes = figure.subplots(2, 3, sharey=True).ravel()
    for ax, factor in zip(axes, _PLOTTED_FACTORS, strict=True):
        for method_index, (method, method_style) in enumerate(_METHOD_STYLES.items()):
            errors = summary.loc[factor, "error", method]
            # Each method has its own horizontal offset, so that the error bars do not overlap.
            x = np.arange(len(errors)) + 0.05 * (method_index - 2)
            ax.errorbar(
                x,
                100 * errors["mean"],
                200 * errors["se"],
                label=METHOD_LABELS[method],
                markersize=2.8,
                linewidth=0.9,
                elinewidth=0.5,
                **method_style,
            )
        ax.set_xticks(range(len(errors)), [format_level(factor, level) for level in errors.index])
        ax.set(xlabel=FACTOR_LABELS[factor].lower(), yscale="log", ylim=(0.02, 100))
        ax.set_yticks([0.1, 1, 10, 100], ["0.1", "1", "10", "100"])
    figure.supylabel("points misclassified (%)", fontsize=8)
    figure.legend(
        *ax.get_legend_handles_labels(), loc="outside upper center", ncols=len(_METHOD_STYLES)
    )
    return figure
