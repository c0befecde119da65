"""Fit the worked examples of histograms and bands."""

from pathlib import Path

from study.bands.examples import write_band_examples
from study.engine.jobs import redirect_output

redirect_output(snakemake.log[0])
write_band_examples(
    snakemake.params.seed, Path(snakemake.output.curves), Path(snakemake.output.metadata)
)
