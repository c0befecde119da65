"""Summarise every method's errors and CPU times on the true densities."""

from pathlib import Path

from study.engine.jobs import redirect_output, to_paths
from study.leaderboard.summaries import summarise_leaderboard

redirect_output(snakemake.log[0])
summarise_leaderboard(
    to_paths(snakemake.input.shards),
    snakemake.params.score_keys,
    snakemake.params.groups,
    Path(snakemake.output.summary),
    Path(snakemake.output.ratios),
    Path(snakemake.output.times),
    Path(snakemake.output.groups),
)
