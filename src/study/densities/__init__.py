"""The true densities from which the studies draw their samples.

To add one, create ``<name>.py`` in this directory, and list ``<name>`` in config.yaml. The module
defines:

density : Density
    The distribution. Build it with `study.scipy_density.SciPyDensity` (see ``gamma.py``), with
    `study.curve.proportional_to` (``chirp.py``), as a ``NormalMixture`` (``galaxies.py``), or as a
    subclass of `densitylab.Density` (``normal_product.py``).
SQUARE_INTEGRABLE : bool, default True
    Set it to False if the squared density has an infinite integral (``arcsine.py``). The summaries
    then omit its ISE.

The name is part of each sample's seed, so renaming a module changes its samples. The exception to
one module per density is `marron_wand`, which defines 15 normal mixtures.
"""

import importlib
import pkgutil
from functools import cache

from densitylab.core.density import Density
from study.densities import marron_wand


@cache
def list_densities() -> list[str]:
    """List the names of the Marron-Wand mixtures, then the other names in alphabetical order."""
    module_names = {module.name for module in pkgutil.iter_modules(__path__)} - {"marron_wand"}
    return [*marron_wand.MIXTURES, *sorted(module_names)]


def get_module_name(name: str) -> str:
    """Get the name of the module that defines the density `name`, or raise `ValueError`."""
    if name not in (valid_names := list_densities()):
        raise ValueError(f"unknown density {name!r}; the densities are {', '.join(valid_names)}")
    return marron_wand.__name__ if name in marron_wand.MIXTURES else f"{__name__}.{name}"


@cache
def get_true_density(name: str) -> Density:
    """Get a true density by its name.

    Parameters
    ----------
    name : str
        One of the names that `list_densities` returns.

    Returns
    -------
    Density
        The density. Every call with the same `name` returns the same object.

    Raises
    ------
    ValueError
        If `name` is unknown.

    Examples
    --------
    >>> from study.densities import get_true_density
    >>> get_true_density("bimodal").pdf([-1, 0, 1]).round(3)
    array([0.303, 0.194, 0.303])
    """
    if name in marron_wand.MIXTURES:
        return marron_wand.make_mixture(name)
    density: Density = importlib.import_module(get_module_name(name)).density
    return density


def is_square_integrable(name: str) -> bool:
    """Check whether the square of the density `name` has a finite integral, so that ISE exists."""
    return bool(getattr(importlib.import_module(get_module_name(name)), "SQUARE_INTEGRABLE", True))
