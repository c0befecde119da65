"""Summarise the comparison, and export the errors on its first samples."""

from pathlib import Path

from study.comparison.summaries import export_sample_errors, summarise_ranking_stability
from study.engine.jobs import redirect_output, to_paths
from study.engine.summaries import summarise_experiment

redirect_output(snakemake.log[0])
shards, keys = to_paths(snakemake.input.shards), snakemake.params.score_keys
summarise_experiment(shards, keys, Path(snakemake.output.summary), Path(snakemake.output.pairs))
summarise_ranking_stability(shards, keys, Path(snakemake.output.stability))
export_sample_errors(shards, keys, Path(snakemake.output.samples))
