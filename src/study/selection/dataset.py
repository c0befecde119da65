"""A labelled dataset: each sample's features, and each candidate's errors on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from densitylab.selection.candidates import CANDIDATES
from densitylab.selection.descriptors import DESCRIPTORS
from densitylab.selection.features import SAMPLE_FEATURES, SelectorFeatures
from densitylab.selection.model import METRICS
from densitylab.utils.typing import Floats, Ints
from study.engine.scores import ScoreKeys, read_scenario
from study.selection.trials import CANDIDATE_FEATURE_COLUMNS, ERROR_COLUMNS

# The study's datasets are "labelled", "shapes", "training" and "training_shapes"; see design.py.
type ShardsByDataset = Mapping[str, Sequence[Path]]
type KeysByDataset = Mapping[str, ScoreKeys]


@dataclass(frozen=True)
class LabelledDataset:
    """Labelled samples. Indexing with a boolean mask selects samples, and ``+`` concatenates.

    Attributes
    ----------
    table
        Indexed by density, n and replication, with the columns `LabelledSampleTrial.metrics`.
    failure_count
        The number of samples that are not in `table` because a fit failed.
    """

    table: pd.DataFrame
    failure_count: int = 0

    @classmethod
    def from_shards(cls, shards: Sequence[Path], keys: ScoreKeys) -> Self:
        """Read the scores that are stored in `shards` under `keys`."""
        tables = {}
        for density, keys_by_method in keys.items():
            (key,) = keys_by_method.values()
            table = read_scenario(shards, density).filter(like=f"{key}/")
            tables[density] = table.rename(columns=lambda name: name.partition("/")[2])
        all_rows = pd.concat(tables, names=["density"])
        complete_rows = all_rows.dropna()
        return cls(complete_rows, len(all_rows) - len(complete_rows))

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, mask: np.ndarray) -> LabelledDataset:
        return LabelledDataset(self.table[mask])

    def __add__(self, other: LabelledDataset) -> LabelledDataset:
        table = pd.concat([self.table, other.table])
        return LabelledDataset(table, self.failure_count + other.failure_count)

    def get_index_values(self, name: str) -> np.ndarray:
        """Return each sample's value of the index level `name`: "density", "n" or "replication"."""
        return self.table.index.get_level_values(name).to_numpy()

    def get_cell_indices(self) -> Ints:
        """Return the index of each sample's cell, counted in order of first appearance."""
        return self.table.groupby(["density", "n"], sort=False).ngroup().to_numpy()

    def get_classifier_features(self) -> Floats:
        """Return the source's six features, which are the inputs of the reference classifiers.

        The size and the kurtosis span orders of magnitude, so they are log-transformed.
        """
        table = self.table[list(DESCRIPTORS)].astype(float)
        table = table.assign(size=np.log(table["size"]), kurtosis=np.log(table["kurtosis"]))
        return table.to_numpy()

    def get_selector_features(self) -> SelectorFeatures:
        """Return the inputs of the boosted selector."""
        candidate_features = self.table[CANDIDATE_FEATURE_COLUMNS].to_numpy(np.float32)
        return SelectorFeatures(
            self.table[list(SAMPLE_FEATURES)].to_numpy(np.float32),
            candidate_features.reshape(len(self), len(CANDIDATES), -1),
        )

    def get_errors(self, metric: str) -> Floats:
        """Return the errors by `metric`: a row for each sample, and a column for each candidate."""
        return self.table[ERROR_COLUMNS[METRICS.index(metric) :: len(METRICS)]].to_numpy(np.float64)

    def compute_regrets(self, metric: str) -> Floats:
        """Divide each candidate's error by the lowest error on the same sample."""
        errors = self.get_errors(metric)
        return errors / errors.min(axis=1, keepdims=True)

    def compute_labels(self, metric: str) -> Ints:
        """Find the index of each sample's candidate with the lowest error.

        If a sample has one cluster, each clustered method ties exactly with its unclustered
        version. The label is then the unclustered method, which has the lower index.
        """
        return self.get_errors(metric).argmin(axis=1)


def read_datasets(shards: ShardsByDataset, keys: KeysByDataset) -> dict[str, LabelledDataset]:
    """Read each dataset that is named in `shards`."""
    return {name: LabelledDataset.from_shards(paths, keys[name]) for name, paths in shards.items()}
