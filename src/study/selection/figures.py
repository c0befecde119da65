"""The selection study's figures: confusion matrices, feature importance and regret by density."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from densitylab.selection.model import METRICS
from study.report import style
from study.report.heatmap import AnnotatedHeatmap
from study.report.theme import create_figure, save_figure
from study.selection.labels import BOOSTED_SELECTOR, FEATURE_LABELS, REFERENCE_CLASSIFIERS


def write_selection_figures(
    confusion_path: Path, importance_path: Path, densities_path: Path, output_directory: Path
) -> None:
    """Plot the three summaries, and save the figures in `output_directory`."""
    for metric, confusion in pd.read_csv(confusion_path).groupby("metric"):
        save_figure(
            plot_confusion_matrices(confusion), output_directory / f"confusion-{metric}.pdf"
        )
    importance, by_density = pd.read_csv(importance_path), pd.read_csv(densities_path)
    save_figure(plot_feature_importance(importance), output_directory / "importance.pdf")
    save_figure(plot_regret_by_density(by_density), output_directory / "densities.pdf")


def plot_confusion_matrices(confusion: pd.DataFrame) -> Figure:
    """Plot row-normalised confusion matrices, from one metric's rows of selection_confusion.csv."""
    panels = {name: (name, "validation") for name in REFERENCE_CLASSIFIERS} | {
        "Ours": (BOOSTED_SELECTOR, "validation"),
        "Ours, density left out": (BOOSTED_SELECTOR, "left_out"),
    }
    matrices = confusion.groupby(["selector", "split"])
    figure = create_figure(height=3.7)
    axes = figure.subplots(2, 4)
    for ax, (title, key) in zip(axes.flat, panels.items(), strict=True):
        matrix = matrices.get_group(key).set_index("best").select_dtypes("number")
        proportions = matrix.div(matrix.sum(axis=1), axis=0).to_numpy()
        labels = [style.get_method_label(method) for method in matrix.index]
        _plot_percentages(ax, proportions, labels, labels, max_proportion=1, font_size=5.8)
        ax.set_title(title, pad=3)
        ax.tick_params(labelsize=6, labelleft=ax in axes[:, 0], labelbottom=ax in axes[-1])
        ax.tick_params("x", rotation=90)
    figure.supxlabel("chosen method", fontsize=8)
    figure.supylabel("best method", fontsize=8)
    return figure


def plot_feature_importance(importance: pd.DataFrame) -> Figure:
    """Plot the increase in error rate when a feature is permuted, from selection_importance.csv."""
    row_labels = [label.capitalize() for label in FEATURE_LABELS.values()]
    column_labels = [name.replace(" + ", "\n+ ") for name in REFERENCE_CLASSIFIERS]
    max_increase = max(importance["rise"].max(), 0.01)
    figure = create_figure(height=1.7)
    for ax, metric in zip(figure.subplots(1, 2), METRICS, strict=True):
        rows = importance[importance["metric"] == metric]
        increases = rows.pivot(index="feature", columns="selector", values="rise")
        increases = increases.loc[list(FEATURE_LABELS), list(REFERENCE_CLASSIFIERS)].to_numpy()
        _plot_percentages(ax, increases, row_labels, column_labels, max_increase, font_size=7)
        ax.set_title(f"Labels by {metric}")
        ax.tick_params(labelleft=metric == METRICS[0])
    return figure


def plot_regret_by_density(by_density: pd.DataFrame) -> Figure:
    """Plot the excess regret by MAE on each density, from selection_densities.csv.

    Each panel shows the boosted selector, and the reference classifier that is best on average.
    """
    table = by_density[by_density["metric"] == "MAE"]
    densities = list(table["density"].unique())
    figure = create_figure(height=0.7 + 0.14 * len(densities))
    titles = {"validation": "Density seen in training", "left_out": "Density left out"}
    axes = figure.subplots(1, 2, sharex=True, sharey=True)
    for ax, (split, title) in zip(axes, titles.items(), strict=True):
        by_selector = table[table["split"] == split].groupby("selector")
        best_classifier = by_selector["excess"].mean().loc[list(REFERENCE_CLASSIFIERS)].idxmin()
        for name, label, colour, marker, y_offset in (
            (best_classifier, best_classifier, style.FOREGROUND_COLOUR, "s", -0.15),
            (BOOSTED_SELECTOR, "Ours", style.get_method_colour("selector"), "o", 0.15),
        ):
            rows = by_selector.get_group(name).set_index("density").loc[densities]
            y, half_widths = np.arange(len(densities)) + y_offset, 2 * rows["se"]
            marker_options = {"fmt": marker, "color": colour, "elinewidth": 0.7, "ms": 3}
            ax.errorbar(rows["excess"], y, xerr=half_widths, label=label, **marker_options)
        ax.set_xscale("symlog", linthresh=0.05, linscale=0.4)
        ax.set(title=title, xlabel="excess regret")
        ax.grid(axis="y", color=style.MUTED_COLOUR, alpha=0.2, linewidth=0.5)
        ax.legend(loc="lower right", handletextpad=0.3)
    max_upper_limit = (table["excess"] + 2 * table["se"]).max()
    axes[0].set_xticks([0, 0.05, 0.1, 0.2, 0.5, 1, 2, 5])
    axes[0].minorticks_off()
    axes[0].xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    density_titles = map(style.format_density_title, densities)
    axes[0].set_yticks(range(len(densities)), density_titles, parse_math=False)
    axes[0].set(xlim=(0, max(1.1 * max_upper_limit, 0.1)), ylim=(len(densities) - 0.4, -0.6))
    return figure


def _plot_percentages(
    ax: Axes,
    proportions: np.ndarray,
    row_labels: list[str],
    column_labels: list[str],
    max_proportion: float,
    font_size: float,
) -> None:
    """Plot a heatmap of `proportions`, annotated with the percentages that do not round to zero."""
    # A confusion matrix has a row of NaN for a candidate that is never the label.
    proportions = np.nan_to_num(proportions)
    colour_scale = ScalarMappable(Normalize(0, max_proportion), "Blues")
    heatmap = AnnotatedHeatmap(ax, proportions, colour_scale, row_labels, column_labels)
    for (row, column), proportion in np.ndenumerate(proportions):
        if percentage := round(100 * proportion):
            heatmap.annotate_cell(
                row, column, str(percentage).replace("-", "−"), fontsize=font_size
            )
