"""Summarises scores for each method, and for each pair of methods on the same samples."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from densitylab.utils.typing import Floats
from study.engine.scores import ScoreKeys, read_scores

_STATISTICS = ["mean", "se", "median"]
SUMMARY_COLUMNS = ["density", "n", "method", "metric", *_STATISTICS, "replications", "failures"]
_PAIR_COUNTS = ["lower", "higher", "pairs"]
PAIR_COLUMNS = ["density", "n", "method", "other", "metric", *_STATISTICS, *_PAIR_COUNTS]


def summarise_experiment(
    shards: Sequence[Path], keys: ScoreKeys, summary_path: Path, pairs_path: Path | None = None
) -> None:
    """Write each method's summary to `summary_path`, and the paired differences to `pairs_path`."""
    method_rows, pair_rows = [], []
    for scenario, level, metric, scores in read_scores(shards, keys):
        cell = {"density": scenario, "n": level, "metric": metric}
        method_rows += [cell | row for row in summarise_methods(scores)]
        if pairs_path:
            pair_rows += [cell | row for row in summarise_pairs(scores)]
    write_csv(pd.DataFrame(method_rows, columns=SUMMARY_COLUMNS), summary_path)
    if pairs_path:
        write_csv(pd.DataFrame(pair_rows, columns=PAIR_COLUMNS), pairs_path)


def summarise_methods(scores: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Yield the mean, standard error and median of each column of `scores`, without failed fits."""
    for method, column in scores.items():
        values = column.dropna().to_numpy()
        counts = {"replications": len(column), "failures": len(column) - len(values)}
        yield {"method": method, **_compute_statistics(values), **counts}


def summarise_pairs(scores: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Yield the statistics of ``method`` minus ``other``, for each pair of columns of `scores`.

    Of the ``pairs`` samples on which neither fit failed, ``lower`` have a negative difference and
    ``higher`` a positive one.
    """
    columns = {method: column.to_numpy() for method, column in scores.items()}
    for method, other in combinations(columns, 2):
        differences = columns[method] - columns[other]
        differences = differences[~np.isnan(differences)]
        yield {
            "method": method,
            "other": other,
            **_compute_statistics(differences),
            "lower": int((differences < 0).sum()),
            "higher": int((differences > 0).sum()),
            "pairs": len(differences),
        }


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Write `frame` with six significant digits, which exceeds the Monte Carlo precision."""
    frame.to_csv(path, index=False, float_format="%.6g", lineterminator="\n")


def write_parquet(frame: pd.DataFrame, path: Path) -> None:
    """Write `frame` in single precision, as shards are, and compressed enough to be committed."""
    float_columns = list(frame.select_dtypes("float"))
    frame.astype(dict.fromkeys(float_columns, np.float32)).to_parquet(
        path,
        index=False,
        compression="zstd",
        use_dictionary=[column for column in frame if column not in float_columns],
        use_byte_stream_split=float_columns,
    )


def _compute_statistics(values: Floats) -> dict[str, float]:
    """Compute the mean, its standard error and the median, or NaN if there are too few `values`."""
    return {
        "mean": values.mean() if len(values) else np.nan,
        "se": values.std(ddof=1) / np.sqrt(len(values)) if len(values) > 1 else np.nan,
        "median": float(np.median(values)) if len(values) else np.nan,
    }
