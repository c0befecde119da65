"""Plot the clustering study."""

from pathlib import Path

import pandas as pd

from study.clusters import figures
from study.engine.jobs import redirect_output
from study.report.theme import save_figure

redirect_output(snakemake.log[0])
counts, ratios = pd.read_csv(snakemake.input.counts), pd.read_csv(snakemake.input.ratios)
save_figure(figures.plot_cluster_counts(counts), Path(snakemake.output.counts))
save_figure(figures.plot_error_changes(ratios), Path(snakemake.output.errors))
