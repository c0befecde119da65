"""The selection study's experiments, from config.yaml."""

from dataclasses import replace

from study.configuration import Config
from study.engine.design import Experiment, Method
from study.tuning.design import compute_sensitivity_filename


def build_experiments(config: Config) -> list[Experiment]:
    """Build all the experiments of the study."""
    return [
        build_labelled_experiment(config),
        build_shapes_experiment(config),
        build_training_experiment(config),
        build_training_shapes_experiment(config),
    ]


def build_labelled_experiment(config: Config) -> Experiment:
    """Build the source's labelled dataset. Its samples are the comparison's first replications."""
    section = config["selection"]
    options_file = compute_sensitivity_filename(config)
    return Experiment(
        name="selection",
        trial="study.selection.trials:LabelledSampleTrial",
        seed=config["seed"],
        scenarios=section["densities"],
        levels=section["sizes"],
        methods=[Method("candidates", "candidates", options_file=options_file)],
        replication_count=section["replications"],
        shard_size=section["shard"],
    )


def build_shapes_experiment(config: Config) -> Experiment:
    """Build the test set of samples from random densities, on which every selector is evaluated."""
    section = config["selection"]["shapes"]
    return replace(
        build_labelled_experiment(config),
        name="selection_shapes",
        trial="study.selection.random_densities:RandomDensityTrial",
        scenarios=section["families"],
        replication_count=section["replications"],
    )


def build_training_experiment(config: Config) -> Experiment:
    """Build the boosted selector's training set of pilot samples from the source's densities."""
    return replace(
        build_labelled_experiment(config),
        name="selection_training",
        replication_count=config["selection"]["training"]["replications"],
        is_pilot=True,
    )


def build_training_shapes_experiment(config: Config) -> Experiment:
    """Build the boosted selector's training set of pilot samples from random densities."""
    section = config["selection"]["training"]
    return replace(
        build_shapes_experiment(config),
        name="selection_training_shapes",
        levels=section["shape_sizes"],
        replication_count=section["shape_replications"],
        is_pilot=True,
    )
