"""The summaries that only the comparison has: ranking stability, and the first samples' errors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from densitylab.utils.typing import Floats
from study.engine.ranking import SIGNIFICANCE_LEVEL
from study.engine.scores import ScoreKeys, read_scores
from study.engine.summaries import write_csv, write_parquet

_EXPORTED_REPLICATION_COUNT = 200  # In each cell.
_PART_SIZES = [10**k for k in range(2, 8)]
_CRITICAL_Z = stats.norm.isf(SIGNIFICANCE_LEVEL / 2)


def summarise_ranking_stability(
    shards: Sequence[Path], keys: ScoreKeys, summary_path: Path
) -> None:
    """Write how stable each cell's ranking would have been with fewer replications.

    The cell is split into disjoint parts of 100, 1,000, ... replications, and each part is ranked.
    The last row of a cell describes all its replications as one part.
    """
    rows = []
    for density, n, metric, scores in read_scores(shards, keys):
        complete_scores = scores.dropna().to_numpy()
        part_sizes = [size for size in _PART_SIZES if size <= len(scores) / 2]
        for size in [*part_sizes, len(scores)]:
            cell = {"density": density, "n": n, "metric": metric, "replications": size}
            stability = compute_ranking_stability(complete_scores, min(size, len(complete_scores)))
            rows.append(cell | stability)
    write_csv(pd.DataFrame(rows), summary_path)


def compute_ranking_stability(scores: Floats, part_size: int) -> dict[str, float]:
    """Rank the methods by their mean score in disjoint parts of `part_size` replications.

    Parameters
    ----------
    scores
        The scores, with a row for each replication and a column for each method.
    part_size
        The number of rows in each part. Rows beyond the last full part belong to no part.

    Returns
    -------
    dict
        The number of ``parts``, and the proportion of them in which each of these holds:

        - ``winner_clear``: the 95% intervals of the best two methods are disjoint;
        - ``intervals``: the 95% intervals of all methods are disjoint;
        - ``pairs``: a paired test separates every two methods that are adjacent in the ranking;
        - ``same_winner``, ``same_order``: the best method, or the whole ranking, is the same as in
          the rows outside the part.
    """
    if part_size < 2:
        return {"parts": 0}
    part_count = len(scores) // part_size
    parts = scores[: part_count * part_size].reshape(-1, part_size, scores.shape[1])
    means = parts.mean(axis=1)
    order = means.argsort(axis=1, kind="stable")
    sorted_parts = np.take_along_axis(parts, order[:, None, :], axis=2)

    gaps = np.diff(sorted_parts.mean(axis=1))
    half_widths = _CRITICAL_Z * sorted_parts.std(axis=1, ddof=1) / np.sqrt(part_size)
    gap_half_widths = _CRITICAL_Z * np.diff(sorted_parts).std(axis=1, ddof=1) / np.sqrt(part_size)
    is_disjoint = gaps > half_widths[:, :-1] + half_widths[:, 1:]

    complement_sums = scores.sum(axis=0) - part_size * means
    has_same_rank = order == complement_sums.argsort(axis=1, kind="stable")
    return {
        "parts": part_count,
        "winner_clear": is_disjoint[:, :1].all(axis=1).mean(),
        "intervals": is_disjoint.all(axis=1).mean(),
        "pairs": (gaps > gap_half_widths).all(axis=1).mean(),
        "same_winner": has_same_rank[:, 0].mean() if part_count > 1 else np.nan,
        "same_order": has_same_rank.all(axis=1).mean() if part_count > 1 else np.nan,
    }


def export_sample_errors(shards: Sequence[Path], keys: ScoreKeys, output_path: Path) -> None:
    """Write the errors on each cell's first samples, which `samples.published_errors` reads."""
    cells: dict[tuple[str, int], dict[str, pd.Series]] = {}
    for density, n, metric, scores in read_scores(shards, keys):
        first_scores = scores.head(_EXPORTED_REPLICATION_COUNT)
        cells.setdefault((density, n), {})[metric] = first_scores.unstack()
    table = pd.concat({cell: pd.DataFrame(metrics) for cell, metrics in cells.items()})
    table = table.rename_axis(["density", "n", "method", "replication"]).reset_index()
    write_parquet(table, output_path)
