"""Plot the figures of the Padé study."""

from pathlib import Path

from study.engine.jobs import redirect_output
from study.pade.figures import write_pade_figures

redirect_output(snakemake.log[0])
write_pade_figures(
    Path(snakemake.input.curves),
    Path(snakemake.input.quantiles),
    Path(snakemake.input.sensitivity),
    Path(snakemake.output.directory),
)
