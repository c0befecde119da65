"""The comparison's experiments, built from config.yaml."""

from dataclasses import replace

from study.configuration import Config
from study.engine.design import Experiment, Method
from study.tuning.design import apply_tuned_sensitivity, build_sensitivity_experiment


def build_experiments(config: Config) -> list[Experiment]:
    """Build all the experiments of the study."""
    return [
        build_comparison_experiment(config),
        build_sensitivity_experiment(config),
        build_variant_experiment(config, "choices"),
        build_variant_experiment(config, "binning"),
    ]


def build_comparison_experiment(config: Config) -> Experiment:
    """Build the main experiment, which scores every method on every density and sample size."""
    section = config["comparison"]
    methods = [Method.parse(entry) for entry in section["methods"]]
    return Experiment(
        name="comparison",
        trial="study.metrics.pointwise:PointwiseErrorTrial",
        seed=config["seed"],
        scenarios=section["densities"],
        levels=section["sizes"],
        methods=[apply_tuned_sensitivity(config, method) for method in methods],
        replication_count=section["replications"],
        shard_size=section["shard"],
        shared_module="study.comparison.trials",
        publishes_all_blocks=True,
    )


def build_variant_experiment(config: Config, name: str) -> Experiment:
    """Build a pilot experiment of the variants in ``comparison.<name>`` and of their defaults."""
    section = config["comparison"][name]
    variants = [Method.parse(entry) for entry in section["variants"]]
    method_names = dict.fromkeys(variant.name for variant in variants)
    defaults = [Method.parse(method_name) for method_name in method_names]
    return replace(
        build_comparison_experiment(config),
        name=name,
        methods=[apply_tuned_sensitivity(config, method) for method in defaults + variants],
        replication_count=section["replications"],
        shard_size=section["shard"],
        is_pilot=True,
        shared_module=None,
        publishes_all_blocks=False,
    )
