"""Decides which stored shards an experiment can use, and which are still to be computed.

A shard is one Parquet file, ``<experiment>/<start>-<stop>/<hash>.parquet``, with the scores of some
methods on a range of replications of some scenarios. Its metadata lists a key for each scenario and
method. A key hashes all that the scores depend on, so a shard is never out of date: it is either
required or not. Keys that no shard holds go into new shards, so adding or editing a method does not
recompute the other methods' scores. Planning writes no file.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import batched, count
from pathlib import Path

import pyarrow as pa

from study.engine.design import Experiment, hash_values
from study.engine.storage import read_metadata


@dataclass(frozen=True)
class ShardJob:
    """The work of computing one shard."""

    experiment: Experiment  # restricted to the shard's scenarios and methods
    replications: range
    source_hash: str  # of the code at the time of planning
    option_directory: Path  # holds the files that `Method.options_file` names
    shared_sources: dict[str, Path]  # for each scenario, an earlier shard with its shared work

    @property
    def inputs(self) -> list[Path]:
        """The files that the job reads."""
        names = (method.options_file for method in self.experiment.methods)
        option_paths = {self.option_directory / name for name in names if name}
        return sorted({*option_paths, *self.shared_sources.values()})


@dataclass(frozen=True)
class Plan:
    """The shards of an experiment. If two hold the same key, the later one is used."""

    shards: list[Path] = field(default_factory=list)  # stored or still to be computed
    peer_shards: list[Path] = field(default_factory=list)  # those of `shards` with peers' scores
    jobs: dict[Path, ShardJob] = field(default_factory=dict)  # for the missing ones


def plan_shards(
    experiment: Experiment, raw_directory: Path, published_directory: Path | None = None
) -> Plan:
    """Match the keys of `experiment` with the shards in `raw_directory`.

    Shards in `published_directory` serve for the peers' keys that `raw_directory` lacks.
    """
    plan, keys = Plan(), experiment.compute_keys()
    peers = [method.label for method in experiment.methods if method.is_peer]
    peer_keys = [method_keys[peer] for method_keys in keys.values() for peer in peers]
    for start in range(0, experiment.replication_count, experiment.shard_size):
        stop = min(start + experiment.shard_size, experiment.replication_count)
        directory = Path(experiment.name, f"{start}-{stop}")
        index = _index_shards(raw_directory / directory)
        if published_directory:
            published = _index_shards(published_directory / directory)
            index = {key: published[key] for key in peer_keys if key in published} | index

        for part in _partition_missing(experiment, keys, index):
            sources = {
                scenario: index[key]
                for scenario in part.scenarios
                if (key := experiment.compute_shared_key(scenario)) and key in index
            }
            part_keys = [
                keys[scenario][method.label]
                for scenario in part.scenarios
                for method in part.methods
            ]
            path = _choose_path(raw_directory / directory, part_keys)
            plan.jobs[path] = ShardJob(
                part, range(start, stop), part.compute_source_hash(), raw_directory, sources
            )
            index |= dict.fromkeys(part_keys, path)

        required = {index[key] for method_keys in keys.values() for key in method_keys.values()}
        plan.shards.extend(
            sorted(required, key=lambda path: (path.is_relative_to(raw_directory), path))
        )
        plan.peer_shards.extend(sorted({index[key] for key in peer_keys}))
    return plan


def _index_shards(directory: Path) -> dict[str, Path]:
    """Map each key to the shard in `directory` that holds it. Truncated files are ignored."""
    index: dict[str, Path] = {}
    for path in sorted(directory.glob("*.parquet")):
        try:
            metadata = read_metadata(path)
        except pa.ArrowInvalid:
            continue
        index |= {key: path for keys in metadata["keys"].values() for key in keys}
        index |= dict.fromkeys(metadata["shared_keys"].values(), path)
    return index


def _partition_missing(
    experiment: Experiment, keys: dict[str, dict[str, str]], index: dict[str, Path]
) -> list[Experiment]:
    """Split the keys that `index` lacks into experiments that each fill one shard.

    The groups of scenarios do not depend on what is stored, so a job on a cluster, which plans
    again when it starts, finds the same shard as the process that submitted it.
    """
    group_size = max(experiment.shard_size // experiment.replication_count, 1)
    methods = {method.label: method for method in experiment.methods}
    parts = []
    for group in batched(experiment.scenarios, group_size, strict=False):
        scenarios_by_labels = defaultdict(list)
        for scenario in group:
            # Labels with the same key, such as a baseline under two names, are computed once.
            missing = {key: label for label, key in keys[scenario].items() if key not in index}
            for is_peer in (True, False):
                labels = tuple(
                    label for label in missing.values() if methods[label].is_peer == is_peer
                )
                if labels:
                    scenarios_by_labels[labels].append(scenario)
        parts += [
            replace(experiment, scenarios=scenarios, methods=[methods[label] for label in labels])
            for labels, scenarios in scenarios_by_labels.items()
        ]
    return parts


def _choose_path(directory: Path, keys: Sequence[str]) -> Path:
    """Name a new shard by its `keys`, avoiding the name of a truncated file."""
    paths: Iterator[Path] = (directory / f"{hash_values(keys, retry)}.parquet" for retry in count())
    return next(path for path in paths if not path.exists())
