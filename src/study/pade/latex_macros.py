"""The Padé study's LaTeX macros, and the writer of all its generated LaTeX files."""

import json
import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from study.configuration import Config
from study.metrics.convergence import compare_consecutive_sizes
from study.pade import claims, tables
from study.pade.labels import (
    BEST_READING,
    FENCE_SUFFIX,
    OUTLIER_GROUP,
    TWO_SIDED,
    format_group_label,
)
from study.pade.metrics import KLD_FLOOR
from study.pade.summaries import average_over_sizes
from study.report import latex, style
from study.report.verdicts import DOES_NOT_HOLD, TestCounts, get_verdict

_FIRST_DENSITY_FIGURE = 6  # The source paper shows its densities in Figures 6 to 9.

type _Macros = dict[str, str]


def write_pade_latex(
    summary_paths: Mapping[str, Path], settings_path: Path, output_directory: Path
) -> None:
    """Write the study's macros and tables into `output_directory`.

    Parameters
    ----------
    summary_paths
        The path of pade.csv under the key ``summary``, and that of pade_<key>.csv under the keys
        ``wins``, ``single``, ``placed``, ``contrasts``, ``sensitivity``, ``beyond`` and
        ``validity``.
    settings_path
        The path of pade_settings.json.
    output_directory
        The directory for the LaTeX files.
    """
    frames = {name: pd.read_csv(path) for name, path in summary_paths.items()}
    contrasts_by_reading = dict(iter(frames["contrasts"].groupby("reading", sort=False)))
    counts_by_reading = {
        reading: claims.check_main_claims(contrasts)
        for reading, contrasts in contrasts_by_reading.items()
    }
    macros = _build_design_macros(frames["summary"], json.loads(settings_path.read_bytes())["pade"])
    macros |= _build_density_claim_macros(contrasts_by_reading[BEST_READING])
    for reading, contrasts in contrasts_by_reading.items():
        macros |= _build_reading_macros(reading, contrasts, counts_by_reading[reading])
    macros |= _build_consistency_macros(frames["summary"])
    macros |= _build_reference_macros(frames["placed"], frames["wins"])
    macros |= _build_sensitivity_macros(frames["sensitivity"])
    macros |= _build_robustness_macros(frames["beyond"])
    macros |= _build_validity_macros(frames["validity"])
    latex.write_macros(output_directory / "results.tex", "pade", macros)

    tables.write_single_sample_tables(frames["single"], output_directory)
    tables.write_mean_tables(frames["summary"], frames["wins"], output_directory)
    tables.write_reference_tables(frames["single"], frames["placed"], output_directory)
    tables.write_verdict_table(counts_by_reading, output_directory / "verdicts.tex")
    tables.write_robustness_table(frames["beyond"], output_directory / "beyond.tex")
    _write_example_list(frames["summary"], output_directory / "examples.tex")


def _write_example_list(summary: pd.DataFrame, path: Path) -> None:
    """Write the macro calls that include the example figure of each density in `summary`."""
    macro_calls = []
    for number, density in enumerate(summary["density"].unique(), _FIRST_DENSITY_FIGURE):
        title = latex.escape_text(style.format_density_title(density))
        macro_calls.append(rf"\padeexample{{{density}}}{{{title}}}{{{number}}}")
    latex.write_lines(path, macro_calls)


def _build_design_macros(summary: pd.DataFrame, section: Config) -> _Macros:
    """Build the macros that state the design. `section` is the ``pade`` section of the config."""
    errors, literal_options = summary[summary["metric"] == "L1"], section["literal"]
    return {
        "sizes": latex.format_list(str(n) for n in sorted(errors["n"].unique(), reverse=True)),
        "smallest": str(errors["n"].min()),
        "largest": str(errors["n"].max()),
        "cells": latex.format_count(len(errors.groupby(["density", "n"]))),
        "replications": latex.format_count(errors["replications"].max()),
        "fits": latex.format_count(errors["replications"].sum()),
        "failures": latex.format_count(errors["failures"].sum()),
        "kld-floor": rf"\ensuremath{{10^{{{math.log10(KLD_FLOOR):.0f}}}}}",
        "literal-order": _format_order(literal_options["order"]),
        "literal-shift": f"{literal_options['mirrored_shift']:g}",
        "literal-steepness": f"{literal_options['steepness']:g}",
        "outliers": latex.format_percent(section["beyond"]["outliers"]),
        "fence": f"{section['beyond']['fence']:g}",
    }


