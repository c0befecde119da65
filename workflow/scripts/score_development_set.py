"""Score the library's network and some classical methods on the development set."""

from pathlib import Path

from study.engine.jobs import redirect_output
from study.training.development_set import write_development_scores

redirect_output(snakemake.log[0])
write_development_scores(Path(snakemake.output.table))
