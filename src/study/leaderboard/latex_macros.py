"""The LaTeX macros for the leaderboard's results in the text of the paper."""

import math
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from study.leaderboard.claims import Target, evaluate_targets
from study.leaderboard.labels import escape_method_label
from study.leaderboard.rankings import (
    METRICS,
    MIN_CELL_COVERAGE,
    Rankings,
    compute_score_differences,
)
from study.leaderboard.recommendations import format_recommendation_macros
from study.leaderboard.summaries import REFERENCE_METHOD
from study.report.latex import (
    format_count,
    format_decimal,
    format_list,
    format_percent,
    write_macros,
)


def write_leaderboard_macros(
    path: Path,
    rankings: Rankings,
    summary: pd.DataFrame,
    band_summary: pd.DataFrame,
    real_summary: pd.DataFrame,
) -> None:
    """Write the macros ``leaderboard/...`` to `path`."""
    macros = (
        _format_design_macros(rankings, summary, band_summary)
        | _format_rank_macros(rankings)
        | _format_real_data_macros(rankings, real_summary)
        | format_recommendation_macros(rankings)
        | _format_target_macros(list(evaluate_targets(rankings, band_summary)))
    )
    write_macros(path, "leaderboard", macros)


def _format_design_macros(
    rankings: Rankings, summary: pd.DataFrame, band_summary: pd.DataFrame
) -> dict[str, str]:
    """Format the numbers of methods, densities, cells, fits and failures."""
    l1_rows = summary[summary["metric"] == "L1"]
    reference_rows = l1_rows[l1_rows["method"] == REFERENCE_METHOD]
    coverage_rows = band_summary[band_summary["metric"] == "coverage"]
    macros = {
        "ours": format_count(len(rankings.own_methods)),
        "peers": format_count(len(rankings.peers)),
        "sizes": format_list(str(n) for n in sorted(l1_rows["n"].unique())),
        "largest": str(l1_rows["n"].max()),
        "replications": format_count(l1_rows["replications"].max()),
        "fits": format_count(l1_rows["replications"].sum()),
        "failures": format_count(l1_rows["failures"].sum()),
        "auto-failures": format_count(reference_rows["failures"].sum()),
        "band-replications": format_count(band_summary["replications"].max()),
        "band-failures": format_count(coverage_rows["failures"].sum()),
        "band-limit": format_percent(MIN_CELL_COVERAGE),
    }
    reference_cells = rankings.cells[rankings.cells["method"] == REFERENCE_METHOD]
    for set_name, cells in reference_cells.groupby("set"):
        macros[f"{set_name}-densities"] = format_count(cells["density"].nunique())
        for metric in METRICS:
            macros[f"{set_name}-{metric}-cells"] = format_count((cells["metric"] == metric).sum())
    return macros


def _format_rank_macros(rankings: Rankings) -> dict[str, str]:
    """Format each set's best method by L1 rank, and how ``auto`` compares with the peers."""
    macros: dict[str, str] = {}
    best_peer_cells = rankings.compare_with_best_peer().query("metric == 'L1'")
    for set_name, cells in rankings.compute_ranks().query("metric == 'L1'").groupby("set"):
        mean_ranks = cells.groupby("method")["rank"].mean()
        ratios = best_peer_cells.loc[best_peer_cells["set"] == set_name, "ratio"]
        macros |= {
            f"{set_name}-leader": escape_method_label(mean_ranks.idxmin()),
            f"{set_name}-auto-rank": format_decimal(mean_ranks[REFERENCE_METHOD], 1),
            f"{set_name}-ahead-cells": format_count((ratios < 1).sum()),
            f"{set_name}-worst-cell": format_decimal(ratios.max(), 2),
        }
    return macros


def _format_real_data_macros(rankings: Rankings, real_summary: pd.DataFrame) -> dict[str, str]:
    """Format the size of the experiment on real data, its best method and its best peer."""
    differences = compute_score_differences(real_summary)
    # A method that has no score on some column is last, so that it gains nothing by failing.
    mean_differences = differences.mean(skipna=False).fillna(-math.inf)
    best_peer = mean_differences[rankings.peers].idxmax()
    return {
        "real-columns": format_count(len(differences)),
        "real-replications": format_count(real_summary["replications"].max()),
        "real-failures": format_count(real_summary["failures"].sum()),
        "real-scores": format_count(real_summary["replications"].sum()),
        "real-leader": escape_method_label(mean_differences.idxmax()),
        "real-best-peer": escape_method_label(best_peer),
        "real-gain": format_decimal(differences[best_peer].mean(), 3, "+"),
        "real-gain-se": format_decimal(differences[best_peer].sem(), 3),
        "real-ahead": format_count((differences[best_peer] < 0).sum()),
    }


def _format_target_macros(targets: Sequence[Target]) -> dict[str, str]:
    """Format each target's value, range and verdict, and the number of `targets` that are met."""
    macros: dict[str, str] = {}
    for target in targets:
        macros |= {
            target.key: target.format_value(target.value),
            f"{target.key}-se": target.format_value(target.se),
            f"{target.key}-about": target.deciding_case,
            f"{target.key}-goal": target.format_range(),
            f"{target.key}-verdict": target.verdict,
        }
    met_count = sum(target.is_met for target in targets)
    return macros | {"aims": str(len(targets)), "aims-met": str(met_count)}
