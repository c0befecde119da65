"""The Padé study's LaTeX tables."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from study.pade.labels import FENCE_SUFFIX, OUTLIER_GROUP, format_group_label
from study.pade.metrics import COMPARABLE_SCORES, METRICS, convert_to_loss
from study.report import latex, style
from study.report.verdicts import TestCounts

# The arrow shows whether a higher or a lower value is better.
_METRIC_HEADERS = [rf"$\{'up' if metric == 'CC' else 'down'}arrow$\,{metric}" for metric in METRICS]

type _Row = list[str] | str


def write_single_sample_tables(single_scores: pd.DataFrame, output_directory: Path) -> None:
    """Write Tables 1 to 12 in the source paper's layout, and singles.tex, which includes them."""
    macro_calls = []
    cells = _sort_cells(single_scores).groupby(["density", "n"], sort=False)
    for number, ((density, n), cell) in enumerate(cells, 1):
        values = _pivot_metrics(cell, "value")
        columns = [_format_with_best_in_bold(values[metric], metric, 4) for metric in METRICS]
        latex.write_table(
            output_directory / f"table-{number}.tex",
            "@{}lrrrrrr@{}",
            [["Method", *_METRIC_HEADERS]],
            _transpose_columns(columns),
        )
        macro_calls.append(rf"\padesingle{{{number}}}{{{_format_density(density)}}}{{{n}}}")
    latex.write_lines(output_directory / "singles.tex", macro_calls)


def write_mean_tables(summary: pd.DataFrame, wins: pd.DataFrame, output_directory: Path) -> None:
    """Write a table of means, standard errors and win percentages for each density."""

    def format_cell(cell: pd.DataFrame) -> Iterator[list[str]]:
        means, se, proportions = (_pivot_metrics(cell, name) for name in ("mean", "se", "share"))
        columns = []
        for metric in METRICS:
            columns.append(_format_means(means[metric], se[metric], metric, 4))
            columns.append(proportions[metric].map(lambda p: rf"\textit{{{100 * p:.0f}}}"))
        return _transpose_columns(columns)

    header = ["$n$", "Method", *(text for title in _METRIC_HEADERS for text in (title, r"\%"))]
    table = summary.merge(wins[["density", "n", "method", "metric", "share"]])
    column_spec = "rl" + 6 * r"l@{\,\,}r"
    _write_density_tables(table, format_cell, column_spec, [header], output_directory, "means")


def write_reference_tables(
    single_scores: pd.DataFrame, quantiles: pd.DataFrame, output_directory: Path
) -> None:
    """Write a table for each density, of our single-sample scores beside the reference values."""

    def format_cell(cell: pd.DataFrame) -> Iterator[list[str]]:
        own_values, reference_values = (_pivot_metrics(cell, name) for name in ("value", "printed"))
        columns = [
            _format_with_best_in_bold(values[metric], metric, 2 if metric == "WD" else 4)
            for metric in COMPARABLE_SCORES
            for values in (own_values, reference_values)
        ]
        return _transpose_columns(columns)

    metric_by_score = {score: metric for metric, score in COMPARABLE_SCORES.items()}
    comparable_scores = single_scores.assign(metric=single_scores["metric"].map(metric_by_score))
    header_rows: list[_Row] = [
        ["", "", *(rf"\multicolumn{{2}}{{c}}{{{metric}}}" for metric in COMPARABLE_SCORES)],
        "".join(rf"\cmidrule(lr){{{column}-{column + 1}}}" for column in range(3, 13, 2)),
        ["$n$", "Method", *len(COMPARABLE_SCORES) * ["ours", "printed"]],
    ]
    table, column_spec = comparable_scores.merge(quantiles), "rl" + 10 * "r"
    _write_density_tables(table, format_cell, column_spec, header_rows, output_directory, "printed")


def write_verdict_table(
    counts_by_reading: Mapping[str, Mapping[str, TestCounts]], path: Path
) -> None:
    """Write the verdict on each main claim, under each reading."""

    def format_counts(counts: TestCounts) -> str:
        return f"{counts.verdict} ({counts.supporting}, {counts.contradicting} of {counts.total})"

    claims = ["Beats the one-point fit", "Beats every baseline", "Gains most in small samples"]
    body_rows = [
        [reading.capitalize(), *map(format_counts, counts_by_claim.values())]
        for reading, counts_by_claim in counts_by_reading.items()
    ]
    latex.write_table(path, "llll", [["Reading", *claims]], body_rows)


