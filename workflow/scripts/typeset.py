"""Compile the paper, and archive its sources."""

from pathlib import Path

from study.engine.jobs import redirect_output, to_paths
from study.report.typeset import typeset_paper

redirect_output(snakemake.log[0])
typeset_paper(
    to_paths(snakemake.input.manuscript),
    to_paths(snakemake.input.artefacts),
    Path(snakemake.output.pdf),
    Path(snakemake.output.archive),
)
