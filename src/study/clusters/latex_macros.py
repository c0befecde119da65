"""The numbers on clustering in the paper's text."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from densitylab.mixture.fitting import MixtureOptions
from study.clusters.analysis import count_rejections, pool_clustering_ratios
from study.clusters.claims import compare_clusterers, evaluate_em_claim
from study.engine.ranking import SIGNIFICANCE_LEVEL
from study.report import latex, style

_NOMINAL_LEVEL = MixtureOptions().alpha  # Of the ψ test.


def write_cluster_macros(
    counts: pd.DataFrame, ratios: pd.DataFrame, level: pd.DataFrame, path: Path
) -> None:
    """Write the ``clusters/...`` macros from the summaries of counts, MAE ratios and rejections."""
    macros = (
        _format_count_macros(counts)
        | _format_change_macros(ratios)
        | _format_level_macros(count_rejections(level))
    )
    latex.write_macros(path, "clusters", macros)


def _format_count_macros(counts: pd.DataFrame) -> dict[str, str]:
    """Format each clustering's mean cluster count, and the design of the experiment."""
    macros = {}
    groups = counts.groupby("method")
    standard_errors = groups["se"].apply(lambda se: np.hypot.reduce(se) / len(se))
    for clustering, mean in groups["mean"].mean().items():
        se_text = latex.format_decimal(standard_errors[clustering], 2)
        macros[f"count-{clustering}"] = f"{latex.format_decimal(mean, 2)} ({se_text})"
    return macros | {
        "replications": latex.format_count(counts["replications"].max()),
        "failures": latex.format_count(counts["failures"].sum()),
        "alpha": f"{_NOMINAL_LEVEL:g}",
        "resamples": latex.format_count(MixtureOptions().resamples),
    }


def _format_change_macros(ratios: pd.DataFrame) -> dict[str, str]:
    """Format each clustering's change in MAE, overall and at the largest size, and the verdict."""
    overall, by_size = pool_clustering_ratios(ratios, []), pool_clustering_ratios(ratios, ["n"])
    at_largest_size = by_size[by_size["n"] == by_size["n"].max()]
    macros = {
        f"{prefix}-{row.clustering}": _format_percent_with_se(row.ratio - 1, row.se, "+")
        for prefix, table in {"change": overall, "large": at_largest_size}.items()
        for row in table.itertuples()
    }
    estimator_signs = compare_clusterers(ratios, "estimator")
    density_signs = compare_clusterers(ratios, "density").groupby("density", sort=False).min()
    density_names = density_signs.index.map(
        lambda density: latex.escape_text(style.format_density_title(density).lower())
    )
    return macros | {
        "verdict": evaluate_em_claim(ratios),
        "contests": latex.format_count(len(estimator_signs)),
        "em-wins": latex.format_count((estimator_signs > 0).sum()),
        "em-losses": latex.format_count((estimator_signs < 0).sum()),
        "densities-won": latex.format_list(density_names[density_signs > 0]),
        "densities-lost": latex.format_count((density_signs < 0).sum()),
    }


def _format_level_macros(cells: pd.DataFrame) -> dict[str, str]:
    """Format the ψ test's rejection rates in `cells`, a result of `count_rejections`."""
    exact = cells[cells["method"] == "exact"]
    at_largest_size = exact[exact["n"] == exact["n"].max()]
    nominal_se = math.sqrt(_NOMINAL_LEVEL * (1 - _NOMINAL_LEVEL) / cells["tested"].max())
    return {
        "level-replications": latex.format_count((cells["tested"] + cells["failures"]).max()),
        "level-failures": latex.format_count(cells["failures"].sum()),
        "level-se": latex.format_decimal(100 * nominal_se, 1),
        "level-cells": latex.format_count(len(cells)),
        "level-largest": str(cells["n"].max()),
        "level-exact": _format_rate(exact["rejected"], exact["tested"]),
        "level-large": _format_rate(at_largest_size["rejected"], at_largest_size["tested"]),
        "level-found": _format_rate(exact["rejected_and_found"], exact["found"]),
        "level-excessive": latex.format_count(
            _count_cells_above_level(cells["rejected"], cells["tested"])
        ),
        "level-excessive-found": latex.format_count(
            _count_cells_above_level(cells["rejected_and_found"], cells["found"])
        ),
    }


def _count_cells_above_level(rejection_counts: pd.Series, sample_counts: pd.Series) -> int:
    """Count the cells whose rejection rate significantly exceeds the nominal level.

    The tests are binomial, with Bonferroni's correction for the number of cells.
    """
    p_values = stats.binom.sf(rejection_counts - 1, sample_counts, _NOMINAL_LEVEL)
    return int((p_values < SIGNIFICANCE_LEVEL / len(p_values)).sum())


def _format_rate(rejection_counts: pd.Series, sample_counts: pd.Series) -> str:
    """Format the rejection rate over all cells, with its binomial standard error."""
    total = sample_counts.sum()
    rate = rejection_counts.sum() / total if total else math.nan
    return _format_percent_with_se(rate, math.sqrt(rate * (1 - rate) / max(total, 1)))


def _format_percent_with_se(proportion: float, se: float, sign: str = "") -> str:
    """Format `proportion` as a percentage, followed by its `se` in parentheses."""
    return f"{latex.format_percent(proportion, 1, sign)}~({latex.format_decimal(100 * se, 1)})"
