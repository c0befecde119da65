"""The comparison's tables and its list of heatmaps, for the paper."""

from pathlib import Path

import pandas as pd

from study.comparison.analysis import aggregate_rankings
from study.report import latex, style
from study.tuning.variants import pool_ratios


def write_ranking_table(ranked: pd.DataFrame, path: Path) -> None:
    """Write each method's wins, ties and ratios to the best, from a result of `rank_methods`."""

    def format_metric(row: pd.Series) -> list[str]:
        counts = [latex.format_count(row[name]) for name in ("win_count", "tie_count")]
        ratios = [latex.format_decimal(row[name], 2) for name in ("mean_ratio", "max_ratio")]
        return counts + ratios

    totals = aggregate_rankings(ranked)
    mae, mape = totals.loc["MAE"], totals.loc["MAPE"]
    header_rows = [
        ["", r"\multicolumn{4}{c}{Mean MAE}", r"\multicolumn{4}{c}{Median MAPE}", ""],
        r"\cmidrule(lr){2-5}\cmidrule(lr){6-9}",
        ["Method", *2 * ["Won", "Tied", "Typical", "Worst"], "Failed fits"],
    ]
    body_rows = [
        [
            format_method_label(method),
            *format_metric(mae.loc[method]),
            *format_metric(mape.loc[method]),
            latex.format_count(mae.loc[method, "failure_count"]),
        ]
        for method in mae.index
    ]
    latex.write_table(path, "l" + 9 * "r", header_rows, body_rows)


def write_stability_table(stability: pd.DataFrame, path: Path) -> None:
    """Write the percentage of clear and of repeated rankings, by metric and replication count."""
    columns = ["winner_clear", "intervals", "pairs", "same_winner", "same_order"]
    proportions = stability.groupby(["metric", "replications"])[columns].mean()
    header_rows = [
        ["", "", r"\multicolumn{3}{c}{Clear}", r"\multicolumn{2}{c}{As in the other samples}"],
        r"\cmidrule(lr){3-5}\cmidrule(lr){6-7}",
        ["Mean", "Replications", "Winner", "Order", "Order, paired", "Winner", "Order"],
    ]
    body_rows = [
        [
            metric,
            latex.format_count(replication_count),
            *(latex.format_decimal(100 * proportion, 1) for proportion in row),
        ]
        for (metric, replication_count), row in proportions.iterrows()
    ]
    latex.write_table(path, "l" + 6 * "r", header_rows, body_rows)


def write_variant_table(variants: pd.DataFrame, path: Path) -> None:
    """Write each variant's percentage change in MAE, from summaries of `summarise_variants`."""
    pooled = variants.groupby(["method", "variant"], sort=False).apply(pool_ratios)
    header_rows = [["Method", "Variant", "Pooled", "Standard error", "Lowest cell", "Highest cell"]]
    body_rows = [
        [
            format_method_label(method),
            rf"\texttt{{{latex.escape_text(variant.removeprefix(method).strip())}}}",
            latex.format_decimal(100 * (row["ratio"] - 1), 2, "+"),
            latex.format_decimal(100 * row["se"], 2),
            latex.format_decimal(100 * (row["min_ratio"] - 1), 1, "+"),
            latex.format_decimal(100 * (row["max_ratio"] - 1), 1, "+"),
        ]
        for (method, variant), row in pooled.iterrows()
    ]
    latex.write_table(path, "llrrrr", header_rows, body_rows)


def write_heatmap_list(summary: pd.DataFrame, path: Path) -> None:
    r"""Write a ``\heatmap`` command, which includes one figure, for each density in `summary`."""
    lines = (
        rf"\heatmap{{{density}}}{{{latex.escape_text(style.format_density_title(density))}}}"
        for density in summary["density"].unique()
    )
    latex.write_lines(path, lines)


def format_method_label(method: str) -> str:
    """Return the label of `method`, escaped for LaTeX."""
    return latex.escape_text(style.get_method_label(method))
