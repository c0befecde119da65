"""Fit the separation study's worked examples."""

from pathlib import Path

from study.engine.jobs import redirect_output
from study.separation.examples import write_examples

redirect_output(snakemake.log[0])
write_examples(Path(snakemake.output.examples), snakemake.params.seed)
