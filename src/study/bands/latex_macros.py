"""The band study's LaTeX macros, and the writer of all its generated LaTeX files."""

import json
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from study.bands import claims, tables
from study.bands.analysis import aggregate_by_band, read_summary, select_cells
from study.bands.design import MIXTURE_BANDS, parse_band_label
from study.bands.trials import QUANTILE_COUNT
from study.report import latex, style

_MIN_REPORTED_ERROR = 1e-12  # A smaller rounding error depends on the processor.

type _Macros = dict[str, str]


def write_band_latex(
    summary_path: Path,
    pointwise_path: Path,
    defaults_path: Path,
    metadata_path: Path,
    output_directory: Path,
) -> None:
    """Write the study's macros and tables into `output_directory`.

    The inputs are bands.csv, bands_along.csv, band_defaults.csv and band_examples.json.
    """
    summary, defaults_summary = read_summary(summary_path), read_summary(defaults_path)
    band_aggregates = aggregate_by_band(defaults_summary)
    macros = (
        _build_example_macros(json.loads(metadata_path.read_bytes()))
        | {"quantiles": str(QUANTILE_COUNT), "floor": latex.format_percent(claims.MIN_COVERAGE)}
        | _build_design_macros(summary, prefix="")
        | _build_design_macros(defaults_summary, prefix="defaults-")
        | _build_mixture_macros(summary, pd.read_csv(pointwise_path))
        | _build_histogram_macros(summary)
        | _build_defaults_macros(band_aggregates)
    )
    latex.write_macros(output_directory / "results.tex", "bands", macros)
    tables.write_mixture_table(summary, output_directory / "mixture.tex")
    tables.write_histogram_table(summary, output_directory / "histogram.tex")
    tables.write_defaults_table(band_aggregates, output_directory / "defaults.tex")


def _build_example_macros(metadata: dict[str, Any]) -> _Macros:
    """Build the macros on the Old Faithful and galaxies examples."""
    formula_error = max(metadata["shortcut_error"], _MIN_REPORTED_ERROR)
    has_interior_minimum = metadata["bins_ignoring_step"] < metadata["most_bins"]
    return {
        "faithful-bins": str(metadata["bins"]),
        "faithful-width": f"{metadata['width']:.3g}",
        "faithful-most-bins": str(metadata["most_bins"]),
        "faithful-bins-ignoring-step": str(metadata["bins_ignoring_step"]),
        "faithful-empty-80": str(metadata["empty_bins"]["80"]),
        "faithful-post-width": latex.format_decimal(metadata["post_width"], 2),
        "faithful-post-excess": latex.format_percent(metadata["post_width"] ** 0.5 - 1),
        "galaxies-loglik": latex.format_decimal(metadata["loglik"], 4),
        "galaxies-negative": latex.format_percent(metadata["negative_share"]),
        "galaxies-upper": latex.format_decimal(metadata["upper_over_peak"], 0),
        "shortcut-error": rf"\ensuremath{{10^{{{math.ceil(math.log10(formula_error))}}}}}",
        "verdict-shortcut": claims.compute_verdict(formula_error < 1e-9),
        "verdict-search": claims.compute_verdict(has_interior_minimum),
        "verdict-oversmoothed": claims.compute_verdict(metadata["bins"] > 80),
        "verdict-negative": claims.compute_verdict(metadata["negative_share"] > 0),
        "verdict-explodes": claims.compute_verdict(metadata["upper_over_peak"] > 1),
    }


def _build_design_macros(summary: pd.DataFrame, prefix: str) -> _Macros:
    """Build the macros that state the design of `summary`, with `prefix` before each name."""
    densities, sizes = summary.index.unique("density"), sorted(summary.index.unique("n"))
    resamples, failed_resamples = summary.xs("resamples"), summary.xs("failed_resamples")
    resampled_cells = resamples[resamples["mean"] > 0]
    failed_proportion = failed_resamples["mean"].sum() / resamples["mean"].sum()
    macros = {
        "densities": latex.format_list(map(_format_density, densities)),
        "sizes": latex.format_list(map(str, sizes)),
        "smallest": str(sizes[0]),
        "largest": str(sizes[-1]),
        "cells": latex.format_count(len(densities) * len(sizes)),
        "replications": latex.format_count(resamples["replications"].max()),
        "resampled": latex.format_count(resampled_cells["replications"].max()),
        "resamples": latex.format_count(resamples["mean"].max()),
        "failed-resamples": latex.format_percent(failed_proportion, 2),
        # The metric "singular" fails only for reasons other than a singular Hessian.
        "failures": latex.format_count(summary.xs("singular")["failures"].sum()),
    }
    return {prefix + name: text for name, text in macros.items()}


