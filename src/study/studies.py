"""The list of studies. A study is the unit that can be run and published alone."""

from importlib import import_module
from typing import Any

from study.configuration import Config
from study.engine.design import Experiment

# Each study is the package of that name, and reads the seed and these sections of config.yaml.
STUDIES = {
    "comparison": ("comparison",),
    "clusters": ("comparison", "clusters"),
    "bands": ("bands",),
    "leaderboard": ("leaderboard",),
    "pade": ("pade",),
    "selection": ("comparison", "selection"),
    "separation": ("separation",),
}


def build_experiments(study: str, config: Config) -> list[Experiment]:
    """Build the experiments of `study` from one run's `config`."""
    experiments: list[Experiment] = import_module(f"study.{study}.design").build_experiments(config)
    return experiments


def select_config(study: str, config: Config) -> dict[str, Any]:
    """Select the part of `config` that `study` reads."""
    return {key: config[key] for key in ("seed", *STUDIES[study])}
