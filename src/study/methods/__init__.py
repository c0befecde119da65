"""External methods: estimators that the studies can run, but that are not part of the library.

To add one, create ``<name>.py`` in this directory, and list ``<name>`` in config.yaml. The module
defines ``fit(x, **options)``:

- `x` is a flat array of observations, in data units and in random order. There are no weights or
  bounds. The `options` come from config.yaml.
- It returns the pdf, as a function from a flat array of points to the density at each. The pdf is
  also evaluated far from the data, where it must decay to 0 and must not be NaN. Negative values
  count as 0.
- It seeds any random number generator that it uses, so that a rerun gives the same result.
- An exception counts as a failed fit.

``scipy_kde.py`` is the shortest example, and ``kdepy_isj.py`` has an option and a result on a grid.
A module named ``r_<name>.py`` runs R code through `study.r.Estimate`, and the workflow passes it
the option ``rscript``; see ``r_density_sj.py``.
"""

import importlib
import pkgutil
from collections.abc import Callable
from functools import cache

from study.mesh import Pdf


@cache
def list_external_methods() -> list[str]:
    """List the names of the external methods in alphabetical order, without importing them."""
    modules = pkgutil.iter_modules(__path__)
    return sorted(module.name for module in modules if not module.name.startswith("_"))


def load_external_method(name: str) -> Callable[..., Pdf]:
    """Import the external method `name` and the package that it wraps; return its `fit`."""
    fit: Callable[..., Pdf] = importlib.import_module(f"{__name__}.{name}").fit
    return fit
