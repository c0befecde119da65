"""The peers: other packages' estimators, each fitted to a sample and evaluated at its values.

They use their default settings. The wrappers are the leaderboard's, in src/study/methods/, and are
called directly, so that their times include no code of densitylab.
"""

import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any

from sklearn.mixture import GaussianMixture

from benchmarks.r_timing import RCall
from densitylab.utils.typing import Floats
from study.methods import (
    load_external_method,
    r_density_sj,
    r_logspline,
    r_mclust,
    sklearn_gmm_bic,
)

type PythonPeer = Callable[[Floats], Floats]


def _make_python_peer(method: str, **options: Any) -> PythonPeer:
    """Make a function that fits the external `method` to `x`, and evaluates its pdf at `x`."""
    fit = load_external_method(method)
    return lambda x: fit(x, **options)(x)


def _make_r_peer(method_module: ModuleType) -> RCall:
    """Make the R call that fits the method in `method_module` to `x`, and evaluates it at `x`."""
    return RCall(method_module.PACKAGE, f"local({{{method_module.CODE}}})(x)")


run_scipy_kde = _make_python_peer("scipy_kde")
run_statsmodels_kde = _make_python_peer("statsmodels_kde")
run_kdepy_kde = _make_python_peer("kdepy_isj", bw="silverman")
run_kde_diffusion = _make_python_peer("kde_diffusion")
run_arviz_kde = _make_python_peer("arviz_adaptive", adaptive=False)
run_arviz_adaptive = _make_python_peer("arviz_adaptive")

R_LOGSPLINE = _make_r_peer(r_logspline)
R_MCLUST = _make_r_peer(r_mclust)
R_DENSITY = _make_r_peer(r_density_sj)
R_AKJ = RCall("quantreg", "{y <- sort(x); akj(y, z = y)$dens}")


def select_sklearn_mixture(x: Floats) -> GaussianMixture:
    """Select scikit-learn's Gaussian mixture for `x` by BIC, with warnings suppressed."""
    with warnings.catch_warnings(action="ignore"):
        return sklearn_gmm_bic.select_mixture(x)


def run_sklearn_mixture(x: Floats) -> Floats:
    """Select scikit-learn's Gaussian mixture for `x` by BIC, and evaluate its pdf at `x`."""
    with warnings.catch_warnings(action="ignore"):
        return sklearn_gmm_bic.fit(x)(x)
