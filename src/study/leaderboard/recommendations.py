"""The LaTeX macros that support the paper's recommendations on which method to use."""

import math

import pandas as pd
from scipy import stats

from study.densities import marron_wand
from study.leaderboard.rankings import DENSITY_SETS, METRICS, Rankings
from study.report.latex import MISSING_VALUE, format_count, format_decimal

# The methods whose pooled ratios the text quotes.
_QUOTED_METHODS = (
    "neural",
    "selector",
    "gmm",
    "lsde",
    "kde",
    "pade1",
    "pade2",
    "scipy_kde",
    "arviz_adaptive",
)
_DISCONTINUOUS_DENSITIES = ("exponential", "uniform", "arcsine")  # with a jump or a pole
_MIXTURE_PEERS = ("r_mclust", "sklearn_gmm_bic")


def format_recommendation_macros(rankings: Rankings) -> dict[str, str]:
    """Format the error ratios and the cell counts that the recommendations quote."""
    return (
        _format_pooled_ratios(rankings)
        | _format_gmm_ratios(rankings)
        | _format_best_peer_ratios(rankings)
        | _format_lost_cells(rankings)
    )


def _format_pooled_ratios(rankings: Rankings) -> dict[str, str]:
    """Format the ratio of each quoted method's error to that of ``auto``, by set and metric."""
    ratios = rankings.pool_ratios()["ratio"]
    return {
        f"{set_name}-{method}{suffix}": format_decimal(
            ratios.get((set_name, metric, method), math.nan), 2
        )
        for set_name in DENSITY_SETS
        for metric, suffix in (("L1", ""), ("ISE", "-ISE"))
        for method in _QUOTED_METHODS
    }


def _format_gmm_ratios(rankings: Rankings) -> dict[str, str]:
    """Format the L1 ratio of ``gmm`` on the Marron-Wand mixtures, at the extreme sample sizes."""
    cells = rankings.cells.query("metric == 'L1' and method == 'gmm'")
    mixture_cells = cells[cells["density"].isin(marron_wand.MIXTURES)]
    return {
        f"gmm-on-mixtures-{size_name}": _format_geometric_mean(
            mixture_cells.loc[mixture_cells["n"] == n, "ratio"]
        )
        for size_name, n in (("small", cells["n"].min()), ("large", cells["n"].max()))
    }


def _format_best_peer_ratios(rankings: Rankings) -> dict[str, str]:
    """Format the lowest pooled ratio of any peer, on subsets of the benchmark's cells."""
    cells = rankings.cells.query("set == 'benchmark'").dropna(subset="ratio")
    cells = cells[cells["method"].isin(rankings.peers)]
    subset_masks = {
        "small": cells["n"] == cells["n"].min(),
        "large": cells["n"] == cells["n"].max(),
        "mixtures": cells["density"].isin(marron_wand.MIXTURES),
        "edges": cells["density"].isin(_DISCONTINUOUS_DENSITIES),
        "no-edges": ~cells["density"].isin(_DISCONTINUOUS_DENSITIES),
    }
    macros = {}
    for subset_name, mask in subset_masks.items():
        for metric in METRICS:
            ratios = cells[mask & (cells["metric"] == metric)].groupby("method")["ratio"]
            best_ratio = ratios.agg(stats.gmean).min()
            macros[f"lead-{subset_name}-{metric}"] = format_decimal(best_ratio, 2)
    return macros


def _format_lost_cells(rankings: Rankings) -> dict[str, str]:
    """Describe the benchmark cells in which some peer has a lower L1 than ``auto``."""
    cells = rankings.compare_with_best_peer().query(
        "set == 'benchmark' and metric == 'L1' and ratio > 1"
    )
    return {
        "behind-cells": format_count(len(cells)),
        "behind-mixture-fits": format_count(cells["method"].isin(_MIXTURE_PEERS).sum()),
        "behind-typically": _format_geometric_mean(cells["ratio"]),
    }


def _format_geometric_mean(ratios: pd.Series) -> str:
    """Format the geometric mean of `ratios`, or a missing value if there are none."""
    return format_decimal(stats.gmean(ratios), 2) if len(ratios) else MISSING_VALUE
