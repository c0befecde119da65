"""Install R and its packages."""

from pathlib import Path

from study import r_environment
from study.engine.jobs import redirect_output

redirect_output(snakemake.log[0])
r_environment.create_environment(Path(snakemake.output.program))
