"""The registry of methods: each module in `densitylab.estimators` defines one, as its `fit`."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from densitylab.core.density import Density
from densitylab.utils.errors import InputError

# An estimator takes a `Sample` and keyword options, and returns a density in standard units.
type Estimator = Callable[..., Density]


def methods() -> list[str]:
    """List the names of all estimation methods.

    Returns
    -------
    list of str
        The valid values of the parameter `method` of `densitylab.fit`, in alphabetical order.

    See Also
    --------
    densitylab.fit : Estimate a density with one of these methods.

    Notes
    -----
    The method ``name`` is the function ``densitylab.estimators.name.fit``, whose docstring
    describes its options and its `info` keys.

    Examples
    --------
    >>> import densitylab as dl
    >>> [name for name in dl.methods() if name.endswith("kde")]
    ['akde', 'cakde', 'kde']
    """
    modules = pkgutil.iter_modules([str(Path(__file__).parents[1] / "estimators")])
    return sorted(module.name for module in modules if not module.name.startswith("_"))


@cache
def get_module_name(method: str) -> str:
    """Get the name of the module that defines `method`, or raise `InputError` if there is none."""
    if method not in methods():
        raise InputError(f"unknown method {method!r}; the methods are {', '.join(methods())}")
    return f"densitylab.estimators.{method}"


@cache
def _import_estimator(method: str) -> Estimator:
    """Import the module of `method`, and return its `fit`."""
    estimator: Estimator = importlib.import_module(get_module_name(method)).fit
    return estimator


def get_estimator(method: str, options: Iterable[str] = ()) -> Estimator:
    """Get the `fit` of `method`, after checking that it accepts every name in `options`."""
    if not isinstance(method, str):
        raise InputError(f"method must be one of {', '.join(methods())}; got {method!r}")
    estimator = _import_estimator(method)
    for option in options:
        if option not in (valid_names := get_option_names(estimator)):
            hint = f"its options are {', '.join(valid_names)}" if valid_names else "it has none"
            raise InputError(f"{method} has no option {option!r}; {hint}")
    return estimator


@cache
def get_option_names(function: Callable[..., Any]) -> list[str]:
    """List the parameters of `function` after the sample, then those from `declare_options`."""
    parameters = list(inspect.signature(function).parameters.values())[1:]
    names = [parameter.name for parameter in parameters if parameter.kind != parameter.VAR_KEYWORD]
    return names + getattr(function, "declared_options", [])


def declare_options[F: Callable[..., Any]](*names: str) -> Callable[[F], F]:
    """Make a decorator that declares the `names` that a function accepts in ``**options``."""

    def decorate(function: F) -> F:
        function.__dict__["declared_options"] = list(names)
        return function

    return decorate
