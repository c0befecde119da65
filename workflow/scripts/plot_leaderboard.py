"""Plot the methods' ranks, and their error against CPU time."""

from pathlib import Path

import pandas as pd

from study.engine.jobs import redirect_output
from study.leaderboard.figures import plot_error_against_time, plot_ranks
from study.leaderboard.rankings import Rankings
from study.report.theme import save_figure

redirect_output(snakemake.log[0])
rankings = Rankings(Path(snakemake.input.ratios), Path(snakemake.input.groups))
times = pd.read_csv(snakemake.input.times)
save_figure(plot_ranks(rankings), Path(snakemake.output.ranks))
save_figure(plot_error_against_time(rankings, times), Path(snakemake.output.tradeoff))
