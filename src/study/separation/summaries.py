"""The summary of all the separation experiments.

It has the same columns as the other studies' summaries. The column ``density`` holds
"factor=level", where a cloud's shape counts as a factor, and ``n`` holds the sample size.
"""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from study.engine.scores import ScoreKeys, read_scores
from study.engine.summaries import SUMMARY_COLUMNS, summarise_methods, write_csv
from study.separation.scenarios import CLOUD_SHAPES, get_sample_size


def summarise_separation(shards: Sequence[Path], keys: ScoreKeys, summary_path: Path) -> None:
    """Summarise the scores that `shards` hold under `keys`, and write them to `summary_path`."""
    rows = []
    for factor, level, metric, scores in read_scores(shards, keys):
        n = get_sample_size(factor, level)
        cell = {"density": f"{factor}={level}", "n": n, "metric": metric}
        rows += [cell | statistics for statistics in summarise_methods(scores)]
    write_csv(pd.DataFrame(rows, columns=SUMMARY_COLUMNS), summary_path)


def read_summary(path: Path | str) -> pd.DataFrame:
    """Read the summary at `path`, with a sorted index of factor, metric, method and level."""
    summary = pd.read_csv(path)
    summary[["factor", "level"]] = summary["density"].str.split("=", expand=True)
    summary = summary.astype({"level": int})
    return summary.set_index(["factor", "metric", "method", "level"]).sort_index()


def list_cloud_shapes(summary: pd.DataFrame) -> list[str]:
    """List the cloud shapes that occur in `summary`, in the order of `CLOUD_SHAPES`."""
    return [shape for shape in CLOUD_SHAPES if shape in summary.index.unique("factor")]
