"""Summarise each method's scores in one experiment."""

from pathlib import Path

from study.engine.jobs import redirect_output, to_paths
from study.engine.summaries import summarise_experiment

redirect_output(snakemake.log[0])
summarise_experiment(
    to_paths(snakemake.input.shards), snakemake.params.score_keys, Path(snakemake.output.summary)
)
