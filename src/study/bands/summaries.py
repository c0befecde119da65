"""The summaries of coverage and width, overall and at each grid point."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from study.bands.trials import (
    GRID_COVERAGE_METRICS,
    GRID_WIDTH_METRICS,
    OVERALL_METRICS,
    make_grid,
)
from study.densities import get_true_density
from study.engine.scores import ScoreKeys, read_scenario
from study.engine.summaries import SUMMARY_COLUMNS, summarise_methods, write_csv

# These bands get no pointwise summary.
_OVERALL_ONLY_BANDS = {
    f"histogram {kind}"
    for kind in ("post", "wald", "pointwise", "pointwise means", "simultaneous means")
}

# The values of the columns density, n and method (the band's label) that identify a cell.
type CellKey = dict[str, Any]


def summarise_bands(
    shards: Mapping[str, Sequence[Path]],
    keys: Mapping[str, ScoreKeys],
    summary_path: Path,
    pointwise_path: Path,
    defaults_path: Path,
) -> None:
    """Write the summaries of the three experiments.

    Parameters
    ----------
    shards, keys
        The raw scores and their keys, by the experiment's name.
    summary_path, pointwise_path
        The paths for the overall and the pointwise summary of the formula and resampling
        experiments.
    defaults_path
        The path for the overall summary of the defaults experiment.
    """
    overall_rows, pointwise_tables, default_rows = [], [], []
    for name in ("band_formulas", "band_resampling"):
        for cell, scores in _read_cells(shards[name], keys[name]):
            overall_rows += summarise_overall(cell, scores)
            if cell["method"] not in _OVERALL_ONLY_BANDS:
                pointwise_tables.append(summarise_pointwise(cell, scores))
    for cell, scores in _read_cells(shards["band_defaults"], keys["band_defaults"]):
        default_rows += summarise_overall(cell, scores)
    write_csv(pd.DataFrame(overall_rows, columns=SUMMARY_COLUMNS), summary_path)
    write_csv(pd.DataFrame(default_rows, columns=SUMMARY_COLUMNS), defaults_path)
    pointwise = pd.concat(pointwise_tables)
    pointwise.to_csv(pointwise_path, index=False, float_format="%.4g", lineterminator="\n")


def summarise_overall(cell: CellKey, scores: pd.DataFrame) -> list[dict[str, Any]]:
    """Summarise the `scores` of one `cell`, with a row for each overall metric.

    A sample with a singular Hessian counts in ``singular``, and as a failure in the other metrics.
    """
    singular = scores["singular"]
    table = scores[list(OVERALL_METRICS)].mask(singular == 1).assign(singular=singular)
    # `summarise_methods` stores each column's name under "method", but these columns are metrics.
    return [row | {"metric": row["method"]} | cell for row in summarise_methods(table)]


def summarise_pointwise(cell: CellKey, scores: pd.DataFrame) -> pd.DataFrame:
    """Compute the coverage and median width at each grid point, over the samples with a band."""
    band_scores, x = scores[scores["singular"] == 0], make_grid(cell["density"])
    coverage, widths = band_scores[GRID_COVERAGE_METRICS], band_scores[GRID_WIDTH_METRICS]
    # The median's standard error is half the distance between the quantiles that lie one binomial
    # standard error to each side of the median.
    binomial_se = 0.5 / np.sqrt(max(len(band_scores), 1))
    lower, median, upper = widths.quantile([0.5 - binomial_se, 0.5, 0.5 + binomial_se]).to_numpy()
    columns = {
        "x": x,
        "truth": get_true_density(cell["density"]).pdf(x),
        "coverage": coverage.mean().to_numpy(),
        "se": coverage.sem().to_numpy(),
        "width": median,
        "width_se": (upper - lower) / 2,
    }
    return pd.DataFrame(cell | columns)


def _read_cells(shards: Sequence[Path], keys: ScoreKeys) -> Iterator[tuple[CellKey, pd.DataFrame]]:
    """Yield each cell with its scores: a row per replication and a column per metric."""
    for density, key_by_label in keys.items():
        for n, rows in read_scenario(shards, density).groupby("n"):
            for label, key in key_by_label.items():
                scores = rows.filter(like=f"{key}/").astype(float)
                scores.columns = scores.columns.str.removeprefix(f"{key}/")
                yield {"density": density, "n": n, "method": label}, scores
