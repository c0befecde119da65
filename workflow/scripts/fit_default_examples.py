"""Fit the worked examples of the default estimator."""

from pathlib import Path

from study.default.examples import fit_examples
from study.engine.jobs import redirect_output

redirect_output(snakemake.log[0])
fit_examples(Path(snakemake.output.examples), snakemake.params.seed)
