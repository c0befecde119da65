"""Columns of public data sets, which were chosen before any method was scored on them.

Each is loaded from the package that bundles it, and credited as in that package's documentation.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from densitylab import datasets
from densitylab.utils.typing import Floats

# A loader imports its package when it is called, because Snakemake imports this module at start-up.
type Loader = Callable[[], ArrayLike]


class Column(NamedTuple):
    """A column's title and credit in the paper, and the function that loads its values."""

    title: str
    credit: str
    load: Loader


def _make_sklearn_loader(dataset: str, column: str, **options: Any) -> Loader:
    """Make the loader of a `column` of ``sklearn.datasets.load_<dataset>(**options)``."""

    def load_values() -> ArrayLike:
        load_dataset = getattr(import_module("sklearn.datasets"), f"load_{dataset}")
        return load_dataset(as_frame=True, **options).frame[column]

    return load_values


def _make_statsmodels_loader(dataset: str, column: str) -> Loader:
    """Make the loader of a `column` of ``statsmodels.datasets.<dataset>``."""
    return lambda: import_module(f"statsmodels.datasets.{dataset}").load_pandas().data[column]


_GEYSER_CREDIT = "Azzalini and Bowman (1990)"
_BREAST_CANCER_CREDIT = "Wolberg, Street and Mangasarian"
_DIABETES_CREDIT = "Efron et al. (2004)"

# A column's index here is part of the seeds of its folds, so add new columns at the end.
COLUMNS = {
    "eruptions": Column(
        "Old Faithful, length", _GEYSER_CREDIT, lambda: datasets.old_faithful()["eruptions"]
    ),
    "waiting": Column(
        "Old Faithful, wait", _GEYSER_CREDIT, lambda: datasets.old_faithful()["waiting"]
    ),
    "galaxies": Column("Galaxy velocity", "Postman et al. (1986)", datasets.galaxies),
    "petals": Column(
        "Iris petal length", "Fisher", _make_sklearn_loader("iris", "petal length (cm)")
    ),
    "proline": Column("Proline in wine", "Forina et al.", _make_sklearn_loader("wine", "proline")),
    "area": Column(
        "Nucleus area, mean",
        _BREAST_CANCER_CREDIT,
        _make_sklearn_loader("breast_cancer", "mean area"),
    ),
    "area_error": Column(
        "Nucleus area, error",
        _BREAST_CANCER_CREDIT,
        _make_sklearn_loader("breast_cancer", "area error"),
    ),
    "bmi": Column(
        "Body mass index", _DIABETES_CREDIT, _make_sklearn_loader("diabetes", "bmi", scaled=False)
    ),
    "progression": Column(
        "Diabetes progression", _DIABETES_CREDIT, _make_sklearn_loader("diabetes", "target")
    ),
    "income": Column(
        "Engel's incomes", "Koenker and Bassett (1982)", _make_statsmodels_loader("engel", "income")
    ),
    "nile": Column("Flow of the Nile", "Cobb (1978)", _make_statsmodels_loader("nile", "volume")),
    "sunspots": Column(
        "Yearly sunspots", "NOAA", _make_statsmodels_loader("sunspots", "SUNACTIVITY")
    ),
    "strikes": Column(
        "Strike duration", "Kennan (1985)", _make_statsmodels_loader("strikes", "duration")
    ),
    "inflation": Column(
        "US inflation", "FRED, St. Louis Fed", _make_statsmodels_loader("macrodata", "infl")
    ),
    "investment": Column(
        "Firms' investment", "Grunfeld (1950)", _make_statsmodels_loader("grunfeld", "invest")
    ),
    "age": Column(
        "Voters' age",
        "American National Election Studies",
        _make_statsmodels_loader("anes96", "age"),
    ),
}


def load_column(name: str) -> Floats:
    """Load the values of the column `name`."""
    return np.array(COLUMNS[name].load(), dtype=np.float64)


def get_column_index(name: str) -> int:
    """Get the index of the column `name` in `COLUMNS`, or raise `ValueError`."""
    if name not in COLUMNS:
        raise ValueError(f"unknown column {name!r}; the columns are {', '.join(COLUMNS)}")
    return list(COLUMNS).index(name)


def get_column_name(column_index: int) -> str:
    """Get the name of the column at `column_index` in `COLUMNS`."""
    return list(COLUMNS)[column_index]
