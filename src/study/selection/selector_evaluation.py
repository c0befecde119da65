"""Evaluation of the boosted selector and its ablations, on samples outside their training sets."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from densitylab.selection.descriptors import DESCRIPTORS
from densitylab.selection.features import FEATURES
from densitylab.selection.model import Forest, SelectorModel
from study.selection import labels
from study.selection.boosting import train_forest
from study.selection.dataset import KeysByDataset, LabelledDataset, ShardsByDataset, read_datasets
from study.selection.predictions import tabulate_predictions, write_predictions
from study.selection.splits import TRAINING_FRACTION, make_density_folds

# The source's six features, and the two that identify a row's candidate.
_REFERENCE_FEATURES = (*DESCRIPTORS, "clustered", "estimator")


def evaluate_selector(
    shards: ShardsByDataset,
    keys: KeysByDataset,
    model_path: Path,
    predictions_path: Path,
    metric: str,
    hyperparameters: Mapping[str, Any],
    fold_count: int,
) -> None:
    """Write the predictions for `metric` of the model in `model_path`, and of its ablations.

    Each is tested on the datasets "labelled" and "shapes". It is also retrained without each of
    `fold_count` groups of densities, and tested on that group.
    """
    datasets = read_datasets(shards, keys)
    test_set, pilot_set = datasets["labelled"], datasets["training"]
    full_set = pilot_set + datasets.pop("training_shapes")
    # The small set has as many samples as the reference classifiers are trained on.
    replication_count = test_set.get_index_values("replication").max() + 1
    small_set = pilot_set[
        pilot_set.get_index_values("replication") < TRAINING_FRACTION * replication_count
    ]
    ablation_steps = {
        labels.BOOSTED_SIX_FEATURES: (small_set, _REFERENCE_FEATURES),
        labels.BOOSTED_ALL_FEATURES: (small_set, FEATURES),
        labels.BOOSTED_MORE_SAMPLES: (pilot_set, FEATURES),
        labels.BOOSTED_SELECTOR: (full_set, FEATURES),
    }
    density_folds = make_density_folds(list(keys["labelled"]), fold_count)

    def predict_dataset(
        name: str, forest: Forest, split: str, dataset: LabelledDataset, fold: int = 0
    ) -> pd.DataFrame:
        probabilities = forest.predict_probabilities(dataset.get_selector_features())
        return tabulate_predictions(name, metric, split, dataset, probabilities, fold=fold)

    def generate_predictions() -> Iterator[pd.DataFrame]:
        for name, (training_set, feature_names) in ablation_steps.items():
            if name == labels.BOOSTED_SELECTOR:
                forest = SelectorModel.load(model_path).forests[metric]
            else:
                forest = train_forest(training_set, metric, hyperparameters, feature_names)
            yield predict_dataset(name, forest, "validation", test_set)
            yield predict_dataset(name, forest, "random_shapes", datasets["shapes"])
            for fold, densities in enumerate(density_folds):
                is_training = ~np.isin(training_set.get_index_values("density"), densities)
                is_test = np.isin(test_set.get_index_values("density"), densities)
                forest = train_forest(
                    training_set[is_training], metric, hyperparameters, feature_names
                )
                yield predict_dataset(name, forest, "left_out", test_set[is_test], fold)

    write_predictions(generate_predictions(), predictions_path)
