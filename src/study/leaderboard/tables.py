"""The leaderboard's LaTeX tables."""

import math
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from study.leaderboard import real_data
from study.leaderboard.claims import evaluate_targets
from study.leaderboard.labels import escape_density_title, escape_method_label
from study.leaderboard.rankings import (
    DENSITY_SETS,
    METRICS,
    Rankings,
    compute_score_differences,
    summarise_coverage,
)
from study.leaderboard.summaries import REFERENCE_METHOD
from study.report.latex import MISSING_VALUE, escape_text, format_count, format_decimal, write_table

# A header that spans the two metrics of each density set, and the rules below those headers.
_SET_HEADERS = [rf"\multicolumn{{2}}{{c}}{{{title}}}" for title in DENSITY_SETS.values()]
_SET_RULES = r"\cmidrule(lr){2-3}\cmidrule(lr){4-5}"


def write_leaderboard_tables(
    output_directory: Path,
    rankings: Rankings,
    summary: pd.DataFrame,
    times: pd.DataFrame,
    band_summary: pd.DataFrame,
    real_summary: pd.DataFrame,
) -> None:
    """Write all the tables into `output_directory`."""
    _write_target_table(output_directory / "aims.tex", rankings, band_summary)
    _write_ranking_table(output_directory / "standings.tex", rankings, summary, times, real_summary)
    _write_ablation_table(output_directory / "ablations.tex", rankings)
    _write_cell_table(output_directory / "cells.tex", rankings)
    _write_band_table(output_directory / "band.tex", band_summary)
    _write_real_data_table(output_directory / "real.tex", rankings, real_summary)


def _write_target_table(path: Path, rankings: Rankings, band_summary: pd.DataFrame) -> None:
    """Tabulate each target's range, measured value and verdict."""
    body_rows = [
        [
            target.title,
            target.format_range(),
            target.format_value(target.value),
            target.format_value(target.se),
            target.verdict,
        ]
        for target in evaluate_targets(rankings, band_summary)
    ]
    header_rows = [["Measure", "Aim", "Found", "Standard error", "Verdict"]]
    write_table(path, "llrrl", header_rows, body_rows)


def _write_ranking_table(
    path: Path,
    rankings: Rankings,
    summary: pd.DataFrame,
    times: pd.DataFrame,
    real_summary: pd.DataFrame,
) -> None:
    """Tabulate each ranked method's pooled ratios, failures, CPU time and score on real data.

    Our own methods come first, then the peers, each sorted by L1 on the benchmark. The time is in
    milliseconds, at the largest sample size.
    """
    pooled, differences = rankings.pool_ratios(), compute_score_differences(real_summary)
    failure_counts = summary[summary["metric"] == "L1"].groupby("method")["failures"].sum()
    seconds = times[times["n"] == times["n"].max()].set_index("method")["seconds"]

    def format_rows(methods: Sequence[str]) -> list[list[str]]:
        l1_ratios = pooled.loc["benchmark", "L1"].loc[methods, "ratio"]
        return [
            [
                escape_method_label(method),
                *_format_ratios(pooled, method),
                format_count(failure_counts[method]),
                format_decimal(1000 * seconds[method], 2),
                _format_with_se(differences[method].mean(), differences[method].sem(), 3, "+"),
            ]
            for method in l1_ratios.sort_values(kind="stable").index
        ]

    header_rows = [
        ["", *_SET_HEADERS, "", "", ""],
        _SET_RULES,
        ["Method", *2 * METRICS, "Failed", "Time", "Real data"],
    ]
    body_rows = [*format_rows(rankings.own_methods), r"\midrule", *format_rows(rankings.peers)]
    write_table(path, "l" + 7 * "r", header_rows, body_rows)


def _write_ablation_table(path: Path, rankings: Rankings) -> None:
    """Tabulate the pooled ratios of ``auto`` and of each ablation."""
    pooled = rankings.pool_ratios()
    header_rows = [["", *_SET_HEADERS], _SET_RULES, ["Variant", *2 * METRICS]]
    body_rows = [
        [escape_method_label(method), *_format_ratios(pooled, method, 3)]
        for method in [REFERENCE_METHOD, *rankings.ablations]
    ]
    write_table(path, "lrrrr", header_rows, body_rows)


