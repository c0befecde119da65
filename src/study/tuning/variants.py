"""The effect of an option: the ratio of a variant's MAE to its default's, on the same samples."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from study.engine.ratios import compute_mean_ratio
from study.engine.scores import ScoreKeys, read_scores
from study.engine.summaries import write_csv

_COLUMNS = ["density", "n", "method", "variant", "ratio", "se", "replications", "failures"]


def summarise_variants(
    shards: Sequence[Path], keys: ScoreKeys, defaults: Mapping[str, str], summary_path: Path
) -> None:
    """Write the ratio of mean MAEs and its delta-method standard error, by cell and variant.

    `defaults` maps the label of each variant to the label of its default.
    """
    rows = []
    for density, n, metric, scores in read_scores(shards, keys):
        if metric != "MAE":
            continue
        for variant, default in defaults.items():
            ratio, se, pair_count = compute_mean_ratio(scores[variant], scores[default])
            failure_count = len(scores) - pair_count
            rows.append((density, n, default, variant, ratio, se, len(scores), failure_count))
    write_csv(pd.DataFrame(rows, columns=_COLUMNS), summary_path)


def pool_ratios(cells: pd.DataFrame) -> pd.Series:
    """Pool one variant's independent `cells`.

    The result has their geometric mean `ratio`, its `se`, and their `min_ratio` and `max_ratio`.
    """
    ratios = cells["ratio"]
    geometric_mean = np.exp(np.log(ratios).mean())
    se = geometric_mean * np.sqrt(((cells["se"] / ratios) ** 2).sum()) / len(cells)
    return pd.Series(
        {"ratio": geometric_mean, "se": se, "min_ratio": ratios.min(), "max_ratio": ratios.max()}
    )
