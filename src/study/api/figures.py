"""The paper's figures, by name.

For each study, one function imports the study's plotting code and returns a builder for each of its
figures. A caller therefore waits only for the imports of the study that it uses.
"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from study.api.summaries import read_summary, resolve_directory
from study.api.tables import build_table, read_rankings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

type _Builders = dict[str, Callable[[], Figure]]


def list_figures(directory: str | Path | None = None) -> list[str]:
    """List the names that `build_figure` accepts.

    Parameters
    ----------
    directory : str or Path, optional
        The directory of the summaries, which determine the densities that have their own figure.
        The default is paper/results/.

    Returns
    -------
    list of str
        The paths of the PDF files below figures/, without the suffix, in alphabetical order.

    Raises
    ------
    FileNotFoundError
        If `directory`, or the summaries of a study, do not exist.

    Examples
    --------
    >>> from study import api
    >>> [name for name in api.list_figures() if name.startswith("leaderboard/")]
    ['leaderboard/ranks', 'leaderboard/time']
    """
    path = resolve_directory(directory)
    return sorted(
        f"{study}/{name}"
        for study, make_builders in _BUILDER_FACTORIES.items()
        for name in make_builders(path)
    )


def build_figure(name: str, directory: str | Path | None = None) -> "Figure":
    """Build one of the paper's figures from the summaries.

    Like `apply_theme`, this function changes matplotlib's global parameters.

    Parameters
    ----------
    name : str
        One of the names in `list_figures`, such as "comparison/winners".
    directory : str or Path, optional
        The directory of the summaries. The default is paper/results/.

    Returns
    -------
    matplotlib.figure.Figure
        The figure, which pyplot does not manage. Save it with ``savefig``, or make it the last
        expression of a notebook cell. A notebook displays it once pyplot has created a figure, or
        after ``%matplotlib inline``.

    Raises
    ------
    ValueError
        If `name` is unknown.
    FileNotFoundError
        If `directory`, or a summary that the figure needs, does not exist.

    Examples
    --------
    >>> from study import api
    >>> [ax.get_title() for ax in api.build_figure("comparison/winners").axes]
    ['Lowest mean MAE', 'Lowest median MAPE']
    """
    study, _, figure_name = name.partition("/")
    if study not in _BUILDER_FACTORIES:
        prefixes = ", ".join(f"{prefix}/" for prefix in _BUILDER_FACTORIES)
        raise ValueError(f"unknown figure {name!r}; name must start with one of {prefixes}")
    builders = _BUILDER_FACTORIES[study](resolve_directory(directory))
    if figure_name not in builders:
        raise ValueError(
            f"unknown figure {name!r}; the figures of {study} are {', '.join(builders)}"
        )
    return builders[figure_name]()


def _read_groups(name: str, column: str, directory: Path) -> dict[str, pd.DataFrame]:
    """Read the summary `name`, and split its rows by the values of `column`."""
    return dict(iter(read_summary(name, directory).groupby(column, sort=False)))


def _make_band_builders(directory: Path) -> _Builders:
    """Make the builders of the figures on histograms and confidence bands."""
    from study.bands import coverage_figures, example_figures

    read_curves = partial(_read_groups, "band_examples", "curve", directory)
    read_coverage = partial(read_summary, "bands_along", directory)
    return {
        "coverage": lambda: coverage_figures.plot_first_density_coverage(read_coverage()),
        "coverage_histograms": lambda: coverage_figures.plot_histogram_coverage(read_coverage()),
        "coverage_mixtures": lambda: coverage_figures.plot_mixture_coverage(read_coverage()),
        "faithful": lambda: example_figures.plot_faithful(read_curves()),
        "galaxies": lambda: example_figures.plot_galaxies(read_curves()),
        "introduction": lambda: example_figures.plot_introduction(read_curves()),
    }


def _make_cluster_builders(directory: Path) -> _Builders:
    """Make the builders of the figures that compare clusterers."""
    from study.clusters import figures

    return {
        "counts": lambda: figures.plot_cluster_counts(read_summary("clusters_counts", directory)),
        "errors": lambda: figures.plot_error_changes(read_summary("clusters_ratios", directory)),
    }


def _make_comparison_builders(directory: Path) -> _Builders:
    """Make the builders of the comparison's figures, with one heatmap for each density."""
    from study.comparison import analysis, figures, heatmaps

    summary = read_summary("comparison", directory)
    density_names = list(summary["density"].unique())

    def plot_clustering_gain() -> "Figure":
        gain = analysis.compute_clustering_gain(
            summary, read_summary("comparison_pairs", directory)
        )
        return figures.plot_clustering_gain(gain)

    def plot_heatmap(density: str) -> "Figure":
        ranking = build_table("comparison/ranking", directory)
        return heatmaps.plot_heatmap(ranking[ranking["density"] == density])

    return {
        "clustering": plot_clustering_gain,
        "densities": lambda: figures.plot_densities(density_names),
        "winners": lambda: figures.plot_winners(build_table("comparison/ranking", directory)),
        **{f"heatmaps/{density}": partial(plot_heatmap, density) for density in density_names},
    }


