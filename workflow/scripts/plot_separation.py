"""Plot the separation study's figures."""

from pathlib import Path

from study.engine.jobs import redirect_output
from study.separation.figures import write_separation_figures

redirect_output(snakemake.log[0])
write_separation_figures(
    Path(snakemake.input.summary),
    Path(snakemake.input.examples),
    Path(snakemake.output.steps),
    Path(snakemake.output.curved),
    Path(snakemake.output.errors),
)
