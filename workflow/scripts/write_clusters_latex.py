"""Write the clustering study's macros and tables."""

from pathlib import Path

import pandas as pd

from study.clusters import latex_macros, tables
from study.engine.jobs import redirect_output

redirect_output(snakemake.log[0])
errors = pd.read_csv(snakemake.input.errors)
counts = pd.read_csv(snakemake.input.counts)
ratios = pd.read_csv(snakemake.input.ratios)
level = pd.read_csv(snakemake.input.level)
directory = Path(snakemake.output.directory)

latex_macros.write_cluster_macros(counts, ratios, level, directory / "results.tex")
tables.write_change_table(ratios, errors, directory / "changes.tex")
tables.write_level_table(level, directory / "level.tex")
