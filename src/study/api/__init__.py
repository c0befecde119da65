"""The interface to the studies, for notebooks and scripts.

It draws samples from the true densities, evaluates estimates as the studies do, and gives access to
the published results. docs/notebooks.md lists its functions. Importing it does not import seaborn,
scikit-learn or a study's own modules; each function imports those that it needs.

Examples
--------
>>> from study import api
>>> (x,) = api.draw_samples("bimodal", n=200, replication_count=1)
>>> estimate = api.fit_method(x, "akde")
>>> list(api.compute_errors("bimodal", estimate.pdf, x, ["L1", "ISE"]))
['L1', 'ISE']
"""

from study.api.figures import build_figure, list_figures
from study.api.plotting import apply_theme, get_density_title, get_method_style, plot_true_density
from study.api.selection import simulate_selection_data, train_classifiers
from study.api.simulation import (
    compute_errors,
    compute_log_scores,
    draw_samples,
    fit_method,
    list_densities,
    list_methods,
)
from study.api.summaries import list_summaries, read_summary
from study.api.tables import build_table, list_tables
from study.densities import get_true_density

__all__ = [
    "apply_theme",
    "build_figure",
    "build_table",
    "compute_errors",
    "compute_log_scores",
    "draw_samples",
    "fit_method",
    "get_density_title",
    "get_method_style",
    "get_true_density",
    "list_densities",
    "list_figures",
    "list_methods",
    "list_summaries",
    "list_tables",
    "plot_true_density",
    "read_summary",
    "simulate_selection_data",
    "train_classifiers",
]
