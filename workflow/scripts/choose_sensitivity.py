"""Choose AKDE's sensitivity from the pilot experiment."""

from pathlib import Path

from study.engine.jobs import redirect_output
from study.tuning.sensitivity import choose_sensitivity

redirect_output(snakemake.log[0])
choose_sensitivity(Path(snakemake.input.summary), Path(snakemake.output.options))
