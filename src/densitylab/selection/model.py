"""The selector's trained model: gradient-boosted trees as NumPy arrays, and their file format."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from densitylab.numerics.compile import jit_compile
from densitylab.selection.features import FEATURES, Float32s, SelectorFeatures
from densitylab.utils.typing import Floats

METRICS = ("MAE", "MAPE")
LEAF_MARKER = -1
# A score near or below zero is noise, so a softplus of this scale makes every score positive.
_SOFTPLUS_SCALE = 0.01
# The model file stores each field of a `Forest` as the array "<metric>_<stored name>".
_STORED_NAMES = {
    "root_indices": "roots",
    "feature_indices": "feature",
    "node_values": "value",
    "right_offsets": "right",
    "calibration_exponent": "sharpness",
}


class Forest(NamedTuple):
    """Regression trees whose leaf values sum to a candidate's score.

    The score is near 1 for the candidate with the lowest error, and near 0 for a much worse one.
    The nodes of all the trees are concatenated, in depth-first order.

    Attributes
    ----------
    root_indices : ndarray
        The index of each tree's root node.
    feature_indices : ndarray
        For each node, the index in `FEATURES` of the feature that it tests, or `LEAF_MARKER`.
    node_values : ndarray
        For each node, its threshold, or its value if it is a leaf.
    right_offsets : ndarray
        For each node, the offset to its right child. The left child, for features less than or
        equal to the threshold, is the next node.
    calibration_exponent : ndarray
        A scalar: the exponent that converts scores into probabilities.
    """

    root_indices: np.ndarray
    feature_indices: np.ndarray
    node_values: Float32s
    right_offsets: np.ndarray
    calibration_exponent: np.ndarray

    def predict_scores(self, features: SelectorFeatures) -> Floats:
        """Predict the score of each candidate."""
        matrix = features.to_matrix()
        rows = matrix.reshape(-1, matrix.shape[-1])
        scores = _sum_leaf_values(
            rows, self.root_indices, self.feature_indices, self.node_values, self.right_offsets
        )
        return scores.reshape(matrix.shape[:-1])

    def predict_probabilities(self, features: SelectorFeatures) -> Floats:
        """Predict the probability that each candidate has the lowest error."""
        scores, distinct_mask = self.predict_scores(features), features.get_distinct_mask()
        return compute_probabilities(scores, distinct_mask, float(self.calibration_exponent))


def compute_probabilities(
    scores: Floats, distinct_mask: np.ndarray, calibration_exponent: float
) -> Floats:
    """Map `scores` monotonically to probabilities, with zero where `distinct_mask` is False."""
    positive_scores = np.logaddexp(0, scores / _SOFTPLUS_SCALE)
    odds = np.where(distinct_mask, positive_scores**calibration_exponent + 1e-300, 0.0)
    return odds / odds.sum(axis=-1, keepdims=True)


class SelectorModel(NamedTuple):
    """One forest for each of `METRICS`, and the options that the candidates had in training."""

    forests: Mapping[str, Forest]
    options: Mapping[str, Any]

    def save(self, path: Path) -> None:
        """Write the model to the .npz file `path`. The same model always gives the same bytes."""
        arrays: dict[str, Any] = {
            f"{metric}_{_STORED_NAMES[field]}": array
            for metric, forest in self.forests.items()
            for field, array in forest._asdict().items()
        }
        header = json.dumps({"features": FEATURES, "options": self.options})
        np.savez_compressed(path, header=header, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read the model from `path`, and check that it was trained on the current `FEATURES`."""
        with np.load(path, allow_pickle=False) as file:
            header = json.loads(str(file["header"]))
            forests = {
                metric: Forest(
                    **{field: file[f"{metric}_{name}"] for field, name in _STORED_NAMES.items()}
                )
                for metric in METRICS
            }
        if tuple(header["features"]) != FEATURES:
            raise RuntimeError(
                f"{path.name} was trained on features that differ from "
                "densitylab.selection.features.FEATURES; run `snakemake selector` to retrain it"
            )
        return cls(forests, header["options"])


@jit_compile
def _sum_leaf_values(
    rows: Float32s,
    root_indices: np.ndarray,
    feature_indices: np.ndarray,
    node_values: Float32s,
    right_offsets: np.ndarray,
) -> Floats:
    """Traverse every tree for each of the feature `rows`, and sum the values of the leaves."""
    sums = np.zeros(len(rows))
    for i in range(len(rows)):
        for root_index in root_indices:
            node = np.int64(root_index)
            while feature_indices[node] != LEAF_MARKER:
                is_left = rows[i, feature_indices[node]] <= node_values[node]
                node += 1 if is_left else right_offsets[node]
            sums[i] += node_values[node]
    return sums
