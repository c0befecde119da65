"""Plot one heatmap of errors for each density."""

from pathlib import Path

import pandas as pd

from study.comparison.heatmaps import plot_heatmap
from study.engine.jobs import redirect_output
from study.engine.ranking import rank_methods
from study.report.theme import save_figure

redirect_output(snakemake.log[0])
ranked = rank_methods(pd.read_csv(snakemake.input.summary), pd.read_csv(snakemake.input.pairs))
for density, cells in ranked.groupby("density"):
    save_figure(plot_heatmap(cells), Path(snakemake.output.directory, f"{density}.pdf"))
