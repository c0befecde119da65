"""Write the Padé study's macros and tables."""

from pathlib import Path

from study.engine.jobs import redirect_output
from study.pade.latex_macros import write_pade_latex

redirect_output(snakemake.log[0])
write_pade_latex(
    {name: Path(file) for name, file in snakemake.input.items() if name != "settings"},
    Path(snakemake.input.settings),
    Path(snakemake.output.directory),
)
