"""Compute one shard."""

from pathlib import Path

from study.engine.jobs import redirect_output
from study.engine.sharding import compute_shard

redirect_output(snakemake.log[0])
compute_shard(snakemake.params.job, Path(snakemake.output.shard))
