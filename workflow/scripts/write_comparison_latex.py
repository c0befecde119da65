"""Write the comparison's macros and tables."""

from pathlib import Path

import pandas as pd

from study.comparison import latex_macros, tables
from study.engine.jobs import redirect_output
from study.engine.ranking import rank_methods

redirect_output(snakemake.log[0])
summary = pd.read_csv(snakemake.input.summary)
pairs = pd.read_csv(snakemake.input.pairs)
stability = pd.read_csv(snakemake.input.stability)
sensitivity = pd.read_csv(snakemake.input.sensitivity)
choices = pd.read_csv(snakemake.input.choices)
binning = pd.read_csv(snakemake.input.binning)
directory = Path(snakemake.output.directory)

latex_macros.write_comparison_macros(
    summary, pairs, sensitivity, choices, binning, directory / "results.tex"
)
latex_macros.write_claim_macros(summary, pairs, stability, directory / "claims.tex")
tables.write_ranking_table(rank_methods(summary, pairs), directory / "standings.tex")
tables.write_stability_table(stability, directory / "precision.tex")
tables.write_variant_table(pd.concat([choices, binning]), directory / "choices.tex")
tables.write_heatmap_list(summary, directory / "heatmaps.tex")
