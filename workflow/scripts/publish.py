"""Copy results, figures and the paper into the tracked directories."""

from pathlib import Path

from study.engine.jobs import redirect_output, to_paths
from study.report.publish import name_published_files, publish_run

redirect_output(snakemake.log[0])
results = name_published_files(
    to_paths(snakemake.input.summaries), to_paths(snakemake.input.peer_shards)
)
publish_run(
    Path("results", snakemake.params.run),
    to_paths(snakemake.input.artefacts),
    results,
    snakemake.config.get("publish_smaller", False),
)
