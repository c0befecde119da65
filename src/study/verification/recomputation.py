"""Recomputes blocks of the published run, and compares their means with the published ones."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from study.engine.blocks import BLOCK_COLUMNS, recompute_block
from study.engine.design import Experiment

# Processors round differently, which can change a discrete selection such as that of a knot. In a
# large block, one such sample moves the mean by a small fraction of its standard error.
_RELATIVE_TOLERANCE = 1e-4
_STANDARD_ERROR_TOLERANCE = 0.1
_ABSOLUTE_TOLERANCE = 1e-9
_MIN_LARGE_BLOCK_SIZE = 100  # replications
_SCORE_COLUMNS = ["method", "metric"]

logger = logging.getLogger(__name__)


def check_random_blocks(
    experiment: Experiment,
    blocks: pd.DataFrame,
    block_count: int,
    rng: np.random.Generator,
    option_directory: Path,
) -> Iterator[str]:
    """Recompute `block_count` of the published `blocks`, and yield a message for each mismatch.

    In a small block, one sample with a different discrete selection can exceed the tolerance. A
    mismatch there is accepted if the same method and metric match in another block of the cell.
    """
    candidates = blocks[BLOCK_COLUMNS].drop_duplicates()
    selected = candidates.sample(min(block_count, len(candidates)), random_state=rng)
    for _, block in selected.iterrows():
        mismatches = _find_mismatches(experiment, blocks, block, option_directory)
        status = "DIFFERS" if len(mismatches) else "agrees"
        if len(mismatches) and block["stop"] - block["start"] < _MIN_LARGE_BLOCK_SIZE:
            other_blocks = blocks.merge(mismatches[["density", "n", *_SCORE_COLUMNS]])
            other_blocks = other_blocks[other_blocks["start"] != block["start"]]
            accepted = _find_matching_scores(experiment, other_blocks, rng, option_directory)
            mismatches = mismatches[[score not in accepted for score in _list_scores(mismatches)]]
            status = status if len(mismatches) else "accepted"
        location = "{experiment}, {density}, n = {n}, replications {start} to {stop}".format(
            **block
        )
        logger.info("%-8s %s", status, location)
        for row in mismatches.drop_duplicates("method").itertuples():
            yield (
                f"{location}: the mean {row.metric} of {row.method} is now {row.mean_now:.6g} over "
                f"{row.count_now:.0f} fits, and was published as {row.mean:.6g} over {row.count}"
            )


def _list_scores(rows: pd.DataFrame) -> list[tuple[str, str]]:
    """List the method and the metric of each of `rows`."""
    return list(zip(rows["method"], rows["metric"], strict=True))


def _find_matching_scores(
    experiment: Experiment, blocks: pd.DataFrame, rng: np.random.Generator, option_directory: Path
) -> set[tuple[str, str]]:
    """Recompute a random one of `blocks`, and return the methods and metrics that match."""
    if blocks.empty:
        return set()
    block = blocks[BLOCK_COLUMNS].sample(random_state=rng).iloc[0]
    checked = _list_scores(blocks[blocks["start"] == block["start"]])
    mismatches = _find_mismatches(experiment, blocks, block, option_directory)
    return set(checked) - set(_list_scores(mismatches))


def _find_mismatches(
    experiment: Experiment, blocks: pd.DataFrame, block: pd.Series, option_directory: Path
) -> pd.DataFrame:
    """Recompute `block`, and return its rows of `blocks` whose mean or count has changed."""
    published = blocks[(blocks[BLOCK_COLUMNS] == block).all(axis=1)]
    methods = [method for method in experiment.methods if method.label in set(published["method"])]
    level, start, stop = map(int, block[["n", "start", "stop"]])
    recomputed = recompute_block(
        replace(experiment, methods=methods),
        block["density"],
        level,
        range(start, stop),
        option_directory,
    )
    merged = published.merge(
        recomputed, "left", on=[*BLOCK_COLUMNS, *_SCORE_COLUMNS], suffixes=("", "_now")
    )
    se = merged["sd"] / np.sqrt(merged["count"])
    tolerance = (
        np.maximum(_RELATIVE_TOLERANCE * merged["mean"].abs(), _STANDARD_ERROR_TOLERANCE * se)
        + _ABSOLUTE_TOLERANCE
    )
    is_close = (merged["mean_now"] - merged["mean"]).abs() <= tolerance
    return merged[~(is_close & (merged["count_now"] == merged["count"]))]
