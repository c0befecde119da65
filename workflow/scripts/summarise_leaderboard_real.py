"""Summarise the held-out log scores on real data."""

from pathlib import Path

from study.engine.jobs import redirect_output, to_paths
from study.leaderboard.summaries import summarise_real_data

redirect_output(snakemake.log[0])
summarise_real_data(
    to_paths(snakemake.input.shards), snakemake.params.score_keys, Path(snakemake.output.summary)
)
