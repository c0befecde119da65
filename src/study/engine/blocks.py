"""Means over blocks of replications, which are small enough to publish and quick to recompute."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from study.engine.design import Experiment
from study.engine.scores import read_cells
from study.engine.sharding import resolve_calls
from study.engine.simulate import simulate_scenario

BLOCK_COLUMNS = ["experiment", "density", "n", "start", "stop"]
_STATISTIC_COLUMNS = ["method", "metric", "mean", "sd", "count"]
_BLOCKS_PER_CELL = 50
_MAX_CELL_COUNT = 20  # for an experiment that does not publish all its blocks
_TIMING_METRIC = "seconds"  # the only metric that is not reproducible


def summarise_blocks(experiment: Experiment, shards: Sequence[Path]) -> pd.DataFrame:
    """Tabulate the mean, sd and count of each method's scores in blocks of replications.

    The table has the first and the last block of some evenly spaced cells, unless the experiment
    publishes all its blocks.
    """
    cells = list(product(experiment.scenarios, sorted(experiment.levels)))
    if not (keep_all := experiment.publishes_all_blocks):
        cells = [cells[int(i)] for i in np.linspace(0, len(cells) - 1, _MAX_CELL_COUNT).round()]
    return pd.concat(
        _summarise_cell(experiment.name, scenario, level, cell_scores, _BLOCKS_PER_CELL, keep_all)
        for scenario, level, cell_scores in read_cells(shards, experiment.compute_keys())
        if (scenario, level) in cells
    )


def merge_blocks(sources: Mapping[str, Path]) -> pd.DataFrame:
    """Concatenate the blocks of each experiment, taken from its file in `sources`."""
    tables = {path: pd.read_parquet(path) for path in set(sources.values())}
    return pd.concat(
        tables[path][tables[path]["experiment"] == name] for name, path in sources.items()
    )


def recompute_block(
    experiment: Experiment, scenario: str, level: int, replications: range, option_directory: Path
) -> pd.DataFrame:
    """Compute the rows of one block with the current code.

    `option_directory` holds the files that `Method.options_file` names.
    """
    scores = simulate_scenario(
        experiment.trial,
        experiment.seed,
        experiment.is_pilot,
        scenario,
        [level],
        replications,
        resolve_calls(experiment, option_directory),
    )
    labels = [method.label for method in experiment.methods]
    columns = pd.MultiIndex.from_product([scores.metrics, labels], names=["metric", "method"])
    values = scores.values.transpose(2, 1, 0).reshape(len(replications), -1).astype(float)
    cell_scores = pd.DataFrame(values, replications, columns)
    return _summarise_cell(
        experiment.name, scenario, level, cell_scores, block_count=1, keep_all=True
    )


def _summarise_cell(
    experiment_name: str,
    scenario: str,
    level: int,
    cell_scores: pd.DataFrame,
    block_count: int,
    keep_all: bool,
) -> pd.DataFrame:
    """Tabulate `cell_scores` with a row for each metric, block and method, in that order.

    Without `keep_all`, only the first and the last of the `block_count` blocks are tabulated.
    """
    scores = cell_scores.drop(columns=_TIMING_METRIC, level="metric", errors="ignore")
    methods = scores.columns.unique("method")
    start, stop = scores.index[0], scores.index[-1] + 1
    block_size = max(math.ceil(len(scores) / block_count), 2)
    block_indices = np.arange(len(scores)) // block_size
    is_kept = np.isin(block_indices, [0, block_indices[-1]]) | keep_all
    groups = scores[is_kept].groupby(start + block_size * block_indices[is_kept])
    statistics = {"mean": groups.mean(), "sd": groups.std().fillna(0), "count": groups.count()}
    index = pd.MultiIndex.from_product(
        (scores.columns.unique("metric"), statistics["mean"].index, methods),
        names=["metric", "start", "method"],
    )
    table = index.to_frame(index=False).assign(
        experiment=experiment_name, density=scenario, n=level
    )
    table["stop"] = np.minimum(table["start"] + block_size, stop)
    for column, wide_table in statistics.items():
        by_block = wide_table.to_numpy().reshape(len(wide_table), -1, len(methods))
        table[column] = by_block.swapaxes(0, 1).ravel()
    return table.loc[table["count"] > 0, [*BLOCK_COLUMNS, *_STATISTIC_COLUMNS]]
