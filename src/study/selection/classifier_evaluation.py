"""Evaluation of the reference classifiers and baselines, on random splits and on new densities."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from densitylab.selection.candidates import CANDIDATES
from densitylab.selection.descriptors import DESCRIPTORS
from densitylab.utils.typing import Floats, Ints
from study.engine.ranking import HEAVY_TAILED_METRICS
from study.engine.seeds import make_rng
from study.selection.classifiers import REFERENCE_TRAINERS, VARIANT_TRAINERS
from study.selection.dataset import KeysByDataset, LabelledDataset, ShardsByDataset
from study.selection.labels import DENSITY_ORACLE, MAJORITY_BASELINE, MIN_REGRET_BASELINE
from study.selection.predictions import (
    PERMUTED_SPLIT_PREFIX,
    tabulate_predictions,
    write_predictions,
)
from study.selection.splits import draw_training_mask, make_density_folds


def evaluate_reference_classifiers(
    shards: ShardsByDataset,
    keys: KeysByDataset,
    predictions_path: Path,
    metric: str,
    split_count: int,
    fold_count: int,
    seed: int,
) -> None:
    """Train the classifiers on the labels by `metric`, and write their predictions.

    They are tested on `split_count` random splits of the dataset "labelled", on `fold_count` groups
    of its densities that are left out in turn, and on the dataset "shapes".
    """
    dataset = LabelledDataset.from_shards(shards["labelled"], keys["labelled"])

    def generate_predictions() -> Iterator[pd.DataFrame]:
        for repeat in range(split_count):
            rng = make_rng(seed, "split", 0, repeat)
            is_training = draw_training_mask(dataset.get_cell_indices(), rng)
            for table in _predict_on_random_split(dataset, is_training, metric, rng):
                yield table.assign(repeat=np.int16(repeat))
        for fold, densities in enumerate(make_density_folds(list(keys["labelled"]), fold_count)):
            is_left_out = np.isin(dataset.get_index_values("density"), densities)
            rng = make_rng(seed, densities[0], 0, 0)
            yield from _predict_on_new_densities(
                dataset[~is_left_out], dataset[is_left_out], metric, "left_out", rng, fold
            )
        shapes = LabelledDataset.from_shards(shards["shapes"], keys["shapes"])
        rng = make_rng(seed, "shapes", 0, 0)
        yield from _predict_on_new_densities(dataset, shapes, metric, "random_shapes", rng)

    write_predictions(generate_predictions(), predictions_path)


def _predict_on_random_split(
    dataset: LabelledDataset, is_training: np.ndarray, metric: str, rng: np.random.Generator
) -> Iterator[pd.DataFrame]:
    """Train every classifier on the samples where `is_training`, and yield its predictions."""
    x, y = dataset.get_classifier_features(), dataset.compute_labels(metric)
    training_set, validation_set = dataset[is_training], dataset[~is_training]

    def tabulate_both_sets(name: str, probabilities: Floats) -> Iterator[pd.DataFrame]:
        yield tabulate_predictions(
            name, metric, "training", training_set, probabilities[is_training]
        )
        yield tabulate_predictions(
            name, metric, "validation", validation_set, probabilities[~is_training]
        )

    for name, probabilities in _predict_baselines(training_set, len(dataset), metric).items():
        yield from tabulate_both_sets(name, probabilities)
    # Unlike a real selector, the oracle is given each sample's density. It predicts the most
    # frequent label of the sample's cell.
    cell_indices = dataset.get_cell_indices()
    one_hot_labels = pd.DataFrame(np.eye(len(CANDIDATES))[y[is_training]])
    label_frequencies = one_hot_labels.groupby(cell_indices[is_training]).mean()
    yield from tabulate_both_sets(DENSITY_ORACLE, label_frequencies.loc[cell_indices].to_numpy())

    for name, train in (REFERENCE_TRAINERS | VARIANT_TRAINERS).items():
        predict = train(x[is_training], y[is_training], rng)
        yield from tabulate_both_sets(name, predict(x))
        # These predictions measure the permutation importance of each feature.
        for column_index, feature in enumerate(DESCRIPTORS if name in REFERENCE_TRAINERS else ()):
            permuted_x = x[~is_training]
            permuted_x[:, column_index] = rng.permutation(permuted_x[:, column_index])
            split = PERMUTED_SPLIT_PREFIX + feature
            yield tabulate_predictions(name, metric, split, validation_set, predict(permuted_x))

    # In an alternative interpretation of the source, all the samples of a cell have the same label.
    cell_labels = _compute_cell_labels(dataset, is_training, metric)
    for name, train in REFERENCE_TRAINERS.items():
        probabilities = train(x[is_training], cell_labels[is_training], rng)(x[~is_training])
        yield tabulate_predictions(
            name, metric, "cell_labels", validation_set, probabilities, cell_labels[~is_training]
        )


def _predict_on_new_densities(
    training_set: LabelledDataset,
    test_set: LabelledDataset,
    metric: str,
    split: str,
    rng: np.random.Generator,
    fold: int = 0,
) -> Iterator[pd.DataFrame]:
    """Train the baselines and reference classifiers, and yield their predictions for `test_set`."""
    for name, probabilities in _predict_baselines(training_set, len(test_set), metric).items():
        yield tabulate_predictions(name, metric, split, test_set, probabilities, fold=fold)
    x, y = training_set.get_classifier_features(), training_set.compute_labels(metric)
    for name, train in REFERENCE_TRAINERS.items():
        probabilities = train(x, y, rng)(test_set.get_classifier_features())
        yield tabulate_predictions(name, metric, split, test_set, probabilities, fold=fold)


def _predict_baselines(
    training_set: LabelledDataset, row_count: int, metric: str
) -> dict[str, Floats]:
    """Make `row_count` predictions for each baseline, which always chooses the same candidate."""
    choices = {
        MAJORITY_BASELINE: np.bincount(training_set.compute_labels(metric)).argmax(),
        MIN_REGRET_BASELINE: training_set.compute_regrets(metric).mean(axis=0).argmin(),
    }
    return {name: np.eye(len(CANDIDATES))[[index] * row_count] for name, index in choices.items()}


def _compute_cell_labels(dataset: LabelledDataset, is_training: np.ndarray, metric: str) -> Ints:
    """Label each sample with the candidate that ranks first on its cell's training samples.

    As in the comparison study, the rank is by mean error, or by median for a heavy-tailed metric.
    """
    cell_indices = dataset.get_cell_indices()
    errors = pd.DataFrame(dataset.get_errors(metric)[is_training])
    errors_by_cell = errors.groupby(cell_indices[is_training])
    scores = errors_by_cell.median() if metric in HEAVY_TAILED_METRICS else errors_by_cell.mean()
    return scores.idxmin(axis=1).loc[cell_indices].to_numpy()
