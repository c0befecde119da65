"""The published summaries of the selectors' predictions and of the labelled datasets."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from densitylab.selection.candidates import CANDIDATES
from densitylab.selection.model import METRICS
from densitylab.utils.typing import Floats
from study.engine.summaries import write_csv
from study.selection.dataset import KeysByDataset, LabelledDataset, ShardsByDataset
from study.selection.labels import (
    BOOSTED_SELECTOR,
    HYBRID_CLASSIFIERS,
    NEAR_BEST_REGRET,
    REFERENCE_CLASSIFIERS,
)
from study.selection.predictions import PERMUTED_SPLIT_PREFIX, PredictionFile

type _Row = dict[str, Any]

# These selectors and splits also get a summary by density and a confusion matrix.
_DETAILED_SELECTORS = (*REFERENCE_CLASSIFIERS, BOOSTED_SELECTOR)
_DETAILED_SPLITS = ("validation", "left_out")


def summarise_predictions(
    prediction_paths: Sequence[Path],
    errors_path: Path,
    regret_path: Path,
    densities_path: Path,
    confusion_path: Path,
    importance_path: Path,
) -> None:
    """Write five CSV summaries of the predictions in `prediction_paths`.

    They hold the misclassification rates, the regrets, both of those by density, the confusion
    matrices, and the permutation importance of the features.
    """
    output_paths = (errors_path, regret_path, densities_path, confusion_path, importance_path)
    rows: dict[Path, list[_Row]] = {path: [] for path in output_paths}
    for prediction_path in prediction_paths:
        tables = PredictionFile(prediction_path)
        for (selector, metric, split), predictions in tables.items():
            key = {"selector": selector, "metric": metric}
            losses = _compute_zero_one_losses(predictions)
            if split.startswith(PERMUTED_SPLIT_PREFIX):
                key["feature"] = split.removeprefix(PERMUTED_SPLIT_PREFIX)
                increases = losses - _compute_zero_one_losses(
                    tables[selector, metric, "validation"]
                )
                rows[importance_path].append(key | estimate_mean(predictions, increases, "rise"))
                continue
            key["split"] = split
            rows[errors_path].append(key | estimate_mean(predictions, losses, "error"))
            rows[regret_path].append(key | _summarise_regrets(predictions))
            if selector in HYBRID_CLASSIFIERS and split == "validation":
                components = [tables[name, metric, split] for name in selector.split(" + ")]
                rows[regret_path][-1] |= estimate_hybrid_gain(predictions, components)
            if selector in _DETAILED_SELECTORS and split in _DETAILED_SPLITS:
                rows[densities_path] += [key | row for row in _summarise_by_density(predictions)]
                rows[confusion_path] += [key | row for row in _compute_confusion_rows(predictions)]
    for path, table_rows in rows.items():
        write_csv(pd.DataFrame(table_rows), path)


def summarise_datasets(shards: ShardsByDataset, keys: KeysByDataset, output_path: Path) -> None:
    """Write the size and the label counts of each dataset, for each metric.

    The column ``close`` counts the samples on which the second-best candidate is nearly optimal.
    """
    rows = []
    for name, paths in shards.items():
        dataset = LabelledDataset.from_shards(paths, keys[name])
        distinct_mask = dataset.get_selector_features().get_distinct_mask()
        for metric in METRICS:
            regrets = np.where(distinct_mask, dataset.compute_regrets(metric), np.inf)
            second_best_regrets = np.sort(regrets)[:, 1]
            label_counts = np.bincount(dataset.compute_labels(metric), minlength=len(CANDIDATES))
            rows.append(
                {
                    "set": name,
                    "metric": metric,
                    "samples": len(dataset),
                    "failures": dataset.failure_count,
                    "one_cluster": (~distinct_mask.all(axis=1)).sum(),
                    "close": (second_best_regrets <= NEAR_BEST_REGRET).sum(),
                    **dict(zip(CANDIDATES, label_counts, strict=True)),
                }
            )
    write_csv(pd.DataFrame(rows), output_path)


def estimate_mean(
    predictions: pd.DataFrame, losses: np.ndarray, mean_column: str, se_column: str = "se"
) -> _Row:
    """Estimate the mean of `losses`, which has a value for each row of `predictions`.

    The standard error covers both the drawing and the splitting of the samples. Repeated splits
    reuse the same samples, so the variance between splits alone would be too small.
    """
    table = predictions[["repeat", "density", "n"]].assign(loss=losses.astype(float))
    split_means = table.groupby("repeat")["loss"].mean()
    cell_variance = table.groupby(["density", "n", "repeat"], observed=True)["loss"].var().mean()
    # Each sample is counted once, regardless of the number of splits that contain it.
    sample_count = predictions.groupby(["density", "n", "replication"], observed=True).ngroups
    sampling_variance = cell_variance / sample_count
    splitting_variance = split_means.var() / len(split_means) if len(split_means) > 1 else 0.0
    se = math.sqrt(sampling_variance + splitting_variance)
    return {mean_column: split_means.mean(), se_column: se}


def estimate_hybrid_gain(hybrid: pd.DataFrame, components: Sequence[pd.DataFrame]) -> _Row:
    """Estimate the paired decrease in error rate from a component classifier to the `hybrid`.

    The result, ``lead`` and ``lead_se``, is for the component with the lowest confidence limit.
    """
    hybrid_losses = _compute_zero_one_losses(hybrid)
    differences = (_compute_zero_one_losses(component) - hybrid_losses for component in components)
    gains = [estimate_mean(hybrid, difference, "lead", "lead_se") for difference in differences]
    return min(gains, key=lambda gain: gain["lead"] - 2 * gain["lead_se"])


def _compute_zero_one_losses(predictions: pd.DataFrame) -> Floats:
    """Compute 1 for each misclassified row of `predictions`, and 0 for the others."""
    return (predictions["choice"] != predictions["label"]).to_numpy(float)


def _summarise_regrets(predictions: pd.DataFrame) -> _Row:
    """Summarise the regrets. ``far`` is the proportion of choices that are not nearly optimal."""
    regrets = predictions["regret"].to_numpy(float)
    return {
        **estimate_mean(predictions, regrets - 1, "excess"),
        **estimate_mean(predictions, np.log(regrets), "log_regret", "log_se"),
        **estimate_mean(predictions, regrets > NEAR_BEST_REGRET, "far", "far_se"),
        "percentile_95": np.quantile(regrets, 0.95),
        "confidence": predictions["confidence"].mean(),
        "repeats": predictions["repeat"].nunique(),
        "folds": predictions["fold"].nunique(),
    }


def _summarise_by_density(predictions: pd.DataFrame) -> Iterator[_Row]:
    """Yield the misclassification rate and the excess regret on each density."""
    for density, rows in predictions.groupby("density", sort=False, observed=True):
        yield {
            "density": density,
            **estimate_mean(rows, _compute_zero_one_losses(rows), "error", "error_se"),
            **estimate_mean(rows, rows["regret"].to_numpy() - 1, "excess"),
        }


def _compute_confusion_rows(predictions: pd.DataFrame) -> Iterator[_Row]:
    """Yield, for each label, the proportion of all samples that have it and get each choice."""
    class_count = len(CANDIDATES)
    pair_indices = predictions["label"].astype(int) * class_count + predictions["choice"]
    counts = np.bincount(pair_indices, minlength=class_count**2).reshape(class_count, class_count)
    for label, proportions in zip(CANDIDATES, counts / len(predictions), strict=True):
        yield {"best": label, **dict(zip(CANDIDATES, proportions, strict=True))}
