"""The separation study's experiments: one for each factor, and one for the single clouds."""

from study.configuration import Config
from study.engine.design import Experiment, Method

# These run for every factor. A factor's key `also` in config.yaml lists additional methods.
COMMON_METHODS = ["separate", "lines", "basins", "maxima", "kmeans", "em", "svm", "bayes"]


def build_experiments(config: Config) -> list[Experiment]:
    """Build all the experiments of the study from one run's `config`."""
    factors = config["separation"]["factors"]
    factor_experiments = [_build_factor_experiment(config, factor) for factor in factors]
    return [*factor_experiments, _build_cloud_experiment(config)]


def _build_factor_experiment(config: Config, factor: str) -> Experiment:
    """Build the experiment that measures misclassification at each level of `factor`."""
    study_config = config["separation"]
    factor_config = study_config["factors"][factor]
    methods = COMMON_METHODS + factor_config.get("also", [])
    return Experiment(
        name=f"separation_{factor}",
        trial="study.separation.trials:MisclassificationTrial",
        seed=config["seed"],
        scenarios=[factor],
        levels=factor_config["levels"],
        methods=[Method(method, method) for method in methods],
        replication_count=study_config["replications"],
        shard_size=study_config["shard"],
    )


def _build_cloud_experiment(config: Config) -> Experiment:
    """Build the experiment that measures the rate of false splits. It runs as a single shard."""
    cloud_config = config["separation"]["clouds"]
    return Experiment(
        name="separation_clouds",
        trial="study.separation.cloud_trials:SingleCloudTrial",
        seed=config["seed"],
        scenarios=cloud_config["shapes"],
        levels=cloud_config["sizes"],
        methods=[Method(method, method) for method in ("separate", "maxima")],
        replication_count=cloud_config["replications"],
        shard_size=cloud_config["replications"] * len(cloud_config["shapes"]),
    )
