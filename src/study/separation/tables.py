"""The LaTeX tables of the separation study."""

import math
from pathlib import Path

import pandas as pd

from study.report import latex
from study.separation.claims import CLAIMS, COMPARED_METHODS, Claim
from study.separation.labels import (
    CLOUD_METHODS,
    COUNT_METHODS,
    ERROR_METHODS,
    FACTOR_LABELS,
    METHOD_LABELS,
    format_level,
    format_percentage_points,
)
from study.separation.summaries import list_cloud_shapes, read_summary


def write_separation_tables(summary_path: Path, output_directory: Path) -> None:
    """Write the three tables for the summary in `summary_path` to `output_directory`."""
    summary = read_summary(summary_path)
    _write_claim_table(summary, output_directory / "claims.tex")
    _write_factor_table(summary, output_directory / "cells.tex")
    _write_cloud_table(summary, output_directory / "clouds.tex")


def _write_claim_table(summary: pd.DataFrame, path: Path) -> None:
    """Write each claim's statistic for each compared method, and its verdict."""
    header_rows = [
        ["Quality", *(METHOD_LABELS[method] for method in COMPARED_METHODS), "The claim"]
    ]
    body_rows = [
        [
            claim.quality,
            *(_format_claim_cell(summary, claim, method) for method in COMPARED_METHODS),
            claim.compute_verdict(summary),
        ]
        for claim in CLAIMS
    ]
    latex.write_table(path, r"lrrrr@{\qquad}l", header_rows, body_rows)


def _write_factor_table(summary: pd.DataFrame, path: Path) -> None:
    """Write the misclassification rates and the count accuracies at every level of every factor."""
    header_rows = [
        ["", r"\multicolumn{7}{c}{Points misclassified}", r"\multicolumn{3}{c}{Number right}"],
        r"\cmidrule(lr){2-8}\cmidrule(lr){9-11}",
        ["Level", *(METHOD_LABELS[method] for method in ERROR_METHODS + COUNT_METHODS)],
    ]
    body_rows: list[list[str] | str] = []
    for factor, factor_label in FACTOR_LABELS.items():
        body_rows.append(rf"\multicolumn{{11}}{{l}}{{\emph{{{factor_label}}}}} \\")
        for level in summary.loc[factor, "error", "bayes"].index:
            error_cells = [
                _format_mean_and_se(summary, (factor, "error", method, level), digits=1)
                for method in ERROR_METHODS
            ]
            accuracy_cells = [
                _format_mean_and_se(summary, (factor, "right", method, level), digits=0)
                for method in COUNT_METHODS
            ]
            body_rows.append([format_level(factor, level), *error_cells, *accuracy_cells])
    latex.write_table(path, 11 * "r", header_rows, body_rows)


def _write_cloud_table(summary: pd.DataFrame, path: Path) -> None:
    """Write the rate of false splits for each sample size, method and cloud shape."""
    shapes = list_cloud_shapes(summary)
    shape_count = len(shapes)
    method_headers = [
        rf"\multicolumn{{{shape_count}}}{{c}}{{{METHOD_LABELS[method]}}}"
        for method in CLOUD_METHODS
    ]
    header_rows = [
        ["", *method_headers],
        rf"\cmidrule(lr){{2-{shape_count + 1}}}"
        rf"\cmidrule(lr){{{shape_count + 2}-{2 * shape_count + 1}}}",
        ["$n$", *2 * [shape.capitalize() for shape in shapes]],
    ]
    split_rates = summary.assign(mean=1 - summary["mean"])
    body_rows = [
        [
            latex.format_count(n),
            *(
                _format_mean_and_se(split_rates, (shape, "right", method, n), digits=1)
                for method in CLOUD_METHODS
                for shape in shapes
            ),
        ]
        for n in summary.loc[shapes[0], "right", "separate"].index
    ]
    latex.write_table(path, (2 * shape_count + 1) * "r", header_rows, body_rows)


def _format_claim_cell(summary: pd.DataFrame, claim: Claim, method: str) -> str:
    """Format the statistic of `claim` for `method`, with a sign for whether the method passes.

    An asterisk marks a method that source C says lacks the quality.
    """
    statistic = claim.compute_statistic(summary, method)
    if math.isnan(statistic):
        text = "told"  # The method is given the number of components.
    elif claim.key == "amount":
        text = latex.format_decimal(statistic, 1) + r"$\times$"
    elif claim.key == "count":
        text = latex.format_percent(statistic)
    else:
        text = format_percentage_points(statistic)
    sign = "+" if claim.meets_criterion(statistic) else "-"
    asterisk = r"\rlap{$^*$}" if method in claim.criticised_methods else ""
    return f"{text} ${sign}${asterisk}"


def _format_mean_and_se(summary: pd.DataFrame, key: tuple[str, str, str, int], digits: int) -> str:
    """Format the mean and the standard error in row `key` in percent, with `digits` decimals."""
    if key not in summary.index:
        return latex.MISSING_VALUE
    mean, se = (
        latex.format_decimal(100 * summary.loc[key, column], digits) for column in ("mean", "se")
    )
    return rf"{mean}\,{{\tiny({se})}}"
