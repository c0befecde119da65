"""The methods that a study can run: the library's, and the external ones in `study.methods`."""

import inspect
import warnings
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np

from densitylab import estimators
from densitylab.core import registry
from densitylab.core.density import Density
from densitylab.core.sample import Sample
from study import methods
from study.curve import CallableDensity


@cache
def list_methods() -> list[str]:
    """List the names of the library's methods, then those of the external methods."""
    return [*registry.methods(), *methods.list_external_methods()]


def list_source_modules(method: str) -> list[str]:
    """List the modules whose source hashes cover the results of `method`."""
    if method in methods.list_external_methods():
        return [f"{methods.__name__}.{method}"]
    return [registry.get_module_name(method), estimators.__name__]


def check_method(method: str, options: Iterable[str] = ()) -> None:
    """Raise `ValueError` unless `method` is defined exactly once and accepts all of `options`."""
    if method not in list_methods():
        raise ValueError(f"unknown method {method!r}; the methods are {', '.join(list_methods())}")
    if list_methods().count(method) > 1:
        raise ValueError(
            f"method {method!r} is defined in both src/densitylab/estimators/ and "
            "src/study/methods/; rename one of the files"
        )
    if method not in methods.list_external_methods():
        registry.get_estimator(method, options)
    elif options:  # Without options, the slow import of the method's package is skipped.
        try:
            signature = inspect.signature(methods.load_external_method(method))
            signature.bind(None, **dict.fromkeys(options))
        except (ImportError, TypeError) as error:
            raise ValueError(f"method {method!r}: {error}") from None


def estimate_density(
    sample: Sample, method: str, options: Mapping[str, Any], normalise: bool = False
) -> Density:
    """Run a library or external `method` on `sample`; return the estimate in data units.

    An external method receives neither weights nor bounds. With `normalise`, its estimate is scaled
    to unit mass, which the library's estimates always have.
    """
    if method not in methods.list_external_methods():
        return estimators.estimate_density(sample, method, options)
    # GetDist would read sorted values as an autocorrelated Markov chain, and oversmooth them.
    x = np.random.default_rng(sample.seed).permutation(sample.x)
    fit = methods.load_external_method(method)
    with warnings.catch_warnings(action="ignore"):
        return CallableDensity(fit(x, **options), sample.x, normalise=normalise)