def _write_cell_table(path: Path, rankings: Rankings) -> None:
    """Tabulate, for each cell, the ratio of the L1 of ``auto`` to that of the best peer."""
    cells = rankings.compare_with_best_peer().query("metric == 'L1'").set_index(["density", "n"])
    sizes = sorted(rankings.cells["n"].unique())

    def format_cell(density: str, n: int) -> list[str]:
        if (density, n) not in cells.index:
            return [MISSING_VALUE, ""]
        cell = cells.loc[density, n]
        peer_label = escape_method_label(cell["method"])
        return [_format_with_se(cell["ratio"], cell["se"]), rf"{{\scriptsize {peer_label}}}"]

    body_rows: list[list[str] | str] = []
    for _, set_cells in rankings.cells.groupby("set", sort=False):
        if body_rows:
            body_rows.append(r"\midrule")
        for density in set_cells["density"].unique():
            entries = [entry for n in sizes for entry in format_cell(density, n)]
            body_rows.append([escape_density_title(density), *entries])
    header_rows = [["Density", *(rf"\multicolumn{{2}}{{c}}{{$n={n}$}}" for n in sizes)]]
    write_table(path, "l" + len(sizes) * r"r@{\ }l", header_rows, body_rows)


def _write_band_table(path: Path, band_summary: pd.DataFrame) -> None:
    """Tabulate the band's coverage and width at each sample size, and over all cells."""
    cells_by_label = {str(n): cells for n, cells in band_summary.groupby("n")}
    body_rows = []
    for label, cells in (cells_by_label | {"All": band_summary}).items():
        statistics = summarise_coverage(cells)
        body_rows.append(
            [
                label,
                _format_with_se(100 * statistics["coverage"], 100 * statistics["coverage_se"], 1),
                format_decimal(100 * statistics["min_coverage"], 1),
                _format_with_se(100 * statistics["pass_rate"], 100 * statistics["pass_rate_se"], 0),
                _format_with_se(statistics["width"], statistics["width_se"], 3),
            ]
        )
    header_rows = [["$n$", r"Coverage (\%)", r"Lowest cell (\%)", r"Cells that pass (\%)", "Width"]]
    write_table(path, "lrrrr", header_rows, body_rows)


def _write_real_data_table(path: Path, rankings: Rankings, real_summary: pd.DataFrame) -> None:
    """Tabulate the score and rank of ``auto`` on each column of real data, and the best peer."""
    reference_rows = real_summary[real_summary["method"] == REFERENCE_METHOD].set_index("density")
    body_rows = []
    for column_name, differences in compute_score_differences(real_summary).iterrows():
        column, reference = real_data.COLUMNS[column_name], reference_rows.loc[column_name]
        peer_differences = differences[rankings.peers].dropna()
        has_peer = not peer_differences.empty
        body_rows.append(
            [
                escape_text(column.title),
                escape_text(column.credit),
                format_count(reference["n"]),
                _format_with_se(reference["mean"], reference["se"], 3),
                format_decimal(
                    differences.rank(ascending=False, method="min")[REFERENCE_METHOD], 0
                ),
                escape_method_label(peer_differences.idxmax()) if has_peer else MISSING_VALUE,
                format_decimal(peer_differences.max(), 3, "+"),
            ]
        )
    header_rows = [["Column", "Source", "$n$", "Score", "Rank", "Best peer", "Gain"]]
    write_table(path, "llrrrlr", header_rows, body_rows)


def _format_ratios(pooled: pd.DataFrame, method: str, digits: int = 2) -> list[str]:
    """Format the `pooled` ratios of `method`, for each density set and metric."""
    index = [(set_name, metric, method) for set_name in DENSITY_SETS for metric in METRICS]
    return [
        _format_with_se(row.ratio, row.se, digits) for row in pooled.reindex(index).itertuples()
    ]


def _format_with_se(value: float, se: float, digits: int = 2, sign: str = "") -> str:
    """Format `value`, followed by its standard error `se` in parentheses and in a smaller font."""
    if not math.isfinite(value):
        return MISSING_VALUE
    return rf"{format_decimal(value, digits, sign)}\,{{\scriptsize({format_decimal(se, digits)})}}"
