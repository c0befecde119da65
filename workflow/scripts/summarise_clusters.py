"""Summarise the errors and cluster counts under each clustering."""

from pathlib import Path

from study.clusters.summaries import summarise_clusterings
from study.engine.jobs import redirect_output, to_paths

redirect_output(snakemake.log[0])
summarise_clusterings(
    to_paths(snakemake.input.shards),
    snakemake.params.score_keys,
    Path(snakemake.output.errors),
    Path(snakemake.output.counts),
    Path(snakemake.output.ratios),
)
