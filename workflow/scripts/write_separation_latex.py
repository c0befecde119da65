"""Write the separation study's macros and tables."""

from pathlib import Path

from study.engine.jobs import redirect_output
from study.separation.latex_macros import write_separation_macros
from study.separation.tables import write_separation_tables

redirect_output(snakemake.log[0])
summary_path, output_directory = Path(snakemake.input.summary), Path(snakemake.output.directory)
write_separation_macros(summary_path, output_directory)
write_separation_tables(summary_path, output_directory)
