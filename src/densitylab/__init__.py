"""Nonparametric density estimation.

`fit` estimates the density of one column of numbers with any of the `methods`, and returns a
`Fitted` density. `separate` finds the clusters in two-dimensional points. `DensityEstimator` wraps
`fit` for scikit-learn. A new estimator takes a `Sample` and returns a `Density`.

Examples
--------
>>> import densitylab as dl
>>> from densitylab import datasets
>>> density = dl.fit(datasets.old_faithful()["eruptions"])
>>> print(density.ppf(0.5).round(1))  # The median duration of an eruption, in minutes.
4.0
"""

from typing import Any

from densitylab.api import fit
from densitylab.core.density import Density
from densitylab.core.registry import methods
from densitylab.core.sample import Sample
from densitylab.fitted import Fitted
from densitylab.separation.api import separate
from densitylab.utils.errors import InputError

__all__ = ["Density", "Fitted", "InputError", "Sample", "fit", "methods", "separate"]


def __getattr__(name: str) -> Any:
    if name != "DensityEstimator":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    # The import is lazy because scikit-learn is an optional dependency.
    from densitylab.scikit import DensityEstimator

    return DensityEstimator
