"""The LaTeX macros that describe the default estimator's network and its training."""

from pathlib import Path

import pandas as pd

from densitylab.network.features import FEATURE_COUNT, MAX_TRAINING_SIZE
from densitylab.network.grid import BIN_COUNT, INNER_BIN_COUNT, OUTER_BIN_COUNT
from study.report.latex import format_count, format_decimal, write_macros


def write_default_macros(path: Path, history_path: Path, model_path: Path) -> None:
    """Write the macros ``default/...`` to `path`, from the training history and the ONNX model."""
    history = pd.read_csv(history_path)
    macros = {
        "samples": format_count(history["samples"].max()),
        "minutes": format_count(history["cpu_seconds"].sum() / 60),
        "megabytes": format_decimal(model_path.stat().st_size / 1e6, 1),
        "largest": format_count(MAX_TRAINING_SIZE),
        "features": str(FEATURE_COUNT),
        "bins": str(BIN_COUNT),
        "inner": str(INNER_BIN_COUNT),
        "outer": str(OUTER_BIN_COUNT),
    }
    write_macros(path, "default", macros)
