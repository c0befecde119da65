"""Summarise all experiments of the separation study."""

from pathlib import Path

from study.engine.jobs import redirect_output, to_paths
from study.separation.summaries import summarise_separation

redirect_output(snakemake.log[0])
summarise_separation(
    to_paths(snakemake.input.shards), snakemake.params.score_keys, Path(snakemake.output.summary)
)