def _build_density_claim_macros(contrasts: pd.DataFrame) -> _Macros:
    """Build the verdicts on the claims about individual densities."""
    macros: _Macros = {}
    for claim, counts in claims.check_density_claims(contrasts).items():
        macros |= counts.format_macros(claim)
        # The source paper makes this claim without exception, so one counterexample refutes it.
        if claim == "first-on-gamma" and counts.contradicting:
            macros[claim] = DOES_NOT_HOLD
    return macros


def _build_reading_macros(
    reading: str, contrasts: pd.DataFrame, counts_by_claim: Mapping[str, TestCounts]
) -> _Macros:
    """Build the verdicts on the main claims under `reading`, and the relative changes in L1."""
    macros: _Macros = {}
    for claim, counts in counts_by_claim.items():
        macros |= counts.format_macros(f"{reading}-{claim}")
    l1_contrasts = contrasts[contrasts["metric"] == "L1"]
    baseline_contrasts = claims.select_best_baseline_contrasts(l1_contrasts)
    contrasts_by_claim = {
        "one-point": claims.select_one_point_contrasts(l1_contrasts),
        "baselines": baseline_contrasts,
    }
    for claim, rows in contrasts_by_claim.items():
        ratio_by_density = rows.groupby("density", sort=False)["ratio"].agg(stats.gmean)
        macros[f"{reading}-{claim}-change"] = _format_change(rows["ratio"])
        macros[f"{reading}-{claim}-changes"] = latex.format_list(
            f"{_format_change([ratio])} ({latex.escape_text(density)})"
            for density, ratio in ratio_by_density.items()
        )
        for density, ratio in ratio_by_density.reindex(claims.SOURCE_DENSITIES).items():
            macros[f"{reading}-{claim}-{density}"] = _format_change([ratio])
    for size_name, n in {
        "small": l1_contrasts["n"].min(),
        "large": l1_contrasts["n"].max(),
    }.items():
        ratios = baseline_contrasts.loc[baseline_contrasts["n"] == n, "ratio"]
        macros[f"{reading}-{size_name}-change"] = _format_change(ratios)
    return macros


def _build_consistency_macros(summary: pd.DataFrame) -> _Macros:
    """Build the verdicts on whether L1 decreases with n, and is highest on the exponential."""
    errors = summary[summary["metric"] == "L1"]
    size_steps = compare_consecutive_sizes(errors)
    decrease_counts = TestCounts.from_flags(size_steps["decreases"], size_steps["increases"])
    means = errors.pivot(index=["method", "n"], columns="density", values="mean")
    exponential_counts = TestCounts.from_flags(means.idxmax(axis=1) == "exponential")
    return decrease_counts.format_macros("consistent") | exponential_counts.format_macros("hardest")


def _build_reference_macros(quantiles: pd.DataFrame, wins: pd.DataFrame) -> _Macros:
    """Build the macros that compare the reference values with our sampling distributions."""
    rows = quantiles.dropna(subset="printed")
    is_inside = rows["printed"].between(rows["q025"], rows["q975"])
    outside_counts = (~is_inside).groupby(rows["method"]).sum()
    l1_rows = rows[rows["metric"] == "L1"]
    winners = l1_rows.loc[l1_rows.groupby(["density", "n"])["printed"].idxmin(), "method"]
    win_proportions = wins.merge(l1_rows[l1_rows["method"] == TWO_SIDED])["share"]
    return {
        "printed-values": latex.format_count(len(rows)),
        "printed-inside": latex.format_count(is_inside.sum()),
        "printed-inside-share": latex.format_percent(is_inside.mean()),
        "printed-most-outside": (
            tables.format_method(outside_counts.idxmax()) if outside_counts.any() else "none"
        ),
        "printed-tables": latex.format_count(len(winners)),
        "printed-wins": latex.format_count((winners == TWO_SIDED).sum()),
        "expected-wins": latex.format_decimal(win_proportions.sum(), 1),
        "greatest-share": latex.format_percent(win_proportions.max()),
    }


