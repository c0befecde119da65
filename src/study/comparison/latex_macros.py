"""The comparison's numbers in the paper's text."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from study.comparison import claims
from study.comparison.analysis import aggregate_rankings, compute_clustering_gain
from study.comparison.tables import format_method_label
from study.engine.ranking import SIGNIFICANCE_LEVEL, rank_methods
from study.report import latex, style
from study.tuning.sensitivity import pool_log_likelihoods
from study.tuning.variants import pool_ratios

_BINNING_TOLERANCE = 0.02  # The acceptable relative change in a cell's MAE from binning.


def write_comparison_macros(
    summary: pd.DataFrame,
    pairs: pd.DataFrame,
    sensitivity: pd.DataFrame,
    choices: pd.DataFrame,
    binning: pd.DataFrame,
    path: Path,
) -> None:
    """Write the ``comparison/...`` macros from the summaries of the study's four experiments."""
    ranked = rank_methods(summary, pairs)
    macros = (
        _format_design_macros(ranked)
        | _format_ranking_macros(aggregate_rankings(ranked))
        | _format_clustering_macros(compute_clustering_gain(summary, pairs))
        | _format_gaussian_macros(ranked)
        | _format_sensitivity_macros(sensitivity)
        | _format_binning_macros(binning)
        | {"choices-replications": latex.format_count(choices["replications"].max())}
    )
    latex.write_macros(path, "comparison", macros)


def write_claim_macros(
    summary: pd.DataFrame, pairs: pd.DataFrame, stability: pd.DataFrame, path: Path
) -> None:
    """Write the ``claim/...`` macros, which hold the verdicts on the source's claims."""
    latex.write_macros(path, "claim", claims.evaluate_claims(summary, pairs, stability))


def _format_design_macros(ranked: pd.DataFrame) -> dict[str, str]:
    """Format the size of the design and the precision of its results."""
    mae, mape = ranked[ranked["metric"] == "MAE"], ranked[ranked["metric"] == "MAPE"]
    cells = mae.groupby(["density", "n"])
    replication_counts = cells["replications"].max()
    return {
        "densities": latex.format_count(mae["density"].nunique()),
        "methods": latex.format_count(mae["method"].nunique()),
        "sizes": latex.format_list(str(n) for n in sorted(mae["n"].unique())),
        "smallest": str(mae["n"].min()),
        "largest": str(mae["n"].max()),
        "cells": latex.format_count(len(replication_counts)),
        "replications": latex.format_count(replication_counts.max()),
        "samples": latex.format_count(replication_counts.sum()),
        "fits": latex.format_count(mae["replications"].sum()),
        "failures": latex.format_count(mae["failures"].sum()),
        "largest-relative-se": latex.format_percent((mae["se"] / mae["mean"]).max(), 1),
        "clear-winners": latex.format_count((~cells["tied"].any()).sum()),
        "mape-mean-over-median": latex.format_decimal((mape["mean"] / mape["median"]).max(), 1),
    }


def _format_ranking_macros(totals: pd.DataFrame) -> dict[str, str]:
    """Format each method's and the best method's `totals`, a result of `aggregate_rankings`."""
    macros: dict[str, str] = {}
    for method, row in totals.loc["MAE"].reindex(claims.ALL_METHODS).iterrows():
        macros |= {
            f"{method}-won": latex.format_decimal(row["win_count"], 0),
            f"{method}-worst": latex.format_decimal(row["max_ratio"], 1),
        }
    for metric in ("MAE", "MAPE"):
        table = totals.loc[metric]
        best_method = table["mean_ratio"].idxmin()
        best = table.loc[best_method]
        methods_without_wins = table.index[table["win_count"] == 0]
        macros |= {
            f"{metric}-leader": format_method_label(best_method),
            f"{metric}-leader-won": latex.format_count(best["win_count"]),
            f"{metric}-leader-behind": latex.format_percent(best["mean_ratio"] - 1),
            f"{metric}-leader-worst": latex.format_decimal(best["max_ratio"], 1),
            f"{metric}-least-worst": latex.format_decimal(table["max_ratio"].min(), 1),
            f"{metric}-most-won": latex.format_count(table["win_count"].max()),
            f"{metric}-never": latex.format_list(map(format_method_label, methods_without_wins)),
        }
    return macros


