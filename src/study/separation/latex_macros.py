"""The LaTeX macros through which the paper quotes the separation study."""

import math
from pathlib import Path

import pandas as pd

from study.report.latex import format_count, format_list, format_percent, write_macros
from study.separation import claims, scenarios
from study.separation.labels import (
    CLOUD_METHODS,
    COUNT_METHODS,
    ERROR_METHODS,
    format_level,
    format_percentage_points,
)
from study.separation.summaries import list_cloud_shapes, read_summary

# For each of these factors, the index of the hardest level among its sorted levels.
_HARDEST_LEVEL_INDICES = {"distance": 0, "size": 0, "weight": -1}


def write_separation_macros(summary_path: Path, output_directory: Path) -> None:
    """Write the macros for the summary in `summary_path` to results.tex in `output_directory`."""
    summary = read_summary(summary_path)
    means = summary["mean"]
    macros = (
        _build_design_macros(summary)
        | _build_component_macros(means)
        | _build_hardest_level_macros(means)
        | _build_standardised_baseline_macros(means)
        | _build_curved_shape_macros(means)
        | _build_cloud_macros(summary)
        | {f"claim-{claim.key}": claim.compute_verdict(summary) for claim in claims.CLAIMS}
    )
    write_macros(output_directory / "results.tex", "separation", macros)


def _build_design_macros(summary: pd.DataFrame) -> dict[str, str]:
    """Build the macros for the size of the study, its base mixture and the claims' thresholds."""
    # Every experiment has the metric "right", so these rows count each fit once.
    cells = summary.xs("right", level="metric")
    sample_sizes = summary.loc[("size", "work", "separate"), "n"]
    return {
        "replications": format_count(cells.loc["distance", "replications"].max()),
        "fits": format_count(cells["replications"].sum()),
        "failures": format_count(cells["failures"].sum()),
        "base-size": format_count(scenarios.BASE_SAMPLE_SIZE),
        "base-distance": format_count(scenarios.BASE_DISTANCE),
        "outlier-reach": format_count(scenarios.OUTLIER_HALF_WIDTH),
        "components": format_list(map(str, cells.loc["components", "separate"].index)),
        "growth-from": format_count(sample_sizes.iloc[-2]),
        "growth-to": format_count(sample_sizes.iloc[-1]),
        "most-growth": format_count(claims.MAX_WORK_RATIO),
        "most-rise": format_count(100 * claims.MAX_ERROR_INCREASE),
        "least-right": format_percent(claims.MIN_COUNT_ACCURACY),
    }


def _build_component_macros(means: pd.Series) -> dict[str, str]:
    """Build the macros for the factor "components", whose components are well separated."""
    macros = {
        "target-excess": format_percentage_points(means["components", "excess", "separate"].max()),
        "target-excess-em": format_percentage_points(means["components", "excess", "em"].max()),
    }
    for method in COUNT_METHODS:
        accuracies = _get_optional_means(means, "components", "right", method)
        macros[f"target-right-{method}"] = format_percent(accuracies.mean(), 1)
    return macros


def _build_hardest_level_macros(means: pd.Series) -> dict[str, str]:
    """Build the macros for the smallest distance, the smallest sample and the largest weight."""
    macros = {}
    for factor, level_index in _HARDEST_LEVEL_INDICES.items():
        level = means[factor, "right", "separate"].index[level_index]
        prefix = f"hardest-{factor}"
        macros[prefix] = format_level(factor, level)
        macros[f"{prefix}-right"] = format_percent(means[factor, "right", "separate", level])
        macros[f"{prefix}-right-maxima"] = format_percent(means[factor, "right", "maxima", level])
        for method in ("separate", "em"):
            macros[f"{prefix}-{method}"] = format_percent(means[factor, "error", method, level], 1)
    return macros


def _build_standardised_baseline_macros(means: pd.Series) -> dict[str, str]:
    """Build the macros for the baselines with standardised columns, at the largest scale ratio."""
    return {
        method: format_percent(_get_optional_means(means, "scale", "error", method).iloc[-1], 1)
        for method in ("kmeans-scaled", "svm-scaled")
    }


def _build_curved_shape_macros(means: pd.Series) -> dict[str, str]:
    """Build the macros for the error rates on each curved shape, at its largest sample size."""
    macros = {}
    for shape in scenarios.CURVED_SHAPES:
        for method in ERROR_METHODS:
            macros[f"{shape}-{method}"] = format_percent(means[shape, "error", method].iloc[-1], 1)
        macros[f"{shape}-size"] = format_count(means[shape, "error", "bayes"].index[-1])
    return macros


def _build_cloud_macros(summary: pd.DataFrame) -> dict[str, str]:
    """Build the macros for the rates of false splits on single clouds."""
    cells = summary.loc[list_cloud_shapes(summary)]
    split_rates = {method: 1 - cells.xs(method, level="method")["mean"] for method in CLOUD_METHODS}
    return {
        "cloud-replications": format_count(cells["replications"].max()),
        "false-splits": format_percent(split_rates["separate"].mean(), 1),
        "false-splits-worst": format_percent(split_rates["separate"].max(), 1),
        "false-splits-maxima": format_percent(split_rates["maxima"].mean()),
    }


def _get_optional_means(means: pd.Series, factor: str, metric: str, method: str) -> pd.Series:
    """Return the means at each level, or a single NaN if `method` was not run for `factor`."""
    return means.get((factor, metric, method), pd.Series([math.nan]))
