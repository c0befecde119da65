"""The experiments on clustering, built from config.yaml."""

from study.clusters.trials.errors import CLUSTERINGS
from study.clusters.trials.level import SAMPLING_SCHEMES
from study.configuration import Config
from study.densities.marron_wand import MIXTURES
from study.engine.design import Experiment, Method
from study.tuning.design import compute_sensitivity_filename


def build_experiments(config: Config) -> list[Experiment]:
    """Build all the experiments of the study."""
    return [build_error_experiment(config), build_level_experiment(config)]


def build_error_experiment(config: Config) -> Experiment:
    """Build the experiment that repeats the comparison's first samples under every clustering."""
    section, options_file = config["clusters"], compute_sensitivity_filename(config)
    return Experiment(
        name="clusters",
        trial="study.clusters.trials.errors:ClusteringErrorTrial",
        seed=config["seed"],
        scenarios=config["comparison"]["densities"],
        levels=config["comparison"]["sizes"],
        methods=[Method(name, name, options_file=options_file) for name in CLUSTERINGS],
        replication_count=section["replications"],
        shard_size=section["shard"],
    )


def build_level_experiment(config: Config) -> Experiment:
    """Build the experiment that applies the ψ test to true models."""
    section = config["clusters"]["level"]
    if invalid := set(section["densities"]) - set(MIXTURES):
        raise ValueError(f"clusters.level.densities: {min(invalid)} is not a normal mixture")
    return Experiment(
        name="level",
        trial="study.clusters.trials.level:RejectionTrial",
        seed=config["seed"],
        scenarios=section["densities"],
        levels=section["sizes"],
        methods=[Method(name, name) for name in SAMPLING_SCHEMES],
        replication_count=section["replications"],
        shard_size=section["shard"],
    )
