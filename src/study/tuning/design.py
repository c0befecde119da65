"""The pilot experiment for AKDE's sensitivity, and the name of the options file that it yields."""

from dataclasses import replace

from densitylab.core import registry
from densitylab.utils.source_hash import hash_sources
from study.configuration import Config
from study.engine.design import Experiment, Method, hash_values


def build_sensitivity_experiment(config: Config) -> Experiment:
    """Build the experiment that cross-validates each candidate sensitivity on pilot samples."""
    section = config["comparison"]["sensitivity"]
    return Experiment(
        name="sensitivity",
        trial="study.tuning.trials:CrossValidationTrial",
        seed=config["seed"],
        scenarios=section["densities"],
        levels=section["sizes"],
        methods=[
            Method(str(value), "akde", {"sensitivity": value}) for value in section["candidates"]
        ],
        replication_count=section["replications"],
        shard_size=section["replications"] * len(section["densities"]),
        is_pilot=True,
    )


def compute_sensitivity_filename(config: Config) -> str:
    """Compute the name of the options file that holds the chosen sensitivity.

    The name hashes all that the choice depends on. It is part of the key of every score that uses
    the choice, so a change to the pilot invalidates those scores.
    """
    pilot = build_sensitivity_experiment(config)
    keys = [
        pilot.compute_key(density, method)
        for density in pilot.scenarios
        for method in pilot.methods
    ]
    source_hash = hash_sources("study.tuning.sensitivity")
    return f"sensitivity-{hash_values(keys, pilot.replication_count, source_hash)}.json"


def apply_tuned_sensitivity(config: Config, method: Method) -> Method:
    """Make `method` use the chosen sensitivity, if it has that option and does not set it."""
    if method.name not in registry.methods():
        return method
    option_names = registry.get_option_names(registry.get_estimator(method.name))
    if "sensitivity" in option_names and "sensitivity" not in method.options:
        return replace(method, options_file=compute_sensitivity_filename(config))
    return method
