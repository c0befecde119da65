"""Reads an experiment's scores from its shards, one scenario at a time to limit memory use."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from study.engine.storage import FINGERPRINT_COLUMN, read_shard_scores

# For each scenario, the key of each method's label.
type ScoreKeys = Mapping[str, Mapping[str, str]]

_INDEX_COLUMNS = ["n", "replication"]
_FINGERPRINT_TOLERANCE = 1e-5  # relative; processors round differently


def read_scores(
    shards: Sequence[Path], keys: ScoreKeys
) -> Iterator[tuple[str, int, str, pd.DataFrame]]:
    """Yield each scenario, level and metric, with its scores by replication and method."""
    for scenario, level, cell_scores in read_cells(shards, keys):
        for metric in cell_scores.columns.unique("metric"):
            yield scenario, level, metric, cell_scores[metric].rename_axis(columns=None)


def read_cells(shards: Sequence[Path], keys: ScoreKeys) -> Iterator[tuple[str, int, pd.DataFrame]]:
    """Yield each scenario and level, with its scores in columns indexed by metric and method."""
    for scenario, method_keys in keys.items():
        table = read_scenario(shards, scenario)
        prefix = f"{next(iter(method_keys.values()))}/"
        metrics = [column.removeprefix(prefix) for column in table if column.startswith(prefix)]
        columns = pd.MultiIndex.from_product([metrics, method_keys], names=["metric", "method"])
        stored_columns = [f"{method_keys[label]}/{metric}" for metric, label in columns]
        for level, rows in table.groupby("n"):
            scores = rows[stored_columns].to_numpy(float)
            yield scenario, level, pd.DataFrame(scores, rows.index.droplevel("n"), columns)


def read_scenario(shards: Sequence[Path], scenario: str) -> pd.DataFrame:
    """Read every stored score of `scenario`, by n and replication, in columns ``key/metric``."""
    frames_by_range = defaultdict(list)
    for path in shards:
        if (table := read_shard_scores(path, scenario)) is not None:
            frames_by_range[path.parent.name].append(table.to_pandas().set_index(_INDEX_COLUMNS))
    return pd.concat([_join_methods(f, scenario) for f in frames_by_range.values()]).sort_index()


def _join_methods(frames: Sequence[pd.DataFrame], scenario: str) -> pd.DataFrame:
    """Join the shards' scores on the same samples. Of two columns with one key, the last counts."""
    joined = pd.concat(frames, axis=1)
    fingerprints = joined[[FINGERPRINT_COLUMN]].to_numpy()
    if not np.allclose(
        fingerprints, fingerprints[:, :1], _FINGERPRINT_TOLERANCE, 0, equal_nan=True
    ):
        raise ValueError(
            f"the stored scores on {scenario} come from different samples or true densities, "
            "because an edit to the library changed them after the peers were run; delete "
            "results/<run>/raw/leaderboard and run again with --config reuse_peers=false"
        )
    return joined.loc[:, ~joined.columns.duplicated(keep="last")].drop(columns=FINGERPRINT_COLUMN)
