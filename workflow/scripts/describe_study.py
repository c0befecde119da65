"""Write one study's block means, and its provenance as its shards record it."""

from pathlib import Path

import pandas as pd

from study.engine.blocks import summarise_blocks
from study.engine.jobs import redirect_output, to_paths
from study.engine.summaries import write_parquet
from study.report.provenance import describe_study, write_provenance
from study.report.publish import name_published_files

redirect_output(snakemake.log[0])
study, experiments = snakemake.wildcards.study, snakemake.params.experiments
shard_paths = to_paths(snakemake.input.shards)
shards = {
    experiment.name: [path for path in shard_paths if path.parents[1].name == experiment.name]
    for experiment in experiments
}
blocks = pd.concat(
    summarise_blocks(experiment, shards[experiment.name]) for experiment in experiments
)
write_parquet(blocks, Path(snakemake.output.blocks))
files = name_published_files(
    to_paths(snakemake.input.summaries), to_paths(snakemake.input.peer_shards)
)
write_provenance(
    describe_study(study, snakemake.params.config, experiments, shards, files),
    Path(snakemake.output.provenance),
)
