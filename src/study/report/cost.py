"""Writes the paper's macros on the cost and the provenance of the simulations."""

from pathlib import Path

from study.report import latex
from study.report.provenance import read_experiments, read_provenance


def write_cost_macros(provenance_path: Path, output_path: Path) -> None:
    """Write the macros for the provenance file at `provenance_path` to `output_path`."""
    experiments = read_experiments(provenance_path)
    total_seconds = sum(experiment["cpu_seconds"] for experiment in experiments.values())
    seconds, sample_count = (experiments["comparison"][key] for key in ("cpu_seconds", "samples"))
    unrecorded_studies = [
        study
        for study, record in read_provenance(provenance_path)["studies"].items()
        if not all(experiment["origins"] for experiment in record["experiments"].values())
    ]
    macros = {
        "hours": latex.format_decimal(total_seconds / 3600, 1),
        "comparison-hours": latex.format_decimal(seconds / 3600, 1),
        "comparison-milliseconds": latex.format_decimal(1000 * seconds / sample_count, 1),
        "unrecorded-studies": str(len(unrecorded_studies)),
        "comparison-recorded": str(int("comparison" not in unrecorded_studies)),
    }
    latex.write_macros(output_path, "cost", macros)
