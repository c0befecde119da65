"""Tables of each selector's prediction for each sample, from which the summaries are computed."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from densitylab.utils.typing import Floats, Ints
from study.selection.dataset import LabelledDataset

_KEY_COLUMNS = ("selector", "metric", "split")
# For the predictions that are made with one feature permuted, `split` is this prefix followed by
# the name of the feature.
PERMUTED_SPLIT_PREFIX = "shuffled_"


def tabulate_predictions(
    selector: str,
    metric: str,
    split: str,
    dataset: LabelledDataset,
    probabilities: Floats,
    labels: Ints | None = None,
    fold: int = 0,
) -> pd.DataFrame:
    """Make a table with a row for each sample of `dataset`, from the predicted `probabilities`.

    `labels` defaults to each sample's best candidate. `fold` is the index of the group of densities
    that was left out of training.
    """
    choices = probabilities.argmax(axis=1)
    regrets = dataset.compute_regrets(metric)[np.arange(len(dataset)), choices]
    columns = {
        "selector": selector,
        "metric": metric,
        "split": split,
        "repeat": np.int16(0),
        "fold": np.int16(fold),
        "density": dataset.get_index_values("density"),
        "n": dataset.get_index_values("n"),
        "replication": dataset.get_index_values("replication"),
        "label": (dataset.compute_labels(metric) if labels is None else labels).astype(np.int8),
        "choice": choices.astype(np.int8),
        "confidence": probabilities.max(axis=1).astype(np.float32),
        "regret": regrets.astype(np.float32),
    }
    return pd.DataFrame(columns)


def write_predictions(tables: Iterable[pd.DataFrame], path: Path) -> None:
    """Stream `tables` to the Parquet file `path`, since the full run has millions of rows."""
    arrow_tables = (pa.Table.from_pandas(table, preserve_index=False) for table in tables)
    first_table = next(arrow_tables)
    with pq.ParquetWriter(path, first_table.schema) as writer:
        writer.write_table(first_table)
        for arrow_table in arrow_tables:
            writer.write_table(arrow_table)


class PredictionFile(Mapping[tuple[str, ...], pd.DataFrame]):
    """A lazy mapping from (selector, metric, split) to the predictions in a Parquet file."""

    def __init__(self, path: Path) -> None:
        self._file = pq.ParquetFile(path, read_dictionary=[*_KEY_COLUMNS, "density"])
        self._row_group_indices: dict[tuple[str, ...], list[int]] = {}
        metadata = self._file.metadata
        column_indices = [metadata.schema.names.index(name) for name in _KEY_COLUMNS]
        # Each row group has a single key, since `write_predictions` starts one for every table.
        for row_group_index in range(metadata.num_row_groups):
            row_group = metadata.row_group(row_group_index)
            if row_group.num_rows:
                key = tuple(row_group.column(index).statistics.min for index in column_indices)
                self._row_group_indices.setdefault(key, []).append(row_group_index)

    def __getitem__(self, key: tuple[str, ...]) -> pd.DataFrame:
        return self._file.read_row_groups(self._row_group_indices[key]).to_pandas()

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return iter(self._row_group_indices)

    def __len__(self) -> int:
        return len(self._row_group_indices)
