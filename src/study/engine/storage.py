"""Reads and writes shards.

A shard has one row group for each scenario, with the columns ``n``, ``replication``,
``fingerprint`` and ``<method index>/<metric>``. Its metadata has these entries:

``keys``
    For each scenario, in the order of the row groups, the key of each method.
``methods``
    Each method's name and options.
``shared_keys``
    For each scenario whose shared work is in the column ``shared``, the key of that work.
``failures``, ``cpu_seconds``
    The number of fits that raised each error, and the CPU time of the job.
``source_hash``, ``environment``
    The hash of the sources, and the commit and package versions, that computed the scores.
"""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

FINGERPRINT_COLUMN = "fingerprint"
SHARED_COLUMN = "shared"
_METADATA_KEY = b"densitylab"


def write_shard(path: Path, tables: Sequence[pa.Table], metadata: Mapping[str, Any]) -> None:
    """Write one table for each scenario. The file gets its name only once it is complete."""
    schema = tables[0].schema.with_metadata({_METADATA_KEY: json.dumps(metadata)})
    partial_path = path.with_suffix(".partial")
    try:
        with partial_path.open("wb") as file:
            with pq.ParquetWriter(file, schema, use_dictionary=False, compression="zstd") as writer:
                for table in tables:
                    writer.write_table(table, row_group_size=len(table))
            file.flush()
            os.fsync(file.fileno())
        partial_path.replace(path)
    finally:
        partial_path.unlink(missing_ok=True)


def read_metadata(path: Path) -> dict[str, Any]:
    """Read the metadata of the shard at `path`."""
    metadata: dict[str, Any] = json.loads(pq.read_schema(path).metadata[_METADATA_KEY])
    return metadata


def read_shard_scores(path: Path, scenario: str) -> pa.Table | None:
    """Read the rows of `scenario`, with scores in columns ``<key>/<metric>``, if it has any."""
    keys = read_metadata(path)["keys"]
    if scenario not in keys:
        return None
    file = pq.ParquetFile(path)
    names = {name: name for name in ("n", "replication", FINGERPRINT_COLUMN)}
    for column in file.schema_arrow.names:
        index, _, metric = column.partition("/")
        if metric:
            names[column] = f"{keys[scenario][int(index)]}/{metric}"
    return file.read_row_group(list(keys).index(scenario), list(names)).rename_columns(names)


def read_shared_work(path: Path, scenario: str) -> list[list[float] | None]:
    """Read the shared work on each sample of `scenario`."""
    row_group = list(read_metadata(path)["keys"]).index(scenario)
    table = pq.ParquetFile(path).read_row_group(row_group, [SHARED_COLUMN])
    rows: list[list[float] | None] = table[SHARED_COLUMN].to_pylist()
    return rows
