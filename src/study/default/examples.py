"""Fits of the default estimator to two classic data sets and to a simulated sample."""

from pathlib import Path

import numpy as np
import pandas as pd

import densitylab as dl
from densitylab import datasets
from densitylab.estimators import auto
from study.densities import get_true_density
from study.engine.seeds import make_rng
from study.engine.summaries import write_csv

_SIMULATED_DENSITY = "asymmetric_bimodal"
_SIMULATED_SAMPLE_SIZE = 200
_GRID_SIZE = 400
_GRID_MARGIN = 0.12  # on each side, as a fraction of the range of the data


def fit_examples(output_path: Path, seed: int) -> None:
    """Write each example's estimate and band on a grid, and its observations, as CSV.

    The rows of observations have only the columns ``example`` and ``x``.
    """
    true_density = get_true_density(_SIMULATED_DENSITY)
    rng = make_rng(seed, _SIMULATED_DENSITY, _SIMULATED_SAMPLE_SIZE, 0, is_pilot=True)
    samples = {
        "eruptions": datasets.old_faithful()["eruptions"],
        "galaxies": datasets.galaxies() / 1000,
        "simulated": true_density.sample(_SIMULATED_SAMPLE_SIZE, rng),
    }
    frames = []
    for name, x in samples.items():
        margin = _GRID_MARGIN * np.ptp(x)
        grid = np.linspace(x.min() - margin, x.max() + margin, _GRID_SIZE)
        fitted = dl.fit(x)
        lower, upper = fitted.band(grid, kind=auto.DEFAULT_BAND)
        curve = {"x": grid, "pdf": fitted.pdf(grid), "lower": lower, "upper": upper}
        if name == "simulated":
            curve["truth"] = true_density.pdf(grid)
        frames += [pd.DataFrame({"example": name, **columns}) for columns in (curve, {"x": x})]
    write_csv(pd.concat(frames), output_path)
