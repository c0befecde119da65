"""One replication of the comparison study, against the same steps in other packages.

A replication draws a sample, clusters it, fits eight estimators and computes both errors. The peer
pipeline selects scikit-learn's mixture by BIC, and then fits ArviZ's adaptive KDE and R's logspline
to the whole sample and to every cluster. It omits PPDE and WEDE, which have no peer, and also the
log-splines if R is not installed.
"""

import time
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import yaml

from benchmarks import peers
from benchmarks.r_timing import has_r_package, time_r_call
from benchmarks.timing import Measurement
from densitylab.utils.typing import Floats
from study.engine.design import Method
from study.engine.seeds import make_rng
from study.metrics.pointwise import PointwiseErrorTrial

_SEED = 1  # This differs from the study's seed.
_REPLICATION_COUNT = 20  # The slower peer pipeline runs only the first replication.
_MIN_CLUSTER_SIZE = 10
_TARGET_RATIO = 80.0


def run_suite() -> Iterator[Measurement]:
    """Time both pipelines at each of the comparison's sizes, averaged over its densities."""
    config = yaml.safe_load(Path("config.yaml").read_bytes())["comparison"]
    density_names, sizes = config["densities"], config["sizes"]
    methods = [Method.parse(entry) for entry in config["methods"]]
    has_r = has_r_package(peers.R_LOGSPLINE.package)
    baseline_name = "peer pipeline" if has_r else "peer pipeline without R"
    # These warm-up calls compile and import what the timed calls use.
    _time_study_pipeline("claw", max(sizes), methods)
    _time_peer_pipeline("claw", 100)
    timings = []
    for n in sizes:
        total_seconds = total_peer_seconds = 0.0
        r_samples: list[Floats] = []
        for density_name in density_names:
            total_seconds += _time_study_pipeline(density_name, n, methods)
            python_seconds, fitted_samples = _time_peer_pipeline(density_name, n)
            total_peer_seconds += python_seconds
            r_samples += fitted_samples
        if has_r:
            total_peer_seconds += time_r_call(peers.R_LOGSPLINE, r_samples)
        seconds = total_seconds / len(density_names)
        peer_seconds = total_peer_seconds / len(density_names)
        timings.append((seconds, peer_seconds))
        yield Measurement("one sample", n, seconds, baseline_name, peer_seconds)
    seconds, peer_seconds = np.mean(timings, axis=0)
    mean_size = round(np.mean(sizes))
    target_ratio = _TARGET_RATIO if has_r else None
    yield Measurement(
        "mean over the design", mean_size, seconds, baseline_name, peer_seconds, target_ratio
    )


def _time_study_pipeline(density_name: str, n: int, methods: Sequence[Method]) -> float:
    """Measure the mean CPU seconds to draw `n` values and score all `methods` on them."""
    start_time = time.process_time()
    for replication in range(_REPLICATION_COUNT):
        trial = PointwiseErrorTrial(density_name, n, make_rng(_SEED, density_name, n, replication))
        for method in methods:
            trial.score(method.name, method.options)
    return (time.process_time() - start_time) / _REPLICATION_COUNT


def _time_peer_pipeline(density_name: str, n: int) -> tuple[float, list[Floats]]:
    """Return the CPU seconds of the peers' steps in Python, and the samples that R has to fit."""
    rng = make_rng(_SEED, density_name, n, 0)
    # The trial's values are sorted, which a peer's input generally is not.
    x = rng.permutation(PointwiseErrorTrial(density_name, n, rng).x)
    start_time = time.process_time()
    labels = peers.select_sklearn_mixture(x).predict(x[:, None])
    clusters = (x[labels == label] for label in np.unique(labels))
    samples = [x, *(cluster for cluster in clusters if len(cluster) >= _MIN_CLUSTER_SIZE)]
    with warnings.catch_warnings(action="ignore"):
        for sample in samples:
            peers.run_arviz_adaptive(sample)
    return time.process_time() - start_time, samples
