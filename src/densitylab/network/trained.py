"""Inference with the trained network, which is stored in `trained.onnx`.

The model file must keep this module's name and directory, so that the source hash covers it.
"""

import os
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from densitylab.utils.typing import Floats

_MODEL_PATH = Path(__file__).with_suffix(".onnx")
# The names in the model file of the parameters of `run_network` and of the fields of `Prediction`.
_STORED_INPUT_NAMES = ("features", "advice")
_STORED_OUTPUT_NAMES = ("masses", "reaches", "shares")


class Prediction(NamedTuple):
    """The network's output. Each array has one row for each bin.

    Attributes
    ----------
    masses : ndarray
        The probability of each bin.
    interval_offsets : ndarray
        Indexed by bin, side and confidence level. With the offsets a and b of the two sides, the
        confidence interval for a bin's mass is [(√mass - a)², (√mass + b)²].
    mixing_weights : ndarray
        The weight of the network's own estimate, and then that of each expert.
    """

    masses: Floats
    interval_offsets: Floats
    mixing_weights: Floats


def run_network(features: np.ndarray, expert_features: np.ndarray) -> Prediction:
    """Run the network on the float32 features of one sample and of its experts."""
    inputs = dict(zip(_STORED_INPUT_NAMES, (features, expert_features), strict=True))
    outputs = _load_session().run(_STORED_OUTPUT_NAMES, inputs)
    return Prediction(*(output.astype(np.float64) for output in outputs))


@cache
def _load_session() -> Any:
    """Load the model into a single-threaded ONNX Runtime session, with telemetry disabled."""
    # By default, ONNX Runtime sends telemetry. The environment variable must be set before the
    # import. The function call covers Windows, and programs that have already imported the package.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(_MODEL_PATH.read_bytes(), options, ["CPUExecutionProvider"])
