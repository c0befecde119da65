"""Builds the leaderboard's experiments from config.yaml."""

from dataclasses import replace

from study.configuration import Config
from study.engine.design import Experiment, Method
from study.leaderboard import real_data

_ROLE_BY_CONFIG_KEY = {
    "peers": "peer",
    "slow_peers": "peer",
    "methods": "ours",
    "ablations": "ablation",
}
# The only scenario of the experiment on real data. The name is part of each replication's seed.
_REAL_DATA_SCENARIO = "real"


def build_experiments(config: Config) -> list[Experiment]:
    """Build all the experiments of the study."""
    return [
        build_error_experiment(config),
        build_band_experiment(config),
        build_real_data_experiment(config),
    ]


def get_method_specs(config: Config) -> list[tuple[Method, str]]:
    """Get each method with its role. A ranked method that is also an ablation appears twice."""
    section = config["leaderboard"]
    return [
        (replace(Method.parse(entry), is_peer=role == "peer"), role)
        for key, role in _ROLE_BY_CONFIG_KEY.items()
        for entry in section[key]
    ]


def list_groups(config: Config) -> dict[str, list[str]]:
    """List the densities in each set, and the labels of the methods in each role."""
    groups = {name: config["leaderboard"][name] for name in ("benchmark", "unseen")}
    groups |= {"ours": [], "peer": [], "ablation": []}
    for method, role in get_method_specs(config):
        groups[role].append(method.label)
    return groups


def build_error_experiment(config: Config) -> Experiment:
    """Build the experiment that scores the ranked methods and ablations on both density sets."""
    section = config["leaderboard"]
    if common_densities := set(section["benchmark"]) & set(section["unseen"]):
        raise ValueError(
            "leaderboard.unseen and leaderboard.benchmark must be disjoint; "
            f"got {', '.join(sorted(common_densities))} in both"
        )
    ranked_methods = _list_ranked_methods(config)
    ablations = [
        method
        for method, role in get_method_specs(config)
        if role == "ablation" and method not in ranked_methods
    ]
    return Experiment(
        name="leaderboard",
        trial="study.leaderboard.trials.integrated_error:IntegratedErrorTrial",
        seed=config["seed"],
        scenarios=[*section["benchmark"], *section["unseen"]],
        levels=section["sizes"],
        methods=ranked_methods + ablations,
        replication_count=section["replications"],
        shard_size=section["shard"],
        has_fingerprints=True,
    )


def build_band_experiment(config: Config) -> Experiment:
    """Build the experiment that scores the default band of ``auto`` on the benchmark densities."""
    section = config["leaderboard"]
    return Experiment(
        name="leaderboard_band",
        trial="study.leaderboard.trials.band_coverage:BandCoverageTrial",
        seed=config["seed"],
        scenarios=section["benchmark"],
        levels=section["sizes"],
        methods=[Method.parse("auto")],
        replication_count=section["band"]["replications"],
        shard_size=section["band"]["shard"],
    )


def build_real_data_experiment(config: Config) -> Experiment:
    """Build the experiment that cross-validates the ranked methods on columns of real data.

    A replication is one random split into folds. The column indices are the levels of a single
    scenario, so that one job scores all columns.
    """
    section = config["leaderboard"]["real"]
    column_indices = [real_data.get_column_index(name) for name in section["columns"]]
    return Experiment(
        name="leaderboard_real",
        trial="study.leaderboard.trials.log_score:LogScoreTrial",
        seed=config["seed"],
        scenarios=[_REAL_DATA_SCENARIO],
        levels=column_indices,
        methods=_list_ranked_methods(config),
        replication_count=section["replications"],
        shard_size=section["shard"],
    )


def _list_ranked_methods(config: Config) -> list[Method]:
    """List the peers, then our own methods."""
    return [method for method, role in get_method_specs(config) if role != "ablation"]
