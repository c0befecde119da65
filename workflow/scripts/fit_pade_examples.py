"""Fit the worked examples of the Padé study."""

from pathlib import Path

from study.engine.jobs import redirect_output
from study.pade.examples import write_pade_examples

redirect_output(snakemake.log[0])
write_pade_examples(
    Path(snakemake.output.curves), Path(snakemake.output.settings), snakemake.params.config
)
