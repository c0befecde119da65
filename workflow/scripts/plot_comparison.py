"""Plot the true densities and the overviews of the comparison."""

from pathlib import Path

import pandas as pd

from study.comparison import figures
from study.comparison.analysis import compute_clustering_gain
from study.engine.jobs import redirect_output
from study.engine.ranking import rank_methods
from study.report.theme import save_figure

redirect_output(snakemake.log[0])
summary, pairs = pd.read_csv(snakemake.input.summary), pd.read_csv(snakemake.input.pairs)
ranked, gain = rank_methods(summary, pairs), compute_clustering_gain(summary, pairs)

save_figure(figures.plot_densities(summary["density"].unique()), Path(snakemake.output.densities))
save_figure(figures.plot_winners(ranked), Path(snakemake.output.winners))
save_figure(figures.plot_winners(ranked), Path(snakemake.output.preview))
save_figure(figures.plot_clustering_gain(gain), Path(snakemake.output.clustering))
