"""Compare each variant of a method with the method's default."""

from pathlib import Path

from study.engine.jobs import redirect_output, to_paths
from study.tuning.variants import summarise_variants

redirect_output(snakemake.log[0])
methods = snakemake.params.methods
defaults = {method.label: method.name for method in methods if method.label != method.name}
summarise_variants(
    to_paths(snakemake.input.shards),
    snakemake.params.score_keys,
    defaults,
    Path(snakemake.output.summary),
)
