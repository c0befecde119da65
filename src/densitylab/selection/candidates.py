"""The names of the eight methods that the selector chooses among, and a function to fit them all.

This package lies below `densitylab.estimators`, so the caller supplies the estimators themselves.
"""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

from densitylab.core.density import Density
from densitylab.core.registry import Estimator, get_option_names
from densitylab.core.sample import Sample
from densitylab.shapes.truncated import truncate_to_bounds

# The unclustered methods come first, and then their clustered versions in the same order.
CANDIDATES = ("akde", "ppde", "lsde", "wede", "cakde", "cppde", "clsde", "cwede")
UNCLUSTERED_COUNT = 4


def collect_estimators(*modules: ModuleType) -> dict[str, Estimator]:
    """Map each name in `CANDIDATES` to the `fit` of the module of that name among `modules`.

    Source hashes follow only import statements. A caller that imports the modules, instead of
    looking them up in the registry, gets a new hash whenever a candidate is edited.
    """
    modules_by_method = {module.__name__.rpartition(".")[2]: module for module in modules}
    return {method: modules_by_method[method].fit for method in CANDIDATES}


def filter_options(estimator: Estimator, options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the items of `options` that `estimator` accepts."""
    return {name: value for name, value in options.items() if name in get_option_names(estimator)}


def fit_candidates(
    sample: Sample, estimators: Mapping[str, Estimator], options: Mapping[str, Any]
) -> list[Density]:
    """Fit `estimators` in the order of `CANDIDATES`, each with the `options` that it accepts.

    The fits are in standard units, and truncated to the sample's bounds.
    """
    fits = []
    for method in CANDIDATES:
        estimator = estimators[method]
        estimate = estimator(sample, **filter_options(estimator, options))
        truncated = truncate_to_bounds(estimate, sample)
        truncated.info = estimate.info
        fits.append(truncated)
    return fits
