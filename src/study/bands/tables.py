"""The LaTeX tables of coverage. Each `summary` is indexed as `analysis.read_summary` returns it."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from study.bands.analysis import select_cells
from study.bands.design import BIN_MEAN_KINDS, DENSITY_KINDS, MIXTURE_BANDS, parse_band_label
from study.bands.styles import KIND_STYLES
from study.report import latex, style

_ABBREVIATED_TITLES = {"interpolated": "Interp.", "simultaneous": "Simult."}


def write_mixture_table(summary: pd.DataFrame, path: Path) -> None:
    """Write the coverage and width of the mixture's bands, and the count of singular Hessians."""
    titles = [KIND_STYLES[kind].title for _, kind in map(parse_band_label, MIXTURE_BANDS)]
    header_rows = [
        _format_group_header([("Coverage, \\%", 4), ("Width", 4), ("", 1)]),
        r"\cmidrule(lr){3-6}\cmidrule(lr){7-10}",
        ["Density", "$n$", *titles, *(title[0] for title in titles), "Singular"],
    ]
    singular = select_cells(summary, "singular", MIXTURE_BANDS[0])
    columns = [
        *(_format_coverage_column(summary, band) for band in MIXTURE_BANDS),
        *(_format_width_column(summary, band) for band in MIXTURE_BANDS),
        (singular["mean"] * singular["replications"]).map(latex.format_count),
    ]
    latex.write_table(path, "l" + 10 * "r", header_rows, _transpose_columns(columns))


def write_histogram_table(summary: pd.DataFrame, path: Path) -> None:
    """Write the coverage of the histogram's bands, of the bin means and of the density."""
    *pointwise_kinds, simultaneous_kind = BIN_MEAN_KINDS
    titles = [
        _ABBREVIATED_TITLES.get(kind, KIND_STYLES[kind].title)
        for kind in (*BIN_MEAN_KINDS, *DENSITY_KINDS)
    ]
    header_rows = [
        _format_group_header([("A bin's mean", 3), ("All bins", 1), ("The density", 4)]),
        r"\cmidrule(lr){3-5}\cmidrule(lr){6-6}\cmidrule(lr){7-10}",
        ["Density", "$n$", *titles],
    ]
    columns = [
        *(_format_coverage_column(summary, f"histogram {kind} means") for kind in pointwise_kinds),
        _format_coverage_column(summary, f"histogram {simultaneous_kind} means", "everywhere"),
        *(_format_coverage_column(summary, f"histogram {kind}") for kind in DENSITY_KINDS),
    ]
    latex.write_table(path, "l" + 9 * "r", header_rows, _transpose_columns(columns))


def write_defaults_table(band_aggregates: pd.DataFrame, path: Path) -> None:
    """Write the result of `analysis.aggregate_by_band`, with each default kind in bold."""

    def format_row(band: pd.Series) -> list[str]:
        kind = band["kind"]
        title = KIND_STYLES[kind].title if kind in KIND_STYLES else latex.escape_text(kind)
        return [
            latex.escape_text(style.get_method_label(band["method"])) if band["is_default"] else "",
            rf"\textbf{{{title}}}" if band["is_default"] else title,
            _format_coverage(band["mean"], band["se"]),
            _format_coverage(band["worst"], band["worst_se"]),
            latex.format_decimal(band["width"], 2),
        ]

    header = ["Method", "Band", "Mean coverage", "Worst cell", "Width"]
    body_rows = [format_row(band) for _, band in band_aggregates.iterrows()]
    latex.write_table(path, "llrrr", [header], body_rows)


def _format_group_header(groups: Sequence[tuple[str, int]]) -> list[str]:
    """Format the titles of column `groups`, given with their spans, after the two label columns."""
    return ["", "", *(rf"\multicolumn{{{span}}}{{c}}{{{title}}}" for title, span in groups)]


def _format_coverage(proportion: float, se: float) -> str:
    """Format `proportion` in percent, followed by its standard error in parentheses."""
    percent, se_percent = (latex.format_decimal(100 * value, 1) for value in (proportion, se))
    return rf"{percent}\,{{\scriptsize({se_percent})}}"


def _format_coverage_column(
    summary: pd.DataFrame, band: str, metric: str = "coverage"
) -> pd.Series:
    """Format the mean of `metric` for `band` in each cell."""
    cells = select_cells(summary, metric, band)
    return cells.apply(lambda cell: _format_coverage(cell["mean"], cell["se"]), axis=1)


def _format_width_column(summary: pd.DataFrame, band: str) -> pd.Series:
    """Format the median width of `band` in each cell."""
    widths = select_cells(summary, "width", band)["median"]
    return widths.map(lambda width: latex.format_decimal(width, 2))


def _transpose_columns(columns: Sequence[pd.Series]) -> list[list[str]]:
    """Build a row for each density and n in `columns`. Only a density's first row has its title."""
    rows, previous_density = [], None
    for density, n in columns[0].index:
        title = "" if density == previous_density else style.format_density_title(density)
        rows.append([latex.escape_text(title), str(n), *(column[density, n] for column in columns)])
        previous_density = density
    return rows
