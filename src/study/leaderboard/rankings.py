"""Pooled ratios, ranks and other statistics that are derived from the published summaries."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from study.engine.ranking import CELL_COLUMNS
from study.leaderboard.summaries import REFERENCE_METHOD

# The title of each set of densities.
DENSITY_SETS = {"benchmark": "Benchmark", "unseen": "Outside the prior"}
METRICS = ("L1", "ISE")
# A cell passes if the band's mean coverage in it is at least this.
MIN_CELL_COVERAGE = 0.85


class Rankings:
    """Each method's error relative to that of ``auto``, in every cell of the leaderboard.

    Parameters
    ----------
    ratios_path : Path
        The file leaderboard_ratios.csv.
    groups_path : Path
        The file leaderboard_lists.json.

    Attributes
    ----------
    cells : DataFrame
        A row per ``density``, ``n``, ``metric`` and ``method``, with the density's ``set``, the
        ``ratio`` of the method's mean error to that of ``auto``, and its standard error ``se``.
    own_methods, peers, ablations : list of str
        The labels of the methods in each role.
    ranked_methods : list of str
        `own_methods` followed by `peers`.
    """

    def __init__(self, ratios_path: Path, groups_path: Path) -> None:
        groups = json.loads(groups_path.read_bytes())
        self.own_methods: list[str] = groups["ours"]
        self.peers: list[str] = groups["peer"]
        self.ablations: list[str] = groups["ablation"]
        self.ranked_methods = [*self.own_methods, *self.peers]
        set_by_density = {density: name for name in DENSITY_SETS for density in groups[name]}
        self.cells = pd.read_csv(ratios_path)
        self.cells["set"] = self.cells["density"].map(set_by_density)

    def pool_ratios(self, *by: str) -> pd.DataFrame:
        """Compute the geometric mean of each method's ratios, over the cells in which it has one.

        The index is ``set``, ``metric``, the columns `by`, and ``method``. The columns are
        ``ratio``, ``se`` and the number of ``cells``.
        """
        log_ratios = self.cells.assign(
            log_ratio=np.log(self.cells["ratio"]),
            variance=(self.cells["se"] / self.cells["ratio"]) ** 2,
        )
        # A cell with one pair has no standard error, so it gets the mean variance of the others.
        means = log_ratios.groupby(["set", "metric", *by, "method"]).agg(
            log_ratio=("log_ratio", "mean"),
            variance=("variance", "mean"),
            cells=("log_ratio", "count"),
        )
        ratio = np.exp(means["log_ratio"])
        se = ratio * np.sqrt(means["variance"] / means["cells"])
        return pd.DataFrame({"ratio": ratio, "se": se, "cells": means["cells"]})

    def compute_ranks(self) -> pd.DataFrame:
        """Return the rows of `ranked_methods`, with each one's ``rank`` in its cell.

        The lowest error has rank 1. A method whose fits all failed in a cell is ranked last.
        """
        cells = self.cells[self.cells["method"].isin(self.ranked_methods)]
        return cells.assign(rank=cells.groupby(CELL_COLUMNS)["ratio"].rank(na_option="bottom"))

    def compare_with_best_peer(self) -> pd.DataFrame:
        """Return the row of each cell's best peer, with ``ratio`` and ``se`` inverted.

        Here ``ratio`` is the error of ``auto`` divided by that of the peer in ``method``.
        """
        peer_cells = self.cells[self.cells["method"].isin(self.peers)].dropna(subset="ratio")
        best = peer_cells.loc[peer_cells.groupby(CELL_COLUMNS, sort=False)["ratio"].idxmin()]
        return best.assign(ratio=1 / best["ratio"], se=best["se"] / best["ratio"] ** 2)


def summarise_coverage(band_summary: pd.DataFrame) -> pd.Series:
    """Average the band's coverage and width over the cells in `band_summary`.

    ``pass_rate`` is the proportion of cells whose coverage is at least `MIN_CELL_COVERAGE`.
    """
    coverages = band_summary[band_summary["metric"] == "coverage"]
    widths = band_summary[band_summary["metric"] == "width"]
    # The probability that a cell passes in another run, if its observed mean is the true coverage.
    z = (coverages["mean"] - MIN_CELL_COVERAGE) / coverages["se"].clip(lower=1e-12)
    pass_probabilities = stats.norm.cdf(z)
    pass_count_variance = (pass_probabilities * (1 - pass_probabilities)).sum()
    return pd.Series(
        {
            "coverage": coverages["mean"].mean(),
            "coverage_se": np.linalg.norm(coverages["se"]) / len(coverages),
            "pass_rate": (coverages["mean"] >= MIN_CELL_COVERAGE).mean(),
            "pass_rate_se": np.sqrt(pass_count_variance) / len(coverages),
            "min_coverage": coverages["mean"].min(),
            "width": widths["mean"].mean(),
            "width_se": np.linalg.norm(widths["se"]) / len(widths),
        }
    )


def compute_score_differences(real_summary: pd.DataFrame) -> pd.DataFrame:
    """Subtract the log score of ``auto`` from each method's, with a row per column of real data."""
    scores = real_summary.pivot(index="density", columns="method", values="mean")
    return scores.sub(scores[REFERENCE_METHOD], axis=0).loc[real_summary["density"].unique()]