def _make_default_builders(directory: Path) -> _Builders:
    """Make the builder of the figure with examples of the default estimator."""
    from study.default import figures

    return {"examples": lambda: figures.plot_examples(read_summary("default_examples", directory))}


def _make_leaderboard_builders(directory: Path) -> _Builders:
    """Make the builders of the leaderboard's figures."""
    from study.leaderboard import figures

    rankings, times = read_rankings(directory), read_summary("leaderboard_times", directory)
    return {
        "ranks": lambda: figures.plot_ranks(rankings),
        "time": lambda: figures.plot_error_against_time(rankings, times),
    }


def _make_pade_builders(directory: Path) -> _Builders:
    """Make the builders of the Padé study's figures, with one example for each density."""
    from study.pade import example_figures, schematic, summary_figures

    read = partial(read_summary, directory=directory)
    examples = _read_groups("pade_curves", "example", directory)
    sides, distortion, negative = map(examples.pop, ("sides", "distortion", "negative"))
    return {
        "blend": lambda: example_figures.plot_two_sided_fits(sides),
        "distortion": lambda: example_figures.plot_one_point_fits(distortion),
        "negative": lambda: example_figures.plot_two_sided_fits(negative),
        "placed": lambda: summary_figures.plot_reference_values(read("pade_placed")),
        "schematic": schematic.plot_schematic,
        "sensitivity": lambda: summary_figures.plot_sensitivity(read("pade_sensitivity")),
        "sides": lambda: example_figures.plot_sides(sides),
        **{
            f"example-{density}": partial(example_figures.plot_all_methods, curves)
            for density, curves in examples.items()
        },
    }


def _make_selection_builders(directory: Path) -> _Builders:
    """Make the builders of the selection study's figures, with confusion matrices by metric."""
    from study.selection import figures

    read = partial(read_summary, directory=directory)
    return {
        "densities": lambda: figures.plot_regret_by_density(read("selection_densities")),
        "importance": lambda: figures.plot_feature_importance(read("selection_importance")),
        **{
            f"confusion-{metric}": partial(figures.plot_confusion_matrices, rows)
            for metric, rows in _read_groups("selection_confusion", "metric", directory).items()
        },
    }


def _make_separation_builders(directory: Path) -> _Builders:
    """Make the builders of the separation study's figures."""
    from study.separation import example_figures, figures, summaries

    examples = json.loads((directory / "separation_examples.json").read_bytes())
    return {
        "curved": lambda: example_figures.plot_curved_examples(examples["curved"]),
        "errors": lambda: figures.plot_errors(summaries.read_summary(directory / "separation.csv")),
        "steps": lambda: example_figures.plot_steps(examples["steps"]),
    }


_BUILDER_FACTORIES: dict[str, Callable[[Path], _Builders]] = {
    "bands": _make_band_builders,
    "clusters": _make_cluster_builders,
    "comparison": _make_comparison_builders,
    "default": _make_default_builders,
    "leaderboard": _make_leaderboard_builders,
    "pade": _make_pade_builders,
    "selection": _make_selection_builders,
    "separation": _make_separation_builders,
}
