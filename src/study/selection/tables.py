"""The selection study's LaTeX tables.

`scores` is the result of `claims.read_scores`, and `reference_values` that of
`claims.read_reference_values`.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from densitylab.selection.model import METRICS
from study.engine.ranking import HEAVY_TAILED_METRICS
from study.report import latex
from study.selection import labels
from study.selection.claims import find_best_selector
from study.selection.labels import REFERENCE_CLASSIFIERS

# A row is a list of cells, or one string of LaTeX such as a rule.
type _Row = Sequence[str] | str

_KDA_VARIANTS = (*labels.KDA_KERNEL_VARIANTS, labels.WIDENED_KDA)
_ROW_TITLES = {
    **{name: f"KDA, {name.removeprefix('KDA ')}" for name in _KDA_VARIANTS},
    "KDA epanechnikov": "KDA, Epanechnikov",
    labels.EQUAL_PRIORS_LDA: "LDA, equal priors",
    labels.MIN_REGRET_BASELINE: "Least-regret method",
    labels.BOOSTED_SIX_FEATURES: "Boosted, six features",
    labels.BOOSTED_ALL_FEATURES: r"\quad with our features",
    labels.BOOSTED_MORE_SAMPLES: r"\quad and more samples",
    labels.BOOSTED_SELECTOR: r"\quad and random shapes (ours)",
}


def write_error_rate_table(scores: pd.DataFrame, reference_values: pd.Series, path: Path) -> None:
    """Write the source's Table 1 with both sets of values, followed by variants and baselines."""
    columns = [(metric, split) for split in ("training", "validation") for metric in METRICS]

    def format_cells(name: str) -> list[str]:
        cells = []
        for column in columns:
            replicated, reference = _format_estimate(scores.loc[*column, name], "error"), ""
            if name in REFERENCE_CLASSIFIERS:
                reference = latex.format_decimal(100 * reference_values.loc[*column, name], 1)
                if name == find_best_selector(scores["error"], *column):
                    replicated = _format_bold(replicated)
                if name == find_best_selector(reference_values, *column):
                    reference = _format_bold(reference)
            cells += [replicated, reference]
        return cells

    header_rows = [
        *_make_spanning_header(["Training set", "Validation set"], 4),
        *_make_spanning_header([metric for metric, _ in columns], 2),
        ["System", *4 * ["Ours", "Printed"]],
    ]
    groups = [
        REFERENCE_CLASSIFIERS,
        [*_KDA_VARIANTS, labels.EQUAL_PRIORS_LDA],
        [labels.MAJORITY_BASELINE, labels.DENSITY_ORACLE],
    ]
    latex.write_table(path, "l" + 8 * "r", header_rows, _make_body_rows(groups, format_cells))


def write_regret_table(scores: pd.DataFrame, metric: str, path: Path) -> None:
    """Write each selector's error rate and excess regret by `metric`, on the three test sets."""
    split_titles = {
        "validation": "Familiar densities",
        "left_out": "Left-out densities",
        "random_shapes": "Random shapes",
    }

    def format_cells(name: str) -> list[str]:
        rows = (scores.loc[metric, split, name] for split in split_titles)
        return [_format_estimate(row, column) for row in rows for column in ("error", "regret")]

    regret_title = "Geom.\\ excess" if metric in HEAVY_TAILED_METRICS else "Excess regret"
    header_rows = [
        *_make_spanning_header(list(split_titles.values()), 2),
        ["Selector", *3 * ["Error", regret_title]],
    ]
    baselines = [labels.MAJORITY_BASELINE, labels.MIN_REGRET_BASELINE]
    groups = [baselines, REFERENCE_CLASSIFIERS, labels.ABLATION_STEPS]
    latex.write_table(path, "l" + 6 * "r", header_rows, _make_body_rows(groups, format_cells))


def write_cell_label_table(scores: pd.DataFrame, reference_values: pd.Series, path: Path) -> None:
    """Write the validation error rates with a label per sample, per cell, and in the source."""

    def format_cells(name: str) -> list[str]:
        cells = []
        for metric in METRICS:
            for split in ("validation", "cell_labels"):
                cells.append(_format_estimate(scores.loc[metric, split, name], "error"))
            reference = reference_values.loc[metric, "validation", name]
            cells.append(latex.format_decimal(100 * reference, 1))
        return cells

    header_rows = [
        *_make_spanning_header(METRICS, 3),
        ["System", *2 * ["Sample's best", "Cell's best", "Printed"]],
    ]
    body_rows = _make_body_rows([REFERENCE_CLASSIFIERS], format_cells)
    latex.write_table(path, "l" + 6 * "r", header_rows, body_rows)


def _format_estimate(row: pd.Series, column: str) -> str:
    """Format `column` of `row` in percent, with its standard error in parentheses."""
    value, se = (latex.format_decimal(100 * row[name], 1) for name in (column, f"{column}_se"))
    return f"{value} ({se})"


def _format_bold(text: str) -> str:
    """Set `text` in bold, in both text and math mode."""
    return rf"{{\bfseries\boldmath {text}}}"


def _make_spanning_header(titles: Sequence[str], column_span: int) -> list[_Row]:
    """Make a row of `titles` that start at column 2 and span `column_span` each, with rules."""
    starts = range(2, 2 + column_span * len(titles), column_span)
    rules = "".join(rf"\cmidrule(lr){{{start}-{start + column_span - 1}}}" for start in starts)
    return [["", *(rf"\multicolumn{{{column_span}}}{{c}}{{{title}}}" for title in titles)], rules]


def _make_body_rows(
    groups: Sequence[Sequence[str]], format_cells: Callable[[str], list[str]]
) -> list[_Row]:
    """Make a row for each selector in `groups`, with a rule between consecutive groups."""
    rows: list[_Row] = []
    for group in groups:
        rows.append(r"\midrule")
        rows += [[_ROW_TITLES.get(name, name), *format_cells(name)] for name in group]
    return rows[1:]
