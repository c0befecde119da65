"""Clusters a sample with a user's function, or with an object that has `fit_predict`."""

import copy
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from densitylab.clustering.partition import Partition
from densitylab.core.sample import Sample
from densitylab.mixture.fitting import MAX_COMPONENTS, compute_min_sd
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Ints


def run_custom_clusterer(sample: Sample, clusterer: Any) -> Partition:
    """Partition `sample` by the labels that `clusterer` returns.

    A function gets the values, ascending and in data units; `fit_predict` gets them as a column.
    Either also gets unequal weights, if it has a parameter `sample_weight`. An object is copied,
    and the copy takes the sample's seed if its `random_state` is None.
    """
    x, predict = sample.x.copy(), clusterer
    if hasattr(clusterer, "fit_predict"):
        model = copy.deepcopy(clusterer)
        if getattr(model, "random_state", 0) is None:
            model.random_state = sample.seed % 2**32
        x, predict = x[:, None], model.fit_predict
    is_weighted = np.ptp(sample.w) > 0 and _accepts_sample_weight(predict)
    output = predict(x, sample_weight=sample.w * len(x)) if is_weighted else predict(x)
    labels = _encode_labels(_validate_labels(output, len(x)))
    return Partition.from_labels(sample.z, sample.w, labels, compute_min_sd(sample))


def _accepts_sample_weight(predict: Callable[..., Any]) -> bool:
    """Return whether `predict` has a parameter named `sample_weight`."""
    try:
        return "sample_weight" in inspect.signature(predict).parameters
    except ValueError:  # A built-in function may have no signature.
        return False


def _validate_labels(output: Any, row_count: int) -> np.ndarray:
    """Return a clusterer's `output` as a flat array of labels, or raise `InputError`."""
    requirement = f"clusterer must return one label for each of the {row_count:,} values"
    try:
        labels = np.asarray(output)
    except ValueError:
        raise InputError(f"{requirement}; got a ragged sequence") from None
    if labels.shape not in ((row_count,), (row_count, 1)):
        actual = f"an array of shape {labels.shape}" if labels.ndim else f"{output!r:.60}"
        raise InputError(f"{requirement}; got {actual}")
    labels = labels.ravel()
    if labels.dtype.kind == "O":  # pandas returns such arrays.
        labels = _convert_object_labels(labels)
    if labels.dtype.kind == "f":
        is_integer = np.isfinite(labels) & (labels == labels.round())
        if not is_integer.all():
            raise _make_label_error(labels[is_integer.argmin()].item())
    if labels.dtype.kind not in "biufUS":
        raise _make_label_error(labels[0].item())
    return labels


def _encode_labels(labels: np.ndarray) -> Ints:
    """Encode `labels` as 0, 1, ..., in order of first occurrence, which is by minimum value."""
    run_starts = np.flatnonzero(np.append(True, labels[1:] != labels[:-1]))
    distinct_labels, first_runs, run_codes = np.unique(
        labels[run_starts], return_index=True, return_inverse=True
    )
    if len(distinct_labels) > MAX_COMPONENTS:
        raise InputError(
            f"clusterer must return at most {MAX_COMPONENTS} distinct labels; "
            f"got {len(distinct_labels):,}"
        )
    run_lengths = np.diff(run_starts, append=len(labels))
    return np.repeat(first_runs.argsort().argsort()[run_codes], run_lengths)


def _convert_object_labels(labels: np.ndarray) -> np.ndarray:
    """Convert `labels` of dtype object to strings or to floats; they must not mix the two."""
    has_strings = any(isinstance(label, str) for label in labels)
    expected_types = str if has_strings else (int, float, np.number)
    for label in labels:
        if not isinstance(label, expected_types):
            raise _make_label_error(label)
    return labels.astype(str if has_strings else float)


def _make_label_error(label: object) -> InputError:
    """Make the error for an invalid `label`."""
    return InputError(
        f"clusterer must return labels that are all integers or all strings; got {label!r:.60}"
    )
