"""Write the selection study's figures."""

from pathlib import Path

from study.engine.jobs import redirect_output
from study.selection.figures import write_selection_figures

redirect_output(snakemake.log[0])
write_selection_figures(
    Path(snakemake.input.confusion),
    Path(snakemake.input.importance),
    Path(snakemake.input.densities),
    Path(snakemake.output.directory),
)
