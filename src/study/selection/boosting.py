"""Training of the boosted selector: gradient-boosted trees that predict each candidate's score."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.ensemble import HistGradientBoostingRegressor

from densitylab.selection.features import FEATURES
from densitylab.selection.model import (
    LEAF_MARKER,
    METRICS,
    Forest,
    SelectorModel,
    compute_probabilities,
)
from densitylab.utils.typing import Floats
from study.engine.storage import read_metadata
from study.selection.dataset import KeysByDataset, LabelledDataset, ShardsByDataset

# A candidate's score is regret^-6, which is 0.5 at an error 12% above the lowest. A regression on
# the regret itself would spend the trees' capacity on ranking the poor candidates.
_SCORE_EXPONENT = 6
# One replication in this many is held out from the trees, to calibrate the probabilities.
_CALIBRATION_STRIDE = 10


def train_selector(
    shards: ShardsByDataset,
    keys: KeysByDataset,
    model_path: Path,
    hyperparameters: Mapping[str, Any],
) -> None:
    """Train the model of the method `selector` on the datasets "training" and "training_shapes".

    The model also stores the options that the candidates had when the samples were labelled.
    """
    dataset = LabelledDataset.from_shards(shards["training"], keys["training"])
    dataset += LabelledDataset.from_shards(shards["training_shapes"], keys["training_shapes"])
    ((_, options),) = read_metadata(shards["training"][0])["methods"]
    forests = {metric: train_forest(dataset, metric, hyperparameters) for metric in METRICS}
    SelectorModel(forests, options).save(model_path)


def train_forest(
    dataset: LabelledDataset,
    metric: str,
    hyperparameters: Mapping[str, Any],
    feature_names: Sequence[str] = FEATURES,
) -> Forest:
    """Train and calibrate the trees for `metric`, using only the features in `feature_names`.

    `hyperparameters` is ``selection.boosting`` in config.yaml: the number of ``trees``, the maximum
    number of ``leaves`` in each, and the learning ``rate``.
    """
    is_held_out = dataset.get_index_values("replication") % _CALIBRATION_STRIDE == 0
    feature_indices = [FEATURES.index(name) for name in feature_names]
    regressor = HistGradientBoostingRegressor(
        max_iter=hyperparameters["trees"],
        max_leaf_nodes=hyperparameters["leaves"],
        learning_rate=hyperparameters["rate"],
        min_samples_leaf=40,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    )
    regressor.fit(*_make_regression_data(dataset[~is_held_out], metric, feature_indices))
    forest = convert_to_forest(regressor, feature_indices)
    return _calibrate_forest(forest, dataset[is_held_out], metric)


def convert_to_forest(
    regressor: HistGradientBoostingRegressor, feature_indices: Sequence[int]
) -> Forest:
    """Convert the trees of `regressor`, which scikit-learn stores depth first, to a `Forest`.

    `feature_indices` has the index in `FEATURES` of each of the regressor's input columns.
    """
    # scikit-learn has no public access to the trees or to the intercept.
    trees = [predictor.nodes for (predictor,) in regressor._predictors]  # noqa: SLF001
    intercept = regressor._baseline_prediction.item()  # noqa: SLF001
    nodes = np.concatenate(trees)
    is_leaf = nodes["is_leaf"].astype(bool)
    indices_in_tree = np.concatenate([np.arange(len(tree)) for tree in trees])
    # A `Forest` has no intercept, so each tree's leaves get an equal part of it.
    leaf_values = nodes["value"] + intercept / len(trees)
    split_features = np.take(feature_indices, nodes["feature_idx"])
    return Forest(
        root_indices=np.flatnonzero(indices_in_tree == 0).astype(np.int32),
        feature_indices=np.where(is_leaf, LEAF_MARKER, split_features).astype(np.int16),
        node_values=np.where(is_leaf, leaf_values, nodes["num_threshold"]).astype(np.float32),
        right_offsets=np.where(is_leaf, 0, nodes["right"] - indices_in_tree).astype(np.int16),
        calibration_exponent=np.array(1.0),
    )


def _make_regression_data(
    dataset: LabelledDataset, metric: str, feature_indices: Sequence[int]
) -> tuple[Floats, Floats]:
    """Make the features and the target score of each distinct candidate of each sample."""
    features = dataset.get_selector_features()
    distinct_mask = features.get_distinct_mask()
    rows = features.to_matrix()[distinct_mask][:, feature_indices]
    scores = dataset.compute_regrets(metric)[distinct_mask] ** -_SCORE_EXPONENT
    # scikit-learn fits in float64, and would otherwise keep a copy beside the float32 rows.
    return rows.astype(np.float64), scores


def _calibrate_forest(forest: Forest, calibration_set: LabelledDataset, metric: str) -> Forest:
    """Set the calibration exponent that maximises the likelihood of the held-out labels."""
    features = calibration_set.get_selector_features()
    label_indices = np.arange(len(calibration_set)), calibration_set.compute_labels(metric)
    scores, distinct_mask = forest.predict_scores(features), features.get_distinct_mask()

    def compute_log_loss(exponent: float) -> float:
        probabilities = compute_probabilities(scores, distinct_mask, exponent)
        return -np.log(probabilities[label_indices] + 1e-6).mean()

    best_exponent = minimize_scalar(compute_log_loss, bounds=(0.25, 4), method="bounded").x
    return forest._replace(calibration_exponent=np.array(round(best_exponent, 3)))
