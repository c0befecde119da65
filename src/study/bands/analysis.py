"""Queries on the overall summaries, which the tables and the macros share."""

import math
from pathlib import Path

import numpy as np
import pandas as pd

from study.bands.design import parse_band_label


def read_summary(path: Path) -> pd.DataFrame:
    """Read bands.csv or band_defaults.csv, indexed by metric, band label, density and n."""
    return pd.read_csv(path).set_index(["metric", "method", "density", "n"])


def select_cells(summary: pd.DataFrame, metric: str, band: str) -> pd.DataFrame:
    """Select the rows of `metric` and `band`, indexed by density and n in the design's order.

    The result is empty if the band was not run.
    """
    metrics, bands = map(summary.index.get_level_values, ("metric", "method"))
    return summary[(metrics == metric) & (bands == band)].droplevel(["metric", "method"])


def aggregate_by_band(summary: pd.DataFrame) -> pd.DataFrame:
    """Compute each band's mean coverage, worst-cell coverage and median width over all cells.

    The column ``is_default`` marks each method's default kind, which the design lists first.
    """
    rows = []
    for band in summary.index.unique("method"):
        method, kind = parse_band_label(band)
        coverage = select_cells(summary, "coverage", band)
        worst_cell = coverage.sort_values("mean").iloc[0]
        rows.append(
            {
                "method": method,
                "kind": kind,
                "mean": coverage["mean"].mean(),
                "se": math.hypot(*coverage["se"]) / len(coverage),
                "worst": worst_cell["mean"],
                "worst_se": worst_cell["se"],
                "width": np.median(select_cells(summary, "width", band)["median"]),
            }
        )
    table = pd.DataFrame(rows)
    return table.assign(is_default=~table["method"].duplicated())