def write_robustness_table(summary: pd.DataFrame, path: Path) -> None:
    """Write the mean L1 errors in `summary`, which is pade_beyond.csv."""
    errors = summary[summary["metric"] == "L1"]
    has_outliers = errors["method"].str.startswith(format_group_label(OUTLIER_GROUP, ""))
    methods = list(errors.loc[~has_outliers, "method"].unique())
    sections = {"Clean": errors[~has_outliers], "With outliers": errors[has_outliers]}
    body_rows: list[_Row] = []
    for title, section in sections.items():
        body_rows.append([rf"\emph{{{title}}}"])
        for density, rows in section.groupby("density", sort=False):
            texts = _format_means(rows["mean"], rows["se"], "L1", 3)
            body_rows.append([_format_density(density), *texts])
    header_rows: list[_Row] = [
        [*(len(methods) - 1) * [""], r"\multicolumn{2}{c}{With a fence}"],
        rf"\cmidrule(l){{{len(methods)}-{len(methods) + 1}}}",
        ["Density", *(format_method(method.removesuffix(FENCE_SUFFIX)) for method in methods)],
    ]
    latex.write_table(path, "l" * (len(methods) + 1), header_rows, body_rows)


def format_method(method: str) -> str:
    """Format the label of `method` for LaTeX."""
    return latex.escape_text(style.get_method_label(method))


def _format_density(density: str) -> str:
    """Format the title of `density` for LaTeX."""
    if density == "t3":
        return "Student $t_3$"
    return latex.escape_text(style.format_density_title(density))


def _write_density_tables(
    table: pd.DataFrame,
    format_cell: Callable[[pd.DataFrame], Iterator[list[str]]],
    column_spec: str,
    header_rows: Sequence[_Row],
    output_directory: Path,
    prefix: str,
) -> None:
    """Write ``<prefix>-<density>.tex`` for each density, and ``<prefix>.tex`` to include them.

    `format_cell` converts the rows of `table` for one density and sample size to LaTeX rows.
    """
    macro_calls = []
    for density, density_rows in _sort_cells(table).groupby("density", sort=False):
        body_rows: list[_Row] = []
        for n, cell in density_rows.groupby("n", sort=False):
            if body_rows:
                body_rows.append(r"\addlinespace")
            for index, row in enumerate(format_cell(cell)):
                body_rows.append([str(n) if index == 0 else "", *row])
        path = output_directory / f"{prefix}-{density}.tex"
        latex.write_table(path, column_spec, header_rows, body_rows)
        macro_calls.append(rf"\pade{prefix}{{{density}}}{{{_format_density(density)}}}")
    latex.write_lines(output_directory / f"{prefix}.tex", macro_calls)


def _sort_cells(table: pd.DataFrame) -> pd.DataFrame:
    """Sort `table` by density, in order of first appearance, and then by decreasing n."""
    table = table.assign(density_index=pd.factorize(table["density"])[0])
    return table.sort_values(["density_index", "n"], ascending=[True, False], kind="stable")


def _pivot_metrics(cell: pd.DataFrame, column: str) -> pd.DataFrame:
    """Pivot `column` to a row per method, in the order of `cell`, and a column per metric."""
    return cell.pivot(index="method", columns="metric", values=column).loc[cell["method"].unique()]


def _transpose_columns(columns: Sequence[pd.Series]) -> Iterator[list[str]]:
    """Yield a row for each method in the index of `columns`, starting with the method's label."""
    for method in columns[0].index:
        yield [format_method(method), *(column[method] for column in columns)]


def _format_with_best_in_bold(values: pd.Series, metric: str, digits: int) -> pd.Series:
    """Format `values` of `metric` with `digits` decimals, and set the best in bold."""
    texts = values.map(lambda value: latex.format_decimal(value, digits))
    losses = convert_to_loss(values, metric)
    return texts.where(losses != losses.min(), r"{\boldmath" + texts + "}")


def _format_means(means: pd.Series, se: pd.Series, metric: str, digits: int) -> pd.Series:
    """Format `means`, each followed by its standard error in units of the last decimal."""

    def format_se(value: float) -> str:
        return rf"{{\scriptsize({math.ceil(value * 10**digits)})}}" if math.isfinite(value) else ""

    return _format_with_best_in_bold(means, metric, digits) + se.map(format_se)
