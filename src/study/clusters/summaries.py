"""The summaries of the experiment "clusters"."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from study.clusters.trials.errors import BASELINE_CLUSTERING, CLUSTERINGS, ESTIMATORS
from study.engine.scores import ScoreKeys
from study.engine.summaries import summarise_experiment
from study.tuning.variants import summarise_variants


def summarise_clusterings(
    shards: Sequence[Path], keys: ScoreKeys, errors_path: Path, counts_path: Path, ratios_path: Path
) -> None:
    """Write the errors, the cluster counts, and the ratio of each MAE to the baseline clustering's.

    The errors and the ratios have labels of the form "<estimator> <clustering>".
    """
    error_sources = {
        f"{estimator} {clustering}": (clustering, estimator)
        for estimator in ESTIMATORS
        for clustering in CLUSTERINGS
    }
    count_sources = {clustering: (clustering, "count") for clustering in CLUSTERINGS}
    defaults = {
        label: f"{estimator} {BASELINE_CLUSTERING}"
        for label, (clustering, estimator) in error_sources.items()
        if clustering != BASELINE_CLUSTERING
    }
    error_keys = _make_prefixed_keys(keys, error_sources)
    summarise_experiment(shards, error_keys, errors_path)
    summarise_experiment(shards, _make_prefixed_keys(keys, count_sources), counts_path)
    summarise_variants(shards, error_keys, defaults, ratios_path)


def _make_prefixed_keys(keys: ScoreKeys, sources: Mapping[str, tuple[str, str]]) -> ScoreKeys:
    """Make keys that present a clustering's metrics "<prefix>/<metric>" as a method of their own.

    `sources` maps the label of each such method to its clustering and its prefix.
    """
    return {
        density: {
            label: f"{clustering_keys[clustering]}/{prefix}"
            for label, (clustering, prefix) in sources.items()
        }
        for density, clustering_keys in keys.items()
    }