def _build_mixture_macros(summary: pd.DataFrame, pointwise: pd.DataFrame) -> _Macros:
    """Build the macros on the mixture's bands. "first" is the first density at the smallest n."""
    first_density = pointwise["density"].iloc[0]
    min_size, max_size = pointwise["n"].min(), pointwise["n"].max()
    first_cell = pointwise[(pointwise["density"] == first_density) & (pointwise["n"] == min_size)]
    singular_rates = select_cells(summary, "singular", MIXTURE_BANDS[0])["mean"]
    macros = {
        "first-density": _format_density(first_density),
        "singular-first": latex.format_percent(singular_rates[first_density, min_size], 1),
        "singular-most": latex.format_percent(singular_rates.max()),
    }
    widths_at_max_size = {
        band: select_cells(summary, "width", band)["median"].xs(max_size, level="n")
        for band in MIXTURE_BANDS
    }
    for band in MIXTURE_BANDS:
        _, kind = parse_band_label(band)
        coverage = select_cells(summary, "coverage", band)
        min_pointwise_coverage = first_cell.loc[first_cell["method"] == band, "coverage"].min()
        width_ratios = widths_at_max_size[band] / widths_at_max_size["gmm delta"]
        is_adequate = claims.is_adequate(coverage)
        macros |= {
            f"{kind}-first": latex.format_percent(coverage["mean"][first_density, min_size]),
            f"{kind}-lowest": latex.format_percent(min_pointwise_coverage),
            f"{kind}-large": _format_range(coverage["mean"].xs(max_size, level="n")),
            f"{kind}-large-width": latex.format_decimal(width_ratios.median(), 1),
            f"{kind}-adequate": latex.format_count(is_adequate.sum()),
            f"verdict-{kind}": claims.compute_verdict(is_adequate),
        }
    return macros


def _build_histogram_macros(summary: pd.DataFrame) -> _Macros:
    """Build the macros on the histogram's bands."""
    macros: _Macros = {}
    for variant in ("post means", "wald means", "pointwise means", "wald", "interpolated"):
        band = f"histogram {variant}"
        coverage, name = select_cells(summary, "coverage", band), band.replace(" ", "-")
        macros[name] = _format_range(coverage["mean"])
        macros[f"{name}-adequate"] = latex.format_count(claims.is_adequate(coverage).sum())
    for kind in ("post", "wald"):
        coverage = select_cells(summary, "coverage", f"histogram {kind} means")
        macros[f"verdict-histogram-{kind}"] = claims.compute_verdict(claims.is_calibrated(coverage))
    simultaneous_coverage = select_cells(summary, "everywhere", "histogram simultaneous means")
    return macros | {"histogram-simultaneous": _format_range(simultaneous_coverage["mean"])}


def _build_defaults_macros(band_aggregates: pd.DataFrame) -> _Macros:
    """Build the macros on each method's default band and its alternatives."""
    default_bands = band_aggregates[band_aggregates["is_default"]]
    percentile_bands = band_aggregates[band_aggregates["kind"] == "percentile"]
    delta_bands = band_aggregates[band_aggregates["kind"] == "delta"]
    worst_percentile_band = percentile_bands.loc[percentile_bands["worst"].idxmin()]
    return {
        "defaults-methods": latex.format_count(len(default_bands)),
        "defaults-mean": _format_range(default_bands["mean"]),
        "defaults-lowest": latex.format_percent(default_bands["worst"].min()),
        "defaults-worst": _format_range(default_bands["worst"]),
        "percentile-worst": latex.format_percent(worst_percentile_band["worst"]),
        "percentile-worst-method": _format_methods([worst_percentile_band["method"]]),
        "delta-chosen-size": latex.format_percent(delta_bands["worst"].min()),
        "defaults-outdone": _format_methods(claims.find_dominated_defaults(band_aggregates)),
    }


def _format_range(proportions: pd.Series) -> str:
    """Format the minimum and the maximum of `proportions` as percentages."""
    return f"{latex.format_percent(proportions.min())} to {latex.format_percent(proportions.max())}"


def _format_density(density: str) -> str:
    """Format the name of `density` for a sentence in LaTeX."""
    return latex.escape_text(style.format_density_name(density))


def _format_methods(methods: Iterable[str]) -> str:
    """Format the labels of `methods` as a list for a sentence in LaTeX."""
    return latex.format_list(latex.escape_text(style.get_method_label(name)) for name in methods)
