"""Splits of a labelled dataset into training and test sets: at random, and by density."""

import numpy as np
import pandas as pd

from densitylab.utils.typing import Ints

TRAINING_FRACTION = 0.7


def draw_training_mask(cell_indices: Ints, rng: np.random.Generator) -> np.ndarray:
    """Select `TRAINING_FRACTION` of the samples of every cell, without replacement."""
    sort_keys = pd.Series(rng.random(len(cell_indices))).groupby(cell_indices)
    training_counts = (TRAINING_FRACTION * sort_keys.transform("size")).round()
    return (sort_keys.rank() <= training_counts).to_numpy()


def make_density_folds(densities: list[str], fold_count: int) -> list[list[str]]:
    """Partition `densities` into at most `fold_count` groups, which are left out in turn."""
    return [densities[fold::fold_count] for fold in range(min(fold_count, len(densities)))]