def _build_sensitivity_macros(summary: pd.DataFrame) -> _Macros:
    """Build the macros on how the options affect the two-sided estimator."""
    reduction_rates, errors = (
        average_over_sizes(summary, metric).query(f"method == '{TWO_SIDED}'")
        for metric in ("lowered", "L1")
    )
    fixed_order_rates = reduction_rates[reduction_rates["option"] == "order"]
    max_degree = fixed_order_rates["value"].max()
    max_order_rates = fixed_order_rates.loc[fixed_order_rates["value"] == max_degree, "mean"]
    default_rates = reduction_rates.loc[reduction_rates["option"].isna(), "mean"]
    default_error = stats.gmean(errors.loc[errors["option"].isna(), "mean"])
    ratios = errors.groupby(["option", "value"])["mean"].agg(stats.gmean) / default_error
    return {
        "sensitivity-replications": latex.format_count(summary["replications"].max()),
        "highest-order": _format_order(max_degree),
        "lowered-highest": latex.format_percent(max_order_rates.mean()),
        "lowered-default": latex.format_percent(default_rates.mean()),
        "best-variant-change": _format_change([ratios.min()], 1),
        "best-common-order-change": _format_change([ratios["order"].min()]),
        "steepest": f"{ratios['steepness'].index[-1]:g}",
        "steepest-change": _format_change([ratios["steepness"].iloc[-1]]),
    }


def _build_robustness_macros(summary: pd.DataFrame) -> _Macros:
    """Build the macros on other densities, on outliers, and on the option ``fence``."""
    errors = summary[summary["metric"] == "L1"]
    means = errors.pivot(index="density", columns="method", values="mean")
    baselines = [method for method in means if not method.startswith(("pade", OUTLIER_GROUP))]
    best_baseline_means = means[baselines].min(axis=1)
    fenced_method = TWO_SIDED + FENCE_SUFFIX
    clean_means = means[TWO_SIDED]
    outlier_means = means[format_group_label(OUTLIER_GROUP, TWO_SIDED)]
    fenced_outlier_means = means[format_group_label(OUTLIER_GROUP, fenced_method)]
    return TestCounts.from_flags(outlier_means > clean_means).format_macros("outliers-harm") | {
        "beyond-size": str(summary["n"].max()),
        "beyond-replications": latex.format_count(summary["replications"].max()),
        "beyond-failures": latex.format_count(errors["failures"].sum()),
        "beyond-densities": latex.format_count(len(means)),
        "beyond-ahead": latex.format_count((clean_means < best_baseline_means).sum()),
        "beyond-worst": latex.format_decimal((clean_means / best_baseline_means).max(), 1),
        "outliers-change": _format_change(outlier_means / clean_means),
        "outliers-fenced-change": _format_change(fenced_outlier_means / clean_means),
        "clean-fenced-change": _format_change(means[fenced_method] / clean_means),
    }


def _build_validity_macros(summary: pd.DataFrame) -> _Macros:
    """Build the macros that count the fits with each violation."""
    violation_counts = summary["mean"] * (summary["replications"] - summary["failures"])
    groups = summary.assign(violations=violation_counts).groupby("metric")
    totals = groups[["replications", "failures", "violations"]].sum()
    macros = {
        violation.replace(" ", "-"): latex.format_count(count)
        for violation, count in totals["violations"].items()
    }
    return macros | {
        "any-sign": get_verdict(totals[["failures", "violations"]].eq(0).all(axis=None)),
        "checked": latex.format_count(totals["replications"].max()),
        "checked-failures": latex.format_count(totals["failures"].max()),
    }


def _format_order(degree: float) -> str:
    """Format the Padé order [D-1/D] for the denominator's `degree` D."""
    return f"[{degree - 1:.0f}/{degree:.0f}]"


def _format_change(ratios: ArrayLike, digits: int = 0) -> str:
    """Format the geometric mean of `ratios`, minus 1, as a signed percentage."""
    return latex.format_percent(stats.gmean(np.asarray(ratios)) - 1, digits, "+")
