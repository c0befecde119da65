"""Every method's fit and evaluation at its sample, against the fastest peer of the same kind.

The suite `bands` has the peers of the histogram.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import densitylab as dl
from benchmarks import peers
from benchmarks.r_timing import RCall, has_r_package, time_r_call
from benchmarks.timing import Measurement, time_interleaved
from benchmarks.workload import draw_sample, fit_and_evaluate
from densitylab.utils.typing import Floats


class _Peer(NamedTuple):
    """Another package's estimator. Above `max_sample_size`, it is too slow to time or crashes."""

    name: str
    call: peers.PythonPeer | RCall
    max_sample_size: float = math.inf


_SAMPLE_SIZES = (50, 400, 3200, 1_000_000)
_BUDGET_SECONDS = 0.2
_ARVIZ_ADAPTIVE = _Peer("arviz adaptive", peers.run_arviz_adaptive)
_PEERS_BY_METHOD = {
    "kde": [
        _Peer("SciPy", peers.run_scipy_kde, 400),
        _Peer("statsmodels", peers.run_statsmodels_kde),
        _Peer("KDEpy", peers.run_kdepy_kde),
        _Peer("KDE-diffusion", peers.run_kde_diffusion),
        _Peer("arviz", peers.run_arviz_kde),
        _Peer("R density", peers.R_DENSITY, 3200),
    ],
    "akde": [_ARVIZ_ADAPTIVE, _Peer("R akj", peers.R_AKJ, 400)],
    "lsde": [_Peer("R logspline", peers.R_LOGSPLINE, 3200)],
    "gmm": [
        _Peer("scikit-learn", peers.run_sklearn_mixture),
        _Peer("R mclust", peers.R_MCLUST, 3200),
    ],
    "auto": [_ARVIZ_ADAPTIVE],
}


def run_suite() -> Iterator[Measurement]:
    """Time every method and its peers at every sample size."""
    for method in dl.methods():
        for n in _SAMPLE_SIZES:
            x = draw_sample(n)
            (seconds,) = time_interleaved(
                partial(fit_and_evaluate, method, x), budget_seconds=_BUDGET_SECONDS
            )
            peer_seconds = dict(_time_peers(_PEERS_BY_METHOD.get(method, []), x))
            if not peer_seconds:
                yield Measurement(method, n, seconds)
                continue
            fastest_peer = min(peer_seconds, key=peer_seconds.__getitem__)
            target_ratio = _get_target_ratio(method, n)
            yield Measurement(
                method, n, seconds, fastest_peer, peer_seconds[fastest_peer], target_ratio
            )


def _get_target_ratio(method: str, n: int) -> float:
    """Return the speed-up over its fastest peer that `method` should reach on `n` values."""
    if method == "auto":
        return 2.0 if n <= 3200 else 1.0
    return 2.0 if n > 50 else 1.0


def _time_peers(method_peers: Sequence[_Peer], x: Floats) -> Iterator[tuple[str, float]]:
    """Yield the name and the CPU seconds of each of `method_peers` that can run on `x`."""
    for name, call, max_sample_size in method_peers:
        if len(x) > max_sample_size:
            continue
        if not isinstance(call, RCall):
            (seconds,) = time_interleaved(partial(call, x), budget_seconds=_BUDGET_SECONDS)
            yield name, seconds
        elif has_r_package(call.package) and math.isfinite(seconds := time_r_call(call, [x])):
            yield name, seconds