def _format_clustering_macros(gain: pd.DataFrame) -> dict[str, str]:
    """Format the effect of clustering on the MAE, by density, by method and by sample size."""
    gain = gain[gain["metric"] == "MAE"]
    density_ratios = gain.groupby("density")["ratio"].agg(stats.gmean).sort_values()
    improved = density_ratios[density_ratios < 1]
    macros = {
        "helped-densities": latex.format_count(len(improved)),
        "helped-names": latex.format_list(
            latex.escape_text(style.format_density_name(density)) for density in improved.index
        ),
        "helped-change": _format_pooled_change(improved),
        "others-change": _format_pooled_change(density_ratios.drop(improved.index)),
    }
    groups = {method: gain[gain["method"] == method] for method in claims.PLAIN_METHODS}
    groups |= {
        "all": gain,
        "small": gain[gain["n"] == gain["n"].min()],
        "large": gain[gain["n"] == gain["n"].max()],
    }
    for name, cells in groups.items():
        macros |= {
            f"gain-{name}": _format_pooled_change(cells["ratio"]),
            f"helped-{name}": latex.format_count((cells["effect"] < 0).sum()),
            f"harmed-{name}": latex.format_count((cells["effect"] > 0).sum()),
            f"compared-{name}": latex.format_count(len(cells)),
        }
    return macros


def _format_pooled_change(ratios: pd.Series) -> str:
    """Format the geometric mean of `ratios` as a signed percentage change."""
    return latex.format_percent(np.expm1(np.log(ratios).mean()), sign="+")


def _format_gaussian_macros(ranked: pd.DataFrame) -> dict[str, str]:
    """Format the MAEs on the Gaussian, which are the only errors that the source's text states."""
    mae = ranked[ranked["metric"] == "MAE"].set_index(["density", "method", "n"])["mean"]
    return {
        f"gaussian-{method}-{n}": latex.format_decimal(
            mae.get(("gaussian", method, n), math.nan), 4
        )
        for method in ("ppde", "lsde")
        for n in (50, 3200)
    }


def _format_sensitivity_macros(summary: pd.DataFrame) -> dict[str, str]:
    """Format the chosen sensitivity, and each candidate's loss in log-likelihood against it."""
    log_likelihoods = pool_log_likelihoods(summary)
    losses = log_likelihoods.max() - log_likelihoods
    return {
        "sensitivity": f"{log_likelihoods.idxmax():g}",
        "sensitivity-candidates": latex.format_list(f"{value:g}" for value in losses.index),
        "sensitivity-losses": latex.format_list(latex.format_decimal(loss, 4) for loss in losses),
        "sensitivity-replications": latex.format_count(summary["replications"].max()),
    }


def _format_binning_macros(cells: pd.DataFrame) -> dict[str, str]:
    """Format the effect of binning, and count the `cells` significantly beyond its tolerance."""
    pooled = cells.groupby("variant").apply(pool_ratios)
    t_statistics = ((cells["ratio"] - 1).abs() - _BINNING_TOLERANCE) / cells["se"]
    critical_values = stats.t.isf(SIGNIFICANCE_LEVEL / len(cells), cells["replications"] - 1)
    return {
        "binning-pooled": latex.format_percent((pooled["ratio"] - 1).abs().max(), 2),
        "binning-limit": latex.format_percent(_BINNING_TOLERANCE),
        "binning-beyond": latex.format_count((t_statistics > critical_values).sum()),
        "binning-cells": latex.format_count(len(cells)),
        "binning-replications": latex.format_count(cells["replications"].max()),
    }
