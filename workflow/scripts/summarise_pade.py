"""Summarise the main experiment of the Padé study."""

from pathlib import Path

from study.engine.jobs import redirect_output, to_paths
from study.pade.summaries import summarise_pade

redirect_output(snakemake.log[0])
summarise_pade(
    to_paths(snakemake.input.shards),
    Path(snakemake.input.reference_values),
    snakemake.params.score_keys,
    {name: Path(file) for name, file in snakemake.output.items()},
)
