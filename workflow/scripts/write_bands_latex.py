"""Write the band study's macros and tables."""

from pathlib import Path

from study.bands.latex_macros import write_band_latex
from study.engine.jobs import redirect_output

redirect_output(snakemake.log[0])
write_band_latex(
    Path(snakemake.input.summary),
    Path(snakemake.input.pointwise),
    Path(snakemake.input.defaults),
    Path(snakemake.input.metadata),
    Path(snakemake.output.directory),
)
