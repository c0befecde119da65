"""The design of an experiment: every method is scored on each scenario, level and replication."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Self

from densitylab.utils.source_hash import find_imports, find_source_file, hash_sources
from study import densities, method_registry, r_environment

_SIMULATION_MODULE = "study.engine.simulate"


@dataclass(frozen=True)
class Method:
    """One column of an experiment's results.

    Attributes
    ----------
    label
        The name in tables and figures. It has no effect on what is computed.
    name, options
        What the trial's ``score`` receives.
    options_file
        The name of a JSON file in the run's raw directory that holds defaults for `options`.
    is_peer
        Whether the scores are stored apart and published, so that later runs can reuse them.
    """

    label: str
    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    options_file: str | None = None
    is_peer: bool = field(default=False, compare=False)

    @classmethod
    def parse(cls, entry: str | Mapping[str, Any]) -> Self:
        """Parse an `entry` of config.yaml: a name, or a mapping with method, options and label."""
        if isinstance(entry, str):
            entry = {"method": entry}
        name, options = entry["method"], entry.get("options", {})
        label = " ".join([name, *(f"{option}={value}" for option, value in options.items())])
        options_file = None
        is_r_method = name.startswith("r_") and name in method_registry.list_methods()
        if is_r_method and "rscript" not in options:
            options_file = f"{r_environment.get_environment_name()}.json"
        return cls(entry.get("label", label), name, options, options_file)


@dataclass(frozen=True)
class Experiment:
    """A Monte Carlo design, and the trial that carries it out.

    Attributes
    ----------
    name
        The name of the experiment's directory of shards.
    trial
        The "module:Class" of the `Trial` that draws one sample and scores methods on it.
    seed
        The master seed.
    scenarios
        What the samples are drawn from: usually the names of true densities, but a trial may define
        its own, such as the factors that it varies. Results have them in the column ``density``.
    levels
        The integers with which each scenario is run: usually sample sizes, but also a factor's
        levels or the numbers of data columns. Results have them in the column ``n``.
    methods
        The methods, which are all scored on the same samples.
    replication_count
        The number of samples in each cell, which is one scenario at one level.
    shard_size
        The maximum number of replications, at every level, in one job. If a scenario has fewer, a
        job takes as many scenarios as fit.
    is_pilot
        Whether to draw samples that no reported result uses, for tuning.
    shared_module
        The module that computes work shared by the methods; see `study.engine.sharding`.
    has_fingerprints
        Whether the trial has a ``fingerprint``, and needs the library only for its true densities.
        The peers' keys then leave out the library's sources, so that their scores outlast edits to
        the library. If an edit changes a sample, reading the scores detects it and fails.
    publishes_all_blocks
        Whether every block mean is published, so that the blocks add up to the summary.
    """

    name: str
    trial: str
    seed: int
    scenarios: Sequence[str]
    levels: Sequence[int]
    methods: Sequence[Method]
    replication_count: int
    shard_size: int
    is_pilot: bool = False
    shared_module: str | None = None
    has_fingerprints: bool = False
    publishes_all_blocks: bool = False

    def __post_init__(self) -> None:
        labels = [method.label for method in self.methods]
        if repeated := {label for label in labels if labels.count(label) > 1}:
            raise ValueError(f"{self.name}.methods: {', '.join(sorted(repeated))} is listed twice")

    @property
    def sample_count(self) -> int:
        """The number of samples in the whole design."""
        return len(self.scenarios) * len(self.levels) * self.replication_count

    def compute_key(self, scenario: str, method: Method) -> str:
        """Hash all that the scores of `method` on `scenario` depend on, source code included."""
        settings = [method.name, method.options, method.options_file]
        modules = _list_method_modules(method)
        if method.is_peer and self.has_fingerprints:
            settings.append(_hash_direct_library_use(*modules))
            return self._hash_dependencies(scenario, modules, settings, prefix="study.")
        return self._hash_dependencies(scenario, modules, settings)

    def compute_keys(self) -> dict[str, dict[str, str]]:
        """Map each scenario, then each method's label, to the key of its stored scores."""
        return {
            scenario: {method.label: self.compute_key(scenario, method) for method in self.methods}
            for scenario in self.scenarios
        }

    def compute_shared_key(self, scenario: str) -> str | None:
        """Hash all that the shared work on `scenario` depends on, if the experiment has any."""
        if not self.shared_module:
            return None
        return self._hash_dependencies(scenario, [self.shared_module], [])

    def compute_source_hash(self) -> str:
        """Hash the sources of the trial and of all the scenarios and methods."""
        modules = [module for method in self.methods for module in _list_method_modules(method)]
        for scenario in self.scenarios:
            modules += self._list_trial_modules(scenario)
        return hash_sources(*modules, *filter(None, [self.shared_module]))

    def _hash_dependencies(
        self, scenario: str, modules: Sequence[str], settings: Sequence[Any], prefix: str = ""
    ) -> str:
        """Hash the samples of `scenario`, the sources of `modules`, and a method's `settings`."""
        modules = [*self._list_trial_modules(scenario), *modules]
        source_hashes = [hash_sources(module, prefix=prefix) for module in modules]
        return hash_values(
            self.trial, self.seed, self.is_pilot, scenario, self.levels, source_hashes, settings
        )

    def _list_trial_modules(self, scenario: str) -> list[str]:
        """List the modules that draw and score the samples of `scenario`."""
        modules = [_SIMULATION_MODULE, self.trial.partition(":")[0]]
        # A trial that defines its own scenarios covers them with its own source hash.
        if scenario in densities.list_densities():
            modules.append(densities.get_module_name(scenario))
        return modules


def hash_values(*values: Any) -> str:
    """Compute a short hash of JSON-serialisable `values`."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:10]


def _list_method_modules(method: Method) -> list[str]:
    """List the modules that implement `method`, unless the trial defines it."""
    if method.name not in method_registry.list_methods():
        return []
    return method_registry.list_source_modules(method.name)


@cache
def _hash_direct_library_use(*modules: str) -> str:
    """Hash the library modules that `modules` are or import directly, except the type aliases."""
    paths = filter(None, map(find_source_file, modules))
    imports = {
        name
        for path in paths
        for name in find_imports(path.read_bytes(), ["densitylab"], "study.methods")
    }
    library_modules = {name for name in modules if name.startswith("densitylab.")}
    return hash_sources(*sorted((imports | library_modules) - {"densitylab.utils.typing"}))
