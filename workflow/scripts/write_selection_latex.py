"""Write the selection study's macros and tables."""

from pathlib import Path

from study.engine.jobs import redirect_output
from study.selection.latex_macros import write_selection_latex

redirect_output(snakemake.log[0])
write_selection_latex(
    Path(snakemake.input.errors),
    Path(snakemake.input.regret),
    Path(snakemake.input.labels),
    Path(snakemake.input.importance),
    Path(snakemake.input.reference_values),
    Path(snakemake.output.directory),
)
