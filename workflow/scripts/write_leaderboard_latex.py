"""Write the leaderboard's macros and tables."""

from pathlib import Path

import pandas as pd

from study.engine.jobs import redirect_output
from study.leaderboard.latex_macros import write_leaderboard_macros
from study.leaderboard.rankings import Rankings
from study.leaderboard.tables import write_leaderboard_tables

redirect_output(snakemake.log[0])
rankings = Rankings(Path(snakemake.input.ratios), Path(snakemake.input.groups))
summary = pd.read_csv(snakemake.input.summary)
times = pd.read_csv(snakemake.input.times)
band_summary = pd.read_csv(snakemake.input.band_summary)
real_summary = pd.read_csv(snakemake.input.real_summary)
directory = Path(snakemake.output.directory)
write_leaderboard_macros(directory / "results.tex", rankings, summary, band_summary, real_summary)
write_leaderboard_tables(directory, rankings, summary, times, band_summary, real_summary)
