"""Reduces the leaderboard's per-sample scores to the published summaries."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from study.densities import is_square_integrable
from study.engine.ratios import compute_mean_ratio
from study.engine.scores import ScoreKeys, read_scores
from study.engine.summaries import SUMMARY_COLUMNS, summarise_methods, write_csv
from study.leaderboard import real_data

REFERENCE_METHOD = "auto"


def summarise_leaderboard(
    shards: Sequence[Path],
    keys: ScoreKeys,
    groups: Mapping[str, Sequence[str]],
    summary_path: Path,
    ratios_path: Path,
    times_path: Path,
    groups_path: Path,
) -> None:
    """Write the mean errors, their ratios to the reference method's, the CPU times and `groups`.

    `groups` lists the methods in each role and the densities in each set. CPU times vary between
    runs, so they have a separate file with other columns, which is not compared with the published
    one.
    """
    ranked_methods = [*groups["ours"], *groups["peer"]]
    summary_rows, ratio_rows, time_frames = [], [], []
    for density, n, metric, scores in read_scores(shards, keys):
        cell = {"density": density, "n": n, "metric": metric}
        if metric == "seconds":
            time_frames.append(scores[ranked_methods].assign(n=n))
        elif metric != "ISE" or is_square_integrable(density):
            summary_rows += [cell | row for row in summarise_methods(scores[ranked_methods])]
            ratio_rows += [cell | row for row in compute_error_ratios(scores)]
    write_csv(pd.DataFrame(summary_rows, columns=SUMMARY_COLUMNS), summary_path)
    write_csv(pd.DataFrame(ratio_rows).round({"ratio": 5, "se": 5}), ratios_path)
    times = pd.concat(time_frames).melt("n", var_name="method")
    grouped_times = times.groupby(["n", "method"], sort=False)["value"]
    write_csv(grouped_times.agg(seconds="mean", se="sem", fits="count").reset_index(), times_path)
    groups_path.write_text(json.dumps(groups, indent=1) + "\n", "utf-8")


def compute_error_ratios(scores: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Yield the ratio of each method's mean error to that of the reference method.

    `scores` has a column per method. A ratio uses the samples on which neither method failed.
    """
    reference_errors = scores[REFERENCE_METHOD].to_numpy()
    for method, errors in zip(scores, scores.to_numpy().T, strict=True):
        ratio, se, pair_count = compute_mean_ratio(errors, reference_errors)
        yield {"method": method, "ratio": ratio, "se": se, "pairs": pair_count}


def summarise_real_data(shards: Sequence[Path], keys: ScoreKeys, summary_path: Path) -> None:
    """Write the mean log scores, with a column's name as ``density`` and its length as ``n``."""
    rows = []
    for _, column_index, metric, scores in read_scores(shards, keys):
        column_name = real_data.get_column_name(column_index)
        row_count = len(real_data.load_column(column_name))
        cell = {"density": column_name, "n": row_count, "metric": metric}
        rows += [cell | row for row in summarise_methods(scores)]
    write_csv(pd.DataFrame(rows, columns=SUMMARY_COLUMNS), summary_path)
