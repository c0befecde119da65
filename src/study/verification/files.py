"""Checks that the published files agree with one another. Each check yields error messages."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from study.report.provenance import Record, compute_checksum
from study.report.publish import PUBLISHED_PATHS

_RESULTS_DIRECTORY = PUBLISHED_PATHS["summaries"]
_RELATIVE_TOLERANCE = 1e-5  # summaries have six significant digits


def check_checksums(provenance: Record) -> Iterator[str]:
    """Check every published file against its checksum in `provenance`."""
    recorded = [provenance, *provenance["studies"].values()]
    for name, expected in (item for record in recorded for item in record["checksums"].items()):
        if not (path := _RESULTS_DIRECTORY / name).exists():
            yield f"{path} is missing"
        elif compute_checksum(path) != expected:
            yield f"{path} is not the file that the run wrote"


def check_block_means(blocks: pd.DataFrame, experiment: str) -> Iterator[str]:
    """Check that the published means of `experiment` are the pooled means of its `blocks`."""
    rows = blocks[blocks["experiment"] == experiment]
    cell_columns = ["density", "n", "method", "metric"]
    sums = rows.assign(total=rows["mean"].astype(float) * rows["count"]).groupby(cell_columns)
    published = pd.read_csv(_RESULTS_DIRECTORY / f"{experiment}.csv").set_index(cell_columns)[
        "mean"
    ]
    pooled = (sums["total"].sum() / sums["count"].sum()).reindex(published.index)
    is_close = np.isclose(published, pooled, _RELATIVE_TOLERANCE, 0, equal_nan=True)
    for cell in published.index[~is_close]:
        yield (
            f"{experiment}.csv has {published[cell]:.6g} for {', '.join(map(str, cell))}, "
            f"and its blocks give {pooled[cell]:.6g}"
        )


def check_generated_latex(generated: Sequence[Path]) -> Iterator[str]:
    """Compare paper/generated/ with `generated`, which is newly written from the summaries."""
    for path in generated:
        for expected in sorted(path.glob("*.tex")) if path.is_dir() else [path]:
            published = PUBLISHED_PATHS["generated"] / expected.parent.name / expected.name
            expected_text = expected.read_text("utf-8")
            if not published.exists() or published.read_text("utf-8") != expected_text:
                yield f"{published} is not what the summaries give; `make paper` rewrites it"
