"""Builds provenance.json, which says how each study's results were computed.

``studies`` has a record for each study, with its configuration, the checksums of its files and its
experiments. An experiment's ``origins`` are read from its shards, and name an entry of
``environments``, which holds the commits and package versions. ``checksums`` covers the files that
all studies share.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from study.engine.design import Experiment, hash_values
from study.engine.environment import describe_environment
from study.engine.storage import read_metadata

type Record = dict[str, Any]


def describe_study(
    study: str,
    config: Mapping[str, Any],
    experiments: Sequence[Experiment],
    shards: Mapping[str, Sequence[Path]],
    files: Mapping[str, Path],
) -> Record:
    """Build the provenance of one `study` from the `shards` of each of its `experiments`.

    `files` maps each of the study's names in paper/results/ to the file.
    """
    current = describe_environment()
    metadata = {name: [read_metadata(path) for path in paths] for name, paths in shards.items()}
    recorded = (entry["environment"] for entries in metadata.values() for entry in entries)
    environments = {hash_values(environment): environment for environment in (current, *recorded)}
    record = {
        "experiments": {
            experiment.name: _describe_experiment(experiment, metadata[experiment.name])
            for experiment in experiments
        },
        "summary_environment": hash_values(current),
        "checksums": {name: compute_checksum(path) for name, path in files.items()},
        "config": config,
    }
    return {"studies": {study: record}, "environments": environments}


def merge_studies(sources: Mapping[str, Path]) -> Record:
    """Build one provenance by taking each study's record from its file in `sources`."""
    merged: Record = {"studies": {}, "environments": {}}
    for study, path in sources.items():
        source = read_provenance(path)
        if study not in source["studies"]:
            raise ValueError(f"{path} has no study {study!r}; add it to `studies` to run it")
        record = merged["studies"][study] = source["studies"][study]
        origins = (
            origin
            for experiment in record["experiments"].values()
            for origin in experiment["origins"]
        )
        for key in (record["summary_environment"], *(origin["environment"] for origin in origins)):
            merged["environments"][key] = source["environments"][key]
    return merged


def read_provenance(path: Path) -> Record:
    """Read a provenance file."""
    provenance: Record = json.loads(path.read_bytes())
    return provenance


def write_provenance(provenance: Record, path: Path) -> None:
    """Write a provenance file."""
    path.write_text(json.dumps(provenance, indent=1) + "\n", "utf-8")


def read_experiments(path: Path) -> dict[str, Record]:
    """Read the record of every experiment, in all studies, from the provenance file at `path`."""
    studies = read_provenance(path)["studies"].values()
    return {name: record for study in studies for name, record in study["experiments"].items()}


def compute_checksum(path: Path) -> str:
    """Compute the SHA-256 checksum of a file."""
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _describe_experiment(experiment: Experiment, shard_metadata: Sequence[Record]) -> Record:
    """Total the cost of an experiment's shards, and group them by environment and methods."""
    keys = experiment.compute_keys()
    source_hashes = defaultdict(list)
    for metadata in shard_metadata:
        stored = {key for scenario_keys in metadata["keys"].values() for key in scenario_keys}
        labels = {
            label
            for method_keys in keys.values()
            for label, key in method_keys.items()
            if key in stored
        }
        environment = hash_values(metadata["environment"])
        source_hashes[environment, *sorted(labels)].append(metadata["source_hash"])
    return {
        "samples": experiment.sample_count,
        "cpu_seconds": round(sum(metadata["cpu_seconds"] for metadata in shard_metadata), 1),
        "origins": [
            {
                "environment": environment,
                "methods": labels,
                "shards": len(hashes),
                "source_hashes": sorted(set(hashes)),
            }
            for (environment, *labels), hashes in source_hashes.items()
        ],
    }
