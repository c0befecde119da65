"""Write the option that tells the R methods where Rscript is."""

from pathlib import Path

from study import r_environment
from study.engine.jobs import redirect_output

redirect_output(snakemake.log[0])
r_environment.write_rscript_option(Path(snakemake.input.program), Path(snakemake.output.options))
